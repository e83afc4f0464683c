#include "maps/formats/unique_names.h"

#include <algorithm>

#include "maps/formats/text.h"

namespace wayline::maps {

std::string ToLabel(std::string_view name) {
  constexpr size_t kMaxBytes = 64;
  std::string label;
  for (name = Trim(name); !name.empty();) {
    const std::string_view character = name.substr(0, std::max<size_t>(CharacterLength(name), 1));
    if (label.size() + character.size() > kMaxBytes) break;
    label += IsSymbol(character) ? character : "_";
    name.remove_prefix(character.size());
  }
  return label;
}

std::string UniqueNames::Take(const std::string& name) {
  int& copies = copies_[name];
  if (++copies == 1) return name;
  while (!copies_.emplace(name + "-" + std::to_string(copies), 1).second) ++copies;
  return name + "-" + std::to_string(copies);
}

}  // namespace wayline::maps
