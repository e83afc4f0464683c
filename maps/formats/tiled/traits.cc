#include "maps/formats/tiled/traits.h"

#include <cmath>

#include "maps/formats/text.h"
#include "maps/formats/unique_names.h"

namespace wayline::maps {
namespace {

constexpr size_t kMaxMemberClasses = 8;

// XML gives every value as text, and so does a property that the designer left as a string.
std::string TextOf(const Json& value) {
  return value.is_string() ? std::string(Trim(value.get_ref<const std::string&>()))
                           : DescribeJson(value);
}

Answer AnswerOf(const Json& value) {
  const std::string text = Lowercase(TextOf(value));
  if (const auto number = ParseNumber(text)) return *number != 0 ? Answer::kYes : Answer::kNo;
  if (IsOneOf(text, {"true", "yes", "y", "on"})) return Answer::kYes;
  return IsOneOf(text, {"false", "no", "n", "off", "none", ""}) ? Answer::kNo : Answer::kUnclear;
}

std::optional<double> NumberOf(const Json& value) {
  const std::string text = TextOf(value);
  return text.empty() ? std::nullopt : std::optional(ParseNumber(text).value_or(NAN));
}

void SetTrait(std::string_view name, const Json& value, Traits& traits) {
  const std::string key = Lowercase(Trim(name));
  if (key == "collides") traits.collides = AnswerOf(value);
  if (key == "cost") traits.cost = NumberOf(value);
  if (key == "floor") traits.floor = NumberOf(value);
  if (IsOneOf(key, {"two_way", "two-way", "twoway"})) traits.two_way = AnswerOf(value);
  if (key == "kind") traits.kind = ToLabel(TextOf(value));
  if (IsOneOf(key, {"max_size", "max-size", "maxsize"})) traits.max_size = NumberOf(value);
}

// A property with a class, such as `physics`, lends only its `collides`: its `cost` may be a price.
void AddMembers(JsonFields& fields, const Json& property, Traits& traits) {
  const std::string name =
      fields.String(property, "propertytype", fields.String(property, "propertyType", ""));
  if (traits.member_classes.size() < kMaxMemberClasses) {
    traits.member_classes.push_back(ToLabel(name));
  }
  const Json* members = FindField(property, property.contains("value") ? "value" : "properties");
  if (!traits.collides) traits.collides = ReadProperties(fields, members).collides;
}

}  // namespace

Traits Traits::Over(const Traits& inherited) const {
  const auto either = [](const auto& own, const auto& other) { return own ? own : other; };
  return {.class_name = class_name.empty() ? inherited.class_name : class_name,
          .member_classes = member_classes.empty() ? inherited.member_classes : member_classes,
          .collides = either(collides, inherited.collides),
          .cost = either(cost, inherited.cost),
          .floor = either(floor, inherited.floor),
          .two_way = either(two_way, inherited.two_way),
          .kind = either(kind, inherited.kind),
          .max_size = either(max_size, inherited.max_size)};
}

Traits ReadProperties(JsonFields& fields, const Json* properties) {
  Traits traits;
  if (properties == nullptr || !properties->is_structured()) return traits;
  for (auto property = properties->begin(); property != properties->end(); ++property) {
    if (properties->is_object()) {
      SetTrait(property.key(), *property, traits);
    } else if (fields.String(*property, "type", "") == "class") {
      AddMembers(fields, *property, traits);
    } else if (const Json* value = FindField(*property, "value")) {
      SetTrait(fields.String(*property, "name"), *value, traits);
    }
  }
  return traits;
}

Traits ReadTraits(JsonFields& fields, const Json& holder) {
  Traits traits = ReadProperties(fields, FindField(holder, "properties"));
  traits.class_name = ToLabel(fields.String(holder, "class", fields.String(holder, "type", "")));
  return traits;
}

}  // namespace wayline::maps
