// wayline plan.
#include <fmt/core.h>

#include <chrono>
#include <optional>
#include <string>

#include "client/cli/commands.h"
#include "client/cli/queries/path_drawing.h"
#include "client/cli/queries/result_text.h"
#include "client/cli/units/unit_input.h"
#include "client/common/input_lines.h"
#include "client/common/query_lines.h"
#include "maps/formats/status_macros.h"

namespace wayline::cli {
namespace {

struct PlanFlags {
  TargetFlags target;
  std::string file;
  std::optional<std::uint32_t> count;
  std::uint32_t budget_ms = 0;
  std::uint64_t seed = 0;
  std::string picture;
};

absl::Status AddUnitLine(std::string_view line, const Target& target,
                         std::vector<PlanUnit>& units) {
  MAPS_ASSIGN_OR_RETURN(const std::optional<QueryLine> trip,
                        ParseQueryLine(line, {"START GOAL", 1, 2}, target.positions));
  if (!trip) return absl::OkStatus();
  MAPS_RETURN_IF_ERROR(CheckMadeFor(target.map, *trip));
  units.push_back({.cell = trip->cells.front()});
  if (trip->cells.size() == 2) units.back().goal = trip->cells.back();
  return absl::OkStatus();
}

absl::StatusOr<GridUnitList<PlanUnit>> ReadUnitFile(const PlanFlags& flags, const Target& target) {
  GridUnitList<PlanUnit> list;
  std::string json;
  MAPS_RETURN_IF_ERROR(ForEachLine(flags.file, [&](std::string_view line, const std::string& at) {
    if (!json.empty() || (list.units.empty() && line.starts_with('{'))) {
      json.append(line).append("\n");
      return absl::OkStatus();
    }
    return At(at, AddUnitLine(line, target, list.units));
  }));
  if (!json.empty()) {
    absl::StatusOr<GridUnitList<PlanUnit>> read = ReadPlanUnits(json, target);
    if (!read.ok()) return At(flags.file, read.status());
    list = *std::move(read);
  }
  if (list.units.size() < flags.count.value_or(1)) {
    return absl::InvalidArgumentError(fmt::format("{} holds {}{}", flags.file,
                                                  Count(list.units.size(), "unit"),
                                                  flags.count ? ", fewer than --count" : ""));
  }
  if (flags.count) list.units.resize(*flags.count);
  return list;
}

// Each unit's route as a path of cells.
std::vector<DrawnTrip> TripsOf(const std::vector<PlanUnit>& units, const v1::PlanAnswer& plan) {
  const std::vector<std::vector<Cell>> routes = RoutesOf(plan);
  std::vector<DrawnTrip> trips(units.size());
  for (std::size_t i = 0; i < units.size(); ++i) {
    trips[i].given.cells = {units[i].cell};
    if (units[i].goal) trips[i].given.cells.push_back(*units[i].goal);
    if (i >= routes.size()) continue;
    AppendCells(trips[i].path.mutable_xy(), trips[i].path.mutable_floors(), routes[i]);
  }
  for (const v1::UnitLink& link : plan.links()) {
    if (link.unit() < trips.size()) trips[link.unit()].path.add_links()->set_index(link.tick());
  }
  return trips;
}

absl::Status RunPlan(const Client& client, const PlanFlags& flags, bool json) {
  MAPS_ASSIGN_OR_RETURN(const Target target, flags.target.Open(client));
  MAPS_ASSIGN_OR_RETURN(const auto list, ReadUnitFile(flags, target));
  v1::Group group = target.group;
  v1::Query& query =
      AddPlan(group, list.units, std::chrono::milliseconds(flags.budget_ms), list.profiles);
  query.mutable_plan()->set_seed(flags.seed);

  const v1::Result result = target.client.Answer(std::move(group)).front();
  if (json) PrintJson(ResultJson(v1::Query::kPlan, result, target.positions));
  Tally tally;
  tally.Add(result);
  MAPS_RETURN_IF_ERROR(tally.status());
  if (!json) PrintLine(ResultReport(result, target.positions));
  if (flags.picture.empty()) return absl::OkStatus();
  return DrawTrips(target, {TripsOf(list.units, result.plan()), result.map_version()},
                   {.picture = flags.picture});
}

}  // namespace

void AddPlanCommand(Command& root, const Context& context) {
  Command& command =
      root.AddCommand("plan", "Find whole routes for many units on cells, with no collision");
  auto& flags = command.Make<PlanFlags>();
  flags.target.prices_steps = false;
  flags.target.avoids_cells = false;
  flags.target.instead = "crowd";
  flags.target.AddMapArgument(command);
  command
      .Add("--units FILE", &flags.file,
           "A line of START GOAL for each unit, a Moving AI scenario, or JSON; - for stdin")
      .Required();
  command.Add("--count N", &flags.count, "Only the file's first N units").Range(1, 1e9);
  command
      .Add("--budget-ms N", &flags.budget_ms,
           "Improve the plan for this long. Without it the work is fixed, and one seed gives one "
           "plan")
      .Range(1, 1e9);
  command.Add("--seed N", &flags.seed, "Another seed may give another plan").Default("0");
  AddPictureFlag(command, &flags.picture);
  flags.target.AddTo(command);
  command.Note(
      R"(A unit with no GOAL only steps aside for the others. JSON is an object )"
      R"(with a list of "units". Each has a "cell", as [X,Y] or [X,Y,FLOOR], and may have a )"
      R"("goal", a "size", "fixed" (true if it never moves) and the name of a "profile".)");
  command.Note(ProfilesHelp());
  command.Note(
      R"(With --json the "outcome" is found, or none with the "reason" impossible or )"
      R"(out_of_budget. "paths" has each unit's cell at each tick until it arrives for good, and )"
      R"("faults" a reason for each bad unit, counted from 0. "lower_bound" is what )"
      R"("sum_of_ticks" would be if each unit were alone.)");
  command.Example("printf '1,1 9,1\\n9,1 1,1\\n' | wayline plan maze --units - --out plan.png");
  command.Example(
      "wayline plan store --units store.scen --count 400 --diagonal none --budget-ms 1000");
  OnRunConnected(command, context,
                 [&](const Client& client) { return RunPlan(client, flags, context.json); });
}

}  // namespace wayline::cli
