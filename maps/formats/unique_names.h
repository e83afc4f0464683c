#pragma once

#include <map>
#include <string>

namespace wayline::maps {

// Hands out names for one map's links, or for its obstacles.
class UniqueNames {
 public:
  // `name` if it is free, and else the first that is free of "name-2", "name-3" and so on.
  std::string Take(const std::string& name) {
    int& copies = copies_[name];
    if (++copies == 1) return name;
    while (!copies_.emplace(name + "-" + std::to_string(copies), 1).second) ++copies;
    return name + "-" + std::to_string(copies);
  }

 private:
  std::map<std::string, int> copies_;
};

}  // namespace wayline::maps
