#pragma once

#include <map>
#include <string>
#include <string_view>

namespace wayline::maps {

// An editor's name, cut to the length and the characters that a server takes.
std::string ToLabel(std::string_view name);

// Hands out names for one map's links, or for its obstacles.
class UniqueNames {
 public:
  // `name` if it is free, and else the first that is free of "name-2", "name-3" and so on.
  std::string Take(const std::string& name);

 private:
  std::map<std::string, int> copies_;
};

}  // namespace wayline::maps
