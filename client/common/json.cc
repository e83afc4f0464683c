#include "client/common/json.h"

#include <cmath>
#include <nlohmann/json.hpp>

namespace wayline::cli {
namespace {

using Value = nlohmann::ordered_json;

Value NumberValue(double number) {
  constexpr double kLeastWithExponent = 1e16;
  const bool whole = std::abs(number) < kLeastWithExponent && number == std::trunc(number);
  return whole ? Value(static_cast<std::int64_t>(number)) : Value(number);
}

}  // namespace

Json::Json() : value_(std::make_unique<Value>()) {}
Json::Json(bool value) : value_(std::make_unique<Value>(value)) {}
Json::Json(std::int64_t value) : value_(std::make_unique<Value>(value)) {}
Json::Json(std::uint64_t value) : value_(std::make_unique<Value>(value)) {}
Json::Json(double value) : value_(std::make_unique<Value>(NumberValue(value))) {}
Json::Json(std::string_view text) : value_(std::make_unique<Value>(text)) {}
Json::Json(const Json& other) : value_(std::make_unique<Value>(*other.value_)) {}
Json::Json(Json&& other) noexcept = default;
Json::~Json() = default;

Json& Json::operator=(Json other) noexcept {
  value_ = std::move(other.value_);
  return *this;
}

Json Json::Object() {
  Json json;
  *json.value_ = Value::object();
  return json;
}

Json Json::Array() {
  Json json;
  *json.value_ = Value::array();
  return json;
}

Json& Json::Set(std::string_view key, Json value) & {
  // The members are a vector with constant keys, which copies their values whenever it grows.
  constexpr std::size_t kUsualMembers = 24;
  auto& members = value_->get_ref<Value::object_t&>();
  members.reserve(kUsualMembers);
  members[std::string(key)] = std::move(*value.value_);
  return *this;
}

Json& Json::Push(Json value) & {
  value_->push_back(std::move(*value.value_));
  return *this;
}

Json& Json::PushNumbers(std::initializer_list<double> numbers) {
  Value::array_t array;
  array.reserve(numbers.size());
  for (const double number : numbers) array.push_back(NumberValue(number));
  value_->emplace_back(std::move(array));
  return *this;
}

std::string Json::text() const {
  constexpr int kOneLine = -1;
  return value_->dump(kOneLine, ' ', /*ensure_ascii=*/false, Value::error_handler_t::replace);
}

}  // namespace wayline::cli
