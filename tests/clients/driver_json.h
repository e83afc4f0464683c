// The SDK's values as JSON, and calls of its functions with arguments in JSON.
#pragma once

#include <google/protobuf/util/json_util.h>

#include <concepts>
#include <functional>
#include <nlohmann/json.hpp>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <vector>

#include "wayline/client.h"

namespace nlohmann {

template <std::derived_from<google::protobuf::Message> Message>
struct adl_serializer<Message> {
  static void to_json(json& out, const Message& message) {
    std::string text;
    if (google::protobuf::util::MessageToJsonString(message, &text).ok()) out = json::parse(text);
  }
  static void from_json(json in, Message& message) {
    in.erase("$");
    if (!google::protobuf::util::JsonStringToMessage(in.dump(), &message).ok()) {
      throw std::invalid_argument(in.dump() + " is no " + message.GetTypeName());
    }
  }
};

template <typename T>
struct adl_serializer<std::optional<T>> {
  static void to_json(json& out, const std::optional<T>& value) {
    out = value ? json(*value) : json();
  }
  static void from_json(const json& in, std::optional<T>& value) {
    if (!in.is_null()) value = in.get<T>();
  }
};

template <>
struct adl_serializer<absl::Status> {
  static void to_json(json& out, const absl::Status& status) {
    if (!status.ok()) out["error"] = wayline::ToError(status);
  }
};

template <typename T>
struct adl_serializer<absl::StatusOr<T>> {
  static void to_json(json& out, const absl::StatusOr<T>& value) {
    out = value.ok() ? json(*value) : json(value.status());
  }
};

}  // namespace nlohmann

namespace wayline {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Cell, x, y, floor)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Rect, x, y, width, height, floor)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(WorldPosition, x, y)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Vector2, x, y)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Vector3, x, y, z)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(SquadUnit, id, cell, goal, fixed, priority)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(PlanUnit, cell, goal, size_cells)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(CrowdUnit, id, position, velocity, radius,
                                                max_speed, goal)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(MeshCrowdUnit, id, position, radius, max_speed,
                                                goal)

}  // namespace wayline

namespace wayline::driver {

using Json = nlohmann::json;

// What holds an argument that a function only views.
template <typename T>
struct Holder : std::type_identity<T> {};
template <typename T>
struct Holder<std::span<T>> : std::type_identity<std::vector<std::remove_const_t<T>>> {};
template <>
struct Holder<std::string_view> : std::type_identity<std::string> {};

template <typename... Parameters>
auto ReadArguments(const Json& list) {
  return list.get<std::tuple<typename Holder<std::remove_cvref_t<Parameters>>::type...>>();
}

// A function of a list of arguments.
struct Call : std::function<Json(const Json&)> {
  template <typename Result, typename... Parameters>
  Call(Result (*target)(Parameters...))  // NOLINT(google-explicit-constructor): for tables.
      : function([target](const Json& list) {
          return Json(std::apply(target, ReadArguments<Parameters...>(list)));
        }) {}
};

// One of the SDK's Add functions, likewise.
template <typename Request>
struct Helper : std::function<void(Request&, const Json&)> {
  template <typename Result, typename... Parameters>
  Helper(Result (*add)(Request&, Parameters...))  // NOLINT(google-explicit-constructor)
      : Helper::function([add](Request& request, const Json& list) {
          std::apply([&](const auto&... values) { add(request, values...); },
                     ReadArguments<Parameters...>(list));
        }) {}
};

}  // namespace wayline::driver
