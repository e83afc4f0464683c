#include "client/studies/common/variant.h"

#include <fmt/core.h>

#include <utility>

#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"

namespace wayline::studies {

absl::StatusOr<Variant> Variant::Parse(std::string_view text) {
  const std::size_t colon = text.find(':');
  Variant variant = {std::string(text.substr(0, colon))};
  bool valid = !variant.algorithm.empty();
  if (colon != std::string_view::npos) {
    for (const absl::string_view param : absl::StrSplit(std::string(text.substr(colon + 1)), ',')) {
      std::pair<std::string, std::string> entry = absl::StrSplit(param, absl::MaxSplits('=', 1));
      valid &= !entry.first.empty() && !entry.second.empty() && variant.params.insert(entry).second;
    }
  }
  if (valid) return variant;
  return absl::InvalidArgumentError(fmt::format(
      "cannot read the algorithm '{}'; write NAME, or NAME:KEY=VALUE,KEY=VALUE with each key once",
      text));
}

std::string Variant::Label() const {
  return params.empty() ? algorithm : algorithm + ':' + Params();
}

std::string Variant::Params() const { return absl::StrJoin(params, ",", absl::PairFormatter("=")); }

void Variant::ApplyTo(v1::Group& group) const {
  group.set_algorithm(algorithm);
  group.mutable_params()->insert(params.begin(), params.end());
}

}  // namespace wayline::studies
