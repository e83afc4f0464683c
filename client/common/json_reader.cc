#include "client/common/json_reader.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "maps/formats/text.h"

namespace wayline::cli {

struct JsonReader::Document {
  explicit Document(std::string_view text)
      : root(nlohmann::json::parse(text, nullptr, /*allow_exceptions=*/false)) {}

  nlohmann::json root;
  absl::Status status;
};

JsonReader::JsonReader(std::string_view text)
    : document_(std::make_shared<Document>(text)), object_(&document_->root) {
  if (!object_->is_object()) Fail("this is not a JSON object; --help shows one");
}

JsonReader::JsonReader(const JsonReader& parent, const nlohmann::json& object,
                       std::string_view name)
    : document_(parent.document_),
      object_(&object),
      place_(fmt::format("{}{}: ", parent.place_, name)) {
  if (!object.is_object()) Fail("this must be a JSON object");
}

const nlohmann::json* JsonReader::Find(const char* key) const {
  const auto found = object_->find(key);
  return found == object_->end() || found->is_null() ? nullptr : &*found;
}

void JsonReader::AllowKeys(std::initializer_list<std::string_view> keys) const {
  if (!object_->is_object()) return;
  for (auto member = object_->begin(); member != object_->end(); ++member) {
    if (std::ranges::find(keys, member.key()) != keys.end()) continue;
    Fail(fmt::format("the key {} is unknown; the keys are {}", maps::Quoted(member.key()),
                     fmt::join(keys, ", ")));
  }
}

std::vector<std::string> JsonReader::Keys() const {
  std::vector<std::string> keys;
  if (!object_->is_object()) return keys;
  for (const auto& member : object_->items()) keys.push_back(member.key());
  return keys;
}

double JsonReader::Number(const char* key) const {
  const nlohmann::json* value = Find(key);
  if (value != nullptr && value->is_number()) return value->get<double>();
  Expect(key, "a number");
  return 0;
}

std::uint64_t JsonReader::Id(const char* key) const {
  const nlohmann::json* value = Find(key);
  if (value != nullptr && value->is_number_unsigned()) return value->get<std::uint64_t>();
  Expect(key, "a whole number from 0");
  return 0;
}

int JsonReader::Whole(const char* key, int least, int most, int fallback) const {
  const nlohmann::json* value = Find(key);
  if (value == nullptr) return fallback;
  const double number = value->is_number() ? value->get<double>() : std::nan("");
  if (number >= least && number <= most && number == std::trunc(number)) {
    return static_cast<int>(number);
  }
  Expect(key, fmt::format("a whole number from {} to {}", least, most));
  return fallback;
}

bool JsonReader::Switch(const char* key) const {
  const nlohmann::json* value = Find(key);
  if (value != nullptr && value->is_boolean()) return value->get<bool>();
  if (value != nullptr) Expect(key, "true or false");
  return false;
}

bool JsonReader::IsText(const char* key) const { return Has(key) && Find(key)->is_string(); }

std::string JsonReader::Text(const char* key) const {
  if (IsText(key)) return Find(key)->get<std::string>();
  Expect(key, "a string");
  return "";
}

std::vector<std::string> JsonReader::Texts(const char* key) const {
  const nlohmann::json* value = Find(key);
  if (value == nullptr) return {};
  const auto is_text = [](const nlohmann::json& item) { return item.is_string(); };
  if (value->is_array() && std::all_of(value->begin(), value->end(), is_text)) {
    return value->get<std::vector<std::string>>();
  }
  Expect(key, "a list of strings");
  return {};
}

std::vector<double> JsonReader::Numbers(const char* key, std::size_t fewest, std::size_t most,
                                        std::string_view form) const {
  std::vector<double> numbers(most);
  const nlohmann::json* value = Find(key);
  bool fits =
      value != nullptr && value->is_array() && value->size() >= fewest && value->size() <= most;
  for (std::size_t i = 0; fits && i < value->size(); ++i) {
    fits = (*value)[i].is_number();
    if (fits) numbers[i] = (*value)[i].get<double>();
  }
  if (!fits) Expect(key, form);
  return numbers;
}

JsonReader JsonReader::Object(const char* key) const {
  static const auto* const kEmpty = new nlohmann::json(nlohmann::json::value_t::object);
  const nlohmann::json* value = Find(key);
  return {*this, value == nullptr ? *kEmpty : *value, maps::Quoted(key)};
}

std::vector<JsonReader> JsonReader::Objects(const char* key, std::string_view noun,
                                            int first) const {
  std::vector<JsonReader> objects;
  const nlohmann::json* value = Find(key);
  if (value != nullptr && !value->is_array()) Expect(key, "a list");
  if (value == nullptr || !value->is_array()) return objects;
  objects.reserve(value->size());
  for (const nlohmann::json& item : *value) {
    objects.push_back({*this, item, fmt::format("{} {}", noun, first++)});
  }
  return objects;
}

void JsonReader::Fail(std::string_view cause) const {
  if (!status().ok()) return;
  document_->status = absl::InvalidArgumentError(place_ + std::string(cause));
}

void JsonReader::Expect(const char* key, std::string_view what) const {
  Fail(fmt::format("{} must be given as {}", maps::Quoted(key), what));
}

const absl::Status& JsonReader::status() const { return document_->status; }

}  // namespace wayline::cli
