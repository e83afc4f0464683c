// wayline field.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <set>

#include "client/cli/commands.h"
#include "client/cli/queries/text_grid.h"
#include "client/common/query_flags.h"
#include "client/common/text.h"
#include "maps/formats/status_macros.h"

namespace wayline::cli {
namespace {

using Field = v1::GetFlowFieldResponse;

struct FieldFlags {
  TargetFlags target;
  std::vector<std::string> goals;
  double max_cost = 0;
  std::optional<int> floor;
  std::optional<Rect> window;
  bool crop = false;
};

// A row at a time, since a large map's field runs to gigabytes of text.
void PrintRows(const Field& field, Json (*value)(const Field&, int index)) {
  Print("[");
  for (int y = 0; y < field.height(); ++y) {
    Json row = Json::Array();
    for (int index = y * field.width(); index < (y + 1) * field.width(); ++index) {
      row.Push(std::isfinite(field.costs(index)) ? value(field, index) : Json());
    }
    if (y > 0) Print(",");
    Print(row.text());
  }
  Print("]");
}

Json CostJson(const Field& field, int index) { return field.costs(index); }

Json StepJson(const Field& field, int index) {
  const Cell step = StepOf(field.directions(index));
  return Json::Pair(step.x, step.y);
}

void PrintFieldJson(const Field& field, Rect window, const Positions& positions) {
  const auto link_json = [&](const v1::FieldLink& link) {
    return Json::Object()
        .Set("name", link.name())
        .Set("from", positions.ToJson(ToCell(link.from())))
        .Set("to", positions.ToJson(ToCell(link.to())));
  };
  std::string head = Json::Object()
                         .Set("width", field.width())
                         .Set("height", field.height())
                         .Set("x", window.x)
                         .Set("y", window.y)
                         .Set("floor", window.floor)
                         .Set("map_uid", field.map_uid())
                         .Set("map_version", field.map_version())
                         .Set("compute_us", static_cast<double>(field.compute_ns()) / 1000)
                         .Set("links", Json::ArrayOf(field.links(), link_json))
                         .text();
  head.back() = ',';  // The object goes on.
  Print(head);
  Print(R"("costs":)");
  PrintRows(field, CostJson);
  Print(R"(,"directions":)");
  PrintRows(field, StepJson);
  PrintLine("}");
}

// Where a step points on the screen. On hexes that depends on the row or column that it leaves.
std::string Arrow(v1::Topology topology, Cell from, Cell step) {
  constexpr std::array kArrows = {"↖", "↑", "↗", "←", "G", "→", "↙", "↓", "↘"};
  v1::Layout screen;
  screen.set_topology(topology);
  const WorldPosition here = CellToWorld(screen, from);
  const WorldPosition there = CellToWorld(screen, {from.x + step.x, from.y + step.y});
  const auto third = [](double distance) { return 1 + (distance > 0.25) - (distance < -0.25); };
  return kArrows[3 * third(there.y - here.y) + third(there.x - here.x)];
}

void DescribeField(const Field& field, Rect window, const Positions& positions) {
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
  const v1::Topology topology = positions.layout().topology();
  if (!FitsTerminal(topology, field.width(), field.height())) {
    return PrintLine("The map is too large to draw; --window shows a part, and --json every cell.");
  }
  std::set<Cell> link_starts;
  for (const v1::FieldLink& link : field.links()) {
    link_starts.insert(ToCell(link.from()));
    PrintLine(fmt::format("L at {} takes '{}' to {}", positions.ToText(ToCell(link.from())),
                          Printable(link.name()), positions.ToText(ToCell(link.to()))));
  }
  const auto symbol = [&](Cell cell) -> std::string {
    const int index = (cell.y - window.y) * field.width() + cell.x - window.x;
    if (!std::isfinite(field.costs(index))) return " ";
    return link_starts.contains(cell) ? "L"
                                      : Arrow(topology, cell, StepOf(field.directions(index)));
  };
  Print("\n" + DrawGrid(topology, {window.x, window.y, field.width(), field.height(), window.floor},
                        symbol));
}

absl::StatusOr<Rect> ChosenWindow(const FieldFlags& flags, const v1::MapInfo& map) {
  Rect window = flags.window.value_or(Rect{0, 0, map.layout().width(), map.layout().height()});
  if (flags.floor && window.floor != 0 && window.floor != *flags.floor) {
    return UsageError("--window and --floor name different floors");
  }
  window.floor = flags.floor.value_or(window.floor);
  MAPS_RETURN_IF_ERROR(CheckFloor(map, window.floor));
  return window;
}

absl::Status RunField(const Client& client, const FieldFlags& flags, bool json) {
  MAPS_ASSIGN_OR_RETURN(const Target target, flags.target.Open(client));
  MAPS_ASSIGN_OR_RETURN(const std::vector<Cell> goals, target.positions.ParseAll(flags.goals));
  MAPS_ASSIGN_OR_RETURN(const Rect window, ChosenWindow(flags, target.map));
  const v1::Group& group = target.group;
  v1::GetFlowFieldRequest request;
  request.set_map(group.map());
  request.set_map_uid(group.map_uid());
  request.set_min_version(group.min_version());
  *request.mutable_profile() = group.profile();
  *request.mutable_extra_costs() = group.extra_costs();
  request.set_max_cost(flags.max_cost);
  request.set_crop(flags.crop);
  for (const Cell goal : goals) SetCell(request.add_goals(), goal);
  AppendCells(request.mutable_avoid_xy(), request.mutable_avoid_floors(), target.avoid);
  if (flags.window || FloorCount(target.map.layout()) > 1)
    SetRect(request.mutable_window(), window);
  MAPS_ASSIGN_OR_RETURN(const Field field, target.client.GetFlowField(request));
  const Rect sent = {field.x(), field.y(), field.width(), field.height(), window.floor};
  (json ? PrintFieldJson : DescribeField)(field, sent, target.positions);
  return absl::OkStatus();
}

}  // namespace

void AddFieldCommand(Command& root, const Context& context) {
  Command& command =
      root.AddCommand("field", "Give every cell its cost and first step to the nearest goal");
  auto& flags = command.Make<FieldFlags>();
  flags.target.AddMapArgument(command);
  command.Add("GOAL", &flags.goals, "Each as X,Y or X,Y@FLOOR").Required();
  command.Add("--max-cost COST", &flags.max_cost, "Leave out the cells that are dearer than this")
      .Range(0.001, 1e15);
  command.Add("--floor F", &flags.floor, "The floor to print").Default("0");
  command.AddParsed("--window X,Y,WxH", "Print only these cells", [&flags](std::string_view text) {
    const absl::StatusOr<Rect> window = ParseRect(text);
    if (window.ok()) flags.window = *window;
    return window.status();
  });
  command.Add("--crop", &flags.crop, "Print only the least rectangle that holds every cost");
  flags.target.AddTo(command);
  command.Example("wayline field maze 39,19");
  OnRunConnected(command, context,
                 [&](const Client& client) { return RunField(client, flags, context.json); });
}

}  // namespace wayline::cli
