// wayline steer.
#include <fmt/format.h>
#include <google/protobuf/struct.pb.h>
#include <google/protobuf/util/json_util.h>

#include <algorithm>
#include <optional>

#include "client/cli/commands.h"
#include "client/cli/queries/result_text.h"
#include "client/common/input_lines.h"
#include "client/common/open_map.h"
#include "client/common/query_flags.h"
#include "maps/formats/status_macros.h"
#include "maps/formats/text.h"

namespace wayline::cli {
namespace {

using google::protobuf::Struct;
using google::protobuf::Value;

struct SteerFlags {
  v1::Group group;
  std::string seeker;
  int floor = 0;
};

const Value* Member(const Struct& object, const std::string& key) {
  const auto found = object.fields().find(key);
  return found == object.fields().end() ? nullptr : &found->second;
}

absl::Status CheckKeys(const Struct& object, const std::vector<std::string>& allowed) {
  for (const auto& [key, value] : object.fields()) {
    if (std::ranges::find(allowed, key) != allowed.end()) continue;
    return absl::InvalidArgumentError(fmt::format("the key {} is unknown; the keys are {}",
                                                  maps::Quoted(key), fmt::join(allowed, ", ")));
  }
  return absl::OkStatus();
}

absl::Status ReadVector(const Struct& object, const std::string& key, v1::Vector2& vector) {
  const Value* value = Member(object, key);
  if (value == nullptr || value->list_value().values_size() != 2 ||
      !std::ranges::all_of(value->list_value().values(), &Value::has_number_value)) {
    return absl::InvalidArgumentError(fmt::format(R"("{}" must be given as [X,Y])", key));
  }
  vector.set_x(value->list_value().values(0).number_value());
  vector.set_y(value->list_value().values(1).number_value());
  return absl::OkStatus();
}

absl::Status ReadDisc(const Struct& object, v1::Disc& disc) {
  MAPS_RETURN_IF_ERROR(ReadVector(object, "position", *disc.mutable_position()));
  if (Member(object, "velocity") != nullptr) {
    MAPS_RETURN_IF_ERROR(ReadVector(object, "velocity", *disc.mutable_velocity_cells_per_second()));
  }
  const Value* radius = Member(object, "radius");
  if (radius == nullptr || !radius->has_number_value()) {
    return absl::InvalidArgumentError(R"("radius" must be given as a number)");
  }
  disc.set_radius_cells(radius->number_value());
  return absl::OkStatus();
}

absl::Status ReadSteerQuery(std::string_view line, v1::SteerQuery& query) {
  Struct object;
  if (!line.starts_with('{') ||
      !google::protobuf::util::JsonStringToMessage(std::string(line), &object).ok()) {
    return absl::InvalidArgumentError("this line is not a JSON object; --help shows one");
  }
  MAPS_RETURN_IF_ERROR(CheckKeys(object, {"position", "velocity", "radius", "goal", "obstacles"}));
  MAPS_RETURN_IF_ERROR(ReadDisc(object, *query.mutable_unit()));
  MAPS_RETURN_IF_ERROR(ReadVector(object, "goal", *query.mutable_goal()));
  const Value* obstacles = Member(object, "obstacles");
  if (obstacles == nullptr) return absl::OkStatus();
  if (!obstacles->has_list_value()) {
    return absl::InvalidArgumentError(R"("obstacles" must be a list)");
  }
  for (const Value& obstacle : obstacles->list_value().values()) {
    absl::Status status = CheckKeys(obstacle.struct_value(), {"position", "velocity", "radius"});
    status.Update(ReadDisc(obstacle.struct_value(), *query.add_obstacles()));
    if (!status.ok()) return At(fmt::format("obstacle {}", query.obstacles_size()), status);
  }
  return absl::OkStatus();
}

absl::Status RunSteer(const Client& client, const SteerFlags& flags, bool json) {
  MAPS_RETURN_IF_ERROR(CheckReadOnlyFlag(flags.group, flags.seeker));
  if (flags.floor != 0 && flags.group.map().empty()) return UsageError("--floor needs a MAP");
  std::optional<Client> opted_in;
  Tally tally;
  MAPS_RETURN_IF_ERROR(ForEachLine("-", [&](std::string_view line, const std::string& place) {
    v1::Group group = flags.group;
    v1::Query& query = *group.add_queries();
    query.set_seeker(flags.seeker);
    const absl::Status status = ReadSteerQuery(line, *query.mutable_steer());
    query.mutable_steer()->set_floor(flags.floor);
    if (!opted_in && !group.map().empty()) {
      // If the map is not there, the query's own error says so.
      const auto map = OpenMap(client, group.map(), {group.min_version(), /*lasting=*/true});
      if (map.ok()) opted_in = map->client;
    }
    const v1::Result result = status.ok()
                                  ? opted_in.value_or(client).Answer(std::move(group)).front()
                                  : FailedResult(At(place, status));
    tally.Add(result);
    PrintLine(json ? ResultJson(v1::Query::kSteer, result, {}).text() : ResultLine(result, {}));
    return absl::OkStatus();
  }));
  return tally.status();
}

}  // namespace

void AddSteerCommand(Command& root, const Context& context) {
  Command& command =
      root.AddCommand("steer", "Give a moving unit its heading, for each line of stdin");
  auto& flags = command.Make<SteerFlags>();
  command.Add("MAP", flags.group.mutable_map(), "Steer among this map's walls as well");
  command.Add("--floor F", &flags.floor, "The floor whose walls count").Default("0");
  command.Add("--seeker ID", &flags.seeker, "Remember where this unit stalled, to get it out");
  AddField(command, "--read-only", &flags.group, &v1::Group::set_read_only,
           "Work on a copy of the seeker's state");
  AddParamFlag(command, &flags.group);
  AddField(command, "--min-version N", &flags.group, &v1::Group::set_min_version,
           "Wait briefly for this version of the map");
  command.Note(
      "A line is a JSON object in cells and seconds, with position, radius and goal, and "
      "optionally "
      "velocity and obstacles. The parameters are those of potential-field.");
  command.Example(R"(echo '{"position":[1.5,2],"velocity":[1,0],"radius":0.4,"goal":[30,2],)"
                  R"("obstacles":[{"position":[6,2],"radius":1}]}' | wayline steer --seeker car)");
  OnRunConnected(command, context,
                 [&](const Client& client) { return RunSteer(client, flags, context.json); });
}

}  // namespace wayline::cli
