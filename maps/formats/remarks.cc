#include "maps/formats/remarks.h"

#include <fmt/format.h>

#include <algorithm>

namespace wayline::maps {

void Remarks::Say(const std::string& clause) {
  if (clause.empty() || std::ranges::find(clauses_, clause) != clauses_.end()) return;
  clauses_.push_back(clause);
}

void Remarks::LeaveOut(const std::string& things, std::int64_t count) {
  if (count > 0) left_out_[things] += count;
}

std::string Remarks::Text() const {
  std::vector<std::string> parts = clauses_;
  for (const auto& [things, count] : left_out_) {
    parts.push_back(fmt::format("{}: {} left out", things, count));
  }
  return fmt::format("{}", fmt::join(parts, "; "));
}

}  // namespace wayline::maps
