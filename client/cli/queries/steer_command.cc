// wayline steer.
#include <optional>

#include "client/cli/commands.h"
#include "client/cli/queries/result_text.h"
#include "client/common/input_lines.h"
#include "client/common/json_reader.h"
#include "client/common/open_map.h"
#include "client/common/query_flags.h"
#include "maps/formats/status_macros.h"

namespace wayline::cli {
namespace {

struct SteerFlags {
  v1::Group group;
  std::string seeker;
  int floor = 0;
};

void ReadVector(const JsonReader& object, const char* key, v1::Vector2* vector) {
  const std::vector<double> numbers = object.Numbers(key, 2, 2, "[X,Y]");
  SetVector(vector, {numbers[0], numbers[1]});
}

void ReadDisc(const JsonReader& object, v1::Disc& disc) {
  ReadVector(object, "position", disc.mutable_position());
  if (object.Has("velocity"))
    ReadVector(object, "velocity", disc.mutable_velocity_cells_per_second());
  disc.set_radius_cells(object.Number("radius"));
}

absl::Status ReadSteerQuery(std::string_view line, v1::SteerQuery& query) {
  const JsonReader object(line);
  object.AllowKeys({"position", "velocity", "radius", "goal", "obstacles"});
  ReadDisc(object, *query.mutable_unit());
  ReadVector(object, "goal", query.mutable_goal());
  for (const JsonReader& obstacle : object.Objects("obstacles", "obstacle", 1)) {
    obstacle.AllowKeys({"position", "velocity", "radius"});
    ReadDisc(obstacle, *query.add_obstacles());
  }
  return object.status();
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
