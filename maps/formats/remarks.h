#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace wayline::maps {

// Gathers the rule of an ImportedMap: what was understood, and then what was left out.
class Remarks {
 public:
  // Says each clause once, and an empty one not at all.
  void Say(const std::string& clause);

  // `things` is a plural, such as "image layers".
  void LeaveOut(const std::string& things, std::int64_t count = 1);

  std::string Text() const;

 private:
  std::vector<std::string> clauses_;
  std::map<std::string, std::int64_t> left_out_;
};

}  // namespace wayline::maps
