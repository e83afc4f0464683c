// wayline squad and crowd: the commands that move many units by a tick for each line of stdin.
#include <functional>
#include <string>

#include "client/cli/commands.h"
#include "client/cli/queries/result_text.h"
#include "client/cli/units/unit_input.h"
#include "client/common/input_lines.h"
#include "maps/formats/status_macros.h"

namespace wayline::cli {
namespace {

struct TickFlags {
  TargetFlags target;
  std::string seeker;
  v1::Query::KindCase kind = v1::Query::kSquad;
  // Adds a line's query to the group.
  absl::Status (*add)(std::string_view json, const Target&, std::string_view seeker,
                      v1::Group&) = nullptr;
};

absl::Status AddSquadTick(std::string_view json, const Target& target, std::string_view seeker,
                          v1::Group& group) {
  MAPS_ASSIGN_OR_RETURN(const auto squad, ReadSquadUnits(json, target));
  AddSquad(group, seeker, squad.units, squad.profiles);
  return absl::OkStatus();
}

absl::Status RunTicks(const Client& client, const TickFlags& flags, bool json) {
  MAPS_ASSIGN_OR_RETURN(const Target target, flags.target.Open(client, /*lasting=*/true));
  Tally tally;
  MAPS_RETURN_IF_ERROR(ForEachLine("-", [&](std::string_view line, const std::string& place) {
    v1::Group group = target.group;
    const absl::Status status = flags.add(line, target, flags.seeker, group);
    v1::Query* query = status.ok() ? group.mutable_queries(0) : nullptr;
    if (query != nullptr) AddAvoidedCells(*query, target.avoid);
    const v1::Result result =
        status.ok() ? target.client.Answer(group).front() : FailedResult(At(place, status));
    tally.Add(result);
    PrintLine(json ? ResultJson(flags.kind, result, target.positions, query).text()
                   : ResultLine(result, target.positions));
    return absl::OkStatus();
  }));
  return tally.status();
}

void DeclareTicks(Command& command, TickFlags& flags, const Context& context) {
  flags.target.AddMapArgument(command);
  command.Add("--seeker ID", &flags.seeker, "The name under which the server keeps their state")
      .Required();
  AddField(command, "--read-only", &flags.target.group, &v1::Group::set_read_only,
           "Work on a copy of that state");
  flags.target.AddTo(command);
  OnRunConnected(command, context,
                 [&](const Client& client) { return RunTicks(client, flags, context.json); });
}

void AddSquadCommand(Command& root, const Context& context) {
  Command& command = root.AddCommand(
      "squad", "Give many units on cells a step each, with no collision, for each line of stdin");
  auto& flags = command.Make<TickFlags>();
  flags.add = AddSquadTick;
  flags.target.avoids_cells = false;
  flags.target.instead = "crowd";
  DeclareTicks(command, flags, context);
  command.Note(
      R"(A line is one tick: a JSON object with a list of "units". Each has an "id", the same )"
      R"(from tick to tick, and a "cell", as [X,Y] or [X,Y,FLOOR]. It may have a "goal" (without )"
      R"(one it only steps aside), a "size", "fixed" (true if it never moves), "ticks_per_step", )"
      R"(a "priority" (it gives way to higher ones) and the name of a "profile".)");
  command.Note(ProfilesHelp());
  command.Note(
      R"(With --json the answer has "cells", where each unit is after the tick; "links", which )"
      R"(some took; and "faults", with a reason for each bad unit. Both count the line's units )"
      R"(from 0. The others still move.)");
  command.Example(R"(echo '{"units":[{"id":1,"cell":[1,1],"goal":[9,1]},{"id":2,"cell":[2,1]}]}')"
                  R"( | wayline squad maze --seeker red)");
}

void AddCrowdCommand(Command& root, const Context& context) {
  Command& command = root.AddCommand(
      "crowd", "Give many discs velocities that keep them apart, for each line of stdin");
  auto& flags = command.Make<TickFlags>();
  flags.kind = v1::Query::kCrowd;
  flags.add = AddCrowdTick;
  flags.target.on_meshes = true;
  flags.target.world_help = "All lengths, given and printed, are in world units, as on a mesh";
  DeclareTicks(command, flags, context);
  command.Note(
      R"(A line is one tick: a JSON object with "seconds", for which the velocities will be held, )"
      R"(and a list of "units". Each has an "id", the same from tick to tick, a "position", a )"
      R"("radius" and a "max_speed" (0 if it never moves). It may have a "velocity", a "goal" )"
      R"((without one it stands, but may be nudged) and a "priority" (it gives way to higher )"
      R"(ones). On a grid, lengths are in cells and a position is [X,Y] or [X,Y,FLOOR]. On a mesh, )"
      R"(positions and velocities are [X,Y,Z].)");
  command.Note(
      R"(With --json the answer has "velocities", which on a mesh follow the ground; "states" )"
      R"((moving, arrived, idle or at_link); "links", with the "exit" to which the game must move )"
      R"(a unit; and "faults", with a reason for each bad unit. Both count the line's units from 0.)");
  command.Example(
      R"(echo '{"seconds":0.1,"units":[{"id":1,"position":[1.5,1.5],"radius":0.4,"max_speed":3,)"
      R"("goal":[9.5,1.5]}]}' | wayline crowd maze --seeker town)");
}

}  // namespace

void AddTickCommands(Command& root, const Context& context) {
  AddSquadCommand(root, context);
  AddCrowdCommand(root, context);
}

}  // namespace wayline::cli
