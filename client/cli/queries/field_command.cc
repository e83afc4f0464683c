// wayline field.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "client/cli/commands.h"
#include "client/common/query_flags.h"
#include "maps/formats/status_macros.h"

namespace wayline::cli {
namespace {

using Field = v1::GetFlowFieldResponse;

struct FieldFlags {
  TargetFlags target;
  std::vector<std::string> goals;
  double max_cost = 0;
};

// A row at a time, since a large map's field runs to gigabytes of text.
void PrintRows(const Field& field, Json (*value)(const Field&, int index)) {
  for (int y = 0; y < field.height(); ++y) {
    Json row = Json::Array();
    for (int index = y * field.width(); index < (y + 1) * field.width(); ++index) {
      row.Push(std::isfinite(field.costs(index)) ? value(field, index) : Json());
    }
    Print(y == 0 ? "[" : ",");
    Print(row.text());
  }
  Print("]");
}

Json CostJson(const Field& field, int index) { return field.costs(index); }

Json StepJson(const Field& field, int index) {
  const Cell step = StepOf(field.directions(index));
  return Json::Pair(step.x, step.y);
}

void PrintFieldJson(const Field& field) {
  Print(fmt::format(R"({{"width":{},"height":{},"map_uid":{},"map_version":{},"compute_us":{},)",
                    field.width(), field.height(), field.map_uid(), field.map_version(),
                    static_cast<double>(field.compute_ns()) / 1000));
  Print(R"("costs":)");
  PrintRows(field, CostJson);
  Print(R"(,"directions":)");
  PrintRows(field, StepJson);
  PrintLine("}");
}

void DescribeField(const Field& field) {
  std::uint64_t reached = 0;
  double dearest = 0;
  for (const double cost : field.costs()) {
    if (!std::isfinite(cost)) continue;
    ++reached;
    dearest = std::max(dearest, cost);
  }
  PrintLine(
      fmt::format("{} of {} can reach a goal, at a cost of up to {:.3f}; {} on map version {}",
                  reached, Count(field.costs_size(), "cell"), dearest,
                  FormatNanoseconds(field.compute_ns()), field.map_version()));
  if (field.width() > 120 || field.height() > 64) {
    return PrintLine("The map is too large to draw; --json gives every cell.");
  }
  constexpr std::array kArrows = {"G", "↑", "↗", "→", "↘", "↓", "↙", "←", "↖"};
  for (int index = 0; index < field.costs_size(); ++index) {
    const std::size_t direction = field.directions(index);
    if (index % field.width() == 0) Print("\n");
    Print(std::isfinite(field.costs(index)) && direction < kArrows.size() ? kArrows[direction]
                                                                          : " ");
  }
  Print("\n");
}

absl::Status RunField(const Client& client, FieldFlags& flags, bool json) {
  MAPS_ASSIGN_OR_RETURN(const Positions positions, flags.target.ResolvePositions(client));
  MAPS_ASSIGN_OR_RETURN(const std::vector<Cell> goals, positions.ParseAll(flags.goals));
  MAPS_ASSIGN_OR_RETURN(const std::vector<Cell> avoid, positions.ParseAll(flags.target.avoid));
  const v1::Group& group = flags.target.group;
  v1::GetFlowFieldRequest request;
  request.set_map(group.map());
  request.set_map_uid(group.map_uid());
  request.set_min_version(group.min_version());
  *request.mutable_profile() = group.profile();
  request.set_max_cost(flags.max_cost);
  for (const Cell goal : goals) SetCell(request.add_goals(), goal);
  AppendCells(request.mutable_avoid_xy(), avoid);
  MAPS_ASSIGN_OR_RETURN(const Field field, client.GetFlowField(request));
  json ? PrintFieldJson(field) : DescribeField(field);
  return absl::OkStatus();
}

}  // namespace

void AddFieldCommand(Command& root, const Context& context) {
  Command& command =
      root.AddCommand("field", "Give every cell its cost and first step to the nearest goal");
  auto& flags = command.Make<FieldFlags>();
  flags.target.AddMapArgument(command);
  command.Add("GOAL", &flags.goals, "Each as X,Y").Required();
  command.Add("--max-cost COST", &flags.max_cost, "Leave out the cells that are dearer than this")
      .Range(0.001, 1e15);
  flags.target.AddTo(command);
  command.Example("wayline field maze 39,19");
  OnRunConnected(command, context,
                 [&](const Client& client) { return RunField(client, flags, context.json); });
}

}  // namespace wayline::cli
