#pragma once

#include <optional>
#include <string>
#include <vector>

#include "maps/formats/json/json.h"

namespace wayline::maps {

// A property that designers type as a box to tick, a number or a word.
enum class Answer { kNo, kYes, kUnclear };

// What the class and the custom properties of a tile, object or layer say about movement. A number
// is NaN if its property holds something else.
struct Traits {
  std::string class_name;
  std::vector<std::string> member_classes;  // Of the first few properties that have a class.
  std::optional<Answer> collides;
  std::optional<double> cost;
  std::optional<double> floor;  // Of a layer.
  // Of a link.
  std::optional<Answer> two_way;
  std::optional<std::string> kind;
  std::optional<double> max_size;

  // These, with `inherited` filling in what they leave unsaid.
  Traits Over(const Traits& inherited) const;
};

// From a list of properties, in Tiled's present form or the one before 1.2; it may be nullptr.
Traits ReadProperties(JsonFields& fields, const Json* properties);

// From a tile or an object, whose class is in "type" or, in Tiled 1.9, "class".
Traits ReadTraits(JsonFields& fields, const Json& holder);

}  // namespace wayline::maps
