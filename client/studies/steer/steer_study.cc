#include "client/studies/steer/steer_study.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace wayline::studies {
namespace {

constexpr std::size_t kPlottedDrives = 4;

Table SteerTable(const SteerSimulation& simulation) {
  int finished = 0;
  int collisions = 0;
  Summary local_minima;
  Summary distance;
  Summary seconds;
  for (const Drive& drive : simulation.drives()) {
    finished += drive.finished ? 1 : 0;
    collisions += drive.collisions;
    local_minima.Add(drive.local_minima);
    distance.Add(drive.distance);
    seconds.Add(drive.seconds);
  }
  Table table({{"arena", "Arena"},
               {"runs", "Runs"},
               {"finished", "Finished"},
               {"collisions", "Collisions"},
               {"local_minima_mean", "Local minima"},
               {"local_minima_min", "min", 0},
               {"local_minima_max", "max", 0},
               {"distance_mean", "Distance m"},
               {"distance_min", "min"},
               {"distance_max", "max"},
               {"seconds_mean", "Game s"},
               {"seconds_min", "min"},
               {"seconds_max", "max"}});
  std::vector<Table::Value> row = {std::string(simulation.arena().name), distance.count(), finished,
                                   collisions};
  for (const Summary& measure : {local_minima, distance, seconds}) {
    row.insert(row.end(), {measure.mean(), measure.min(), measure.max()});
  }
  table.AddRow(std::move(row));
  return table;
}

// `outset` is the drive before its first tick.
GridPlot PlotDrive(const Arena& arena, const Drive& outset, const Drive& drive, std::size_t run) {
  GridPlot plot = arena.walls.Plot(fmt::format("Run {}: {:.0f} m, local minima: {}", run + 1,
                                               drive.distance, drive.local_minima));
  GridPlot::Route& route = plot.routes.emplace_back();
  for (const Vector point : drive.route) route.points.push_back({point.x, point.y});
  for (const Body& body : arena.fixtures) {
    plot.discs.push_back({{body.position.x, body.position.y}, body.radius});
  }
  for (const Vector goal : outset.goals) plot.discs.push_back({{goal.x, goal.y}, 0.6, false});
  return plot;
}

double FractionDriven(const SteerSimulation& simulation) {
  const double stops = simulation.arena().goal_areas.size() + 1;
  double left = 0;
  for (const Drive& drive : simulation.drives()) left += drive.over ? 0 : drive.goals.size() + 1;
  return 1 - left / (stops * simulation.drives().size());
}

}  // namespace

absl::StatusOr<Report> RunSteerStudy(const Client& client, const SteerOptions& options,
                                     const ProgressCallback& progress) {
  const auto created = SteerSimulation::Create(client, options);
  if (!created.ok()) return created.status();
  SteerSimulation& simulation = **created;
  const std::vector<Drive> outsets = simulation.drives();
  while (!simulation.done()) {
    if (absl::Status status = simulation.Step(); !status.ok()) return status;
    progress(FractionDriven(simulation));
  }

  Figure figure{.title = fmt::format("Steering in {} (movers not drawn)", simulation.arena().name)};
  for (std::size_t run = 0; run < std::min(outsets.size(), kPlottedDrives); ++run) {
    figure.panels.emplace_back(
        PlotDrive(simulation.arena(), outsets[run], simulation.drives()[run], run));
  }
  return Report{SteerTable(simulation), std::move(figure), ""};
}

}  // namespace wayline::studies
