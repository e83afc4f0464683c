// wayline study arcade, and wayline study chart.
#include <algorithm>

#include "client/cli/studies/study.h"
#include "client/common/output.h"
#include "client/studies/arcade/arcade_study.h"
#include "client/studies/arcade/charts.h"

namespace wayline::cli {
namespace {

struct ArcadeFlags {
  studies::LevelOptions level;
  studies::ArcadeOptions options;
  std::vector<std::string> ghost_charts;
  std::optional<int> ghosts;
  std::vector<double> periods;
  double win_rate = 0.5;
};

absl::StatusOr<studies::Report> Arcade(const Client& client, ArcadeFlags flags,
                                       const studies::ProgressCallback& progress) {
  const int named =
      static_cast<int>(std::max(flags.ghost_charts.size(), flags.level.ghost_starts.size()));
  flags.level.ghosts = flags.ghosts.value_or(std::max(flags.level.ghosts, named));
  if (flags.level.ghosts < named) {
    return UsageError("--ghosts is too few to use every --ghost and --ghost-start");
  }
  if (!flags.ghost_charts.empty()) flags.level.ghost_charts = flags.ghost_charts;
  if (!flags.periods.empty()) flags.options.ghost_periods_s = flags.periods;

  const absl::StatusOr<studies::LevelPtr> level = studies::LoadLevel(client, flags.level);
  if (!level.ok()) return level.status();
  for (const std::string& warning : (*level)->warnings) PrintNote(warning);
  const auto rows = studies::RunArcadeStudy(client, *level, flags.options, progress);
  if (!rows.ok()) return rows.status();
  return studies::ReportArcade(**level, *rows, flags.win_rate);
}

}  // namespace

void AddArcadeStudy(Command& study, const Context& context) {
  Command& command = study.AddCommand(
      "arcade", "Play Pac-Man with simulated players, and find the ghost speed for a win rate");
  auto& flags = command.Make<ArcadeFlags>();
  command.Add("MAP", &flags.level.map, "A map on the server").Default("a maze of 91 apples");

  command.Section("The game");
  command
      .Add("--ghost FILE", &flags.ghost_charts,
           "An SCXML chart, or a shipped one by name; "
           "several are dealt to the ghosts in turn")
      .Default("ghost");
  command.Add("--pacman FILE", &flags.level.pacman_chart, "Pac-Man's chart");
  command.Add("--ghosts N", &flags.ghosts, "How many ghosts")
      .Range(0, studies::kMostGhosts)
      .Default("2");
  command.Add("--apples SYMBOLS", &flags.level.apples, "The cells that hold an apple")
      .Default("all open cells, up to the 300 nearest Pac-Man");
  command.Add("--start X,Y", &flags.level.start, "Where Pac-Man starts")
      .Default("the map's P, or its centre");
  command.Add("--ghost-start X,Y", &flags.level.ghost_starts, "Where ghosts start, in turn")
      .Default("the map's G cells, or the farthest apples");

  command.Section("The study");
  command.Add("--games N", &flags.options.games, "Games for each player type and period")
      .Range(1, 1'000'000);
  command.Add("--period S", &flags.periods, "A time between a ghost's steps to try")
      .Range(0.03, 60)
      .Default("0.1, 0.2, 0.3 and 0.4");
  command.Add("--win-rate SHARE", &flags.win_rate, "Recommend the period for this, from 0 to 1")
      .Range(0, 1);
  command.Add("--time-limit S", &flags.options.time_limit_s, "Give up a game after this long")
      .Range(0.03, 86'400)
      .Default("2 s an apple, and at least 60");
  command.Example("wayline study arcade --games 500 --out arcade.svg");
  command.Example("wayline study arcade pacman --apples . --ghost ambusher --win-rate 0.3");
  command.Example(
      "wayline study chart ghost > mine.scxml && wayline study arcade --ghost mine.scxml");

  OnRunStudy(command, context, "arcade", &flags.options.seed,
             [&](const Client& client, const studies::ProgressCallback& progress) {
               return Arcade(client, flags, progress);
             });
}

void AddChartCommand(Command& study, const Context& context) {
  Command& command = study.AddCommand("chart", "Print one of the arcade's statecharts, to edit");
  std::vector<std::string> names;
  for (const auto& chart : studies::ShippedCharts()) names.emplace_back(chart.name);
  auto& name = command.Make<std::string>();
  command.Add("NAME", &name, "The chart").Required().Choices(names);
  command.Example("wayline study chart ambusher > mine.scxml");
  command.OnRun([&] {
    const auto charts = studies::ShippedCharts();
    const auto scxml = std::ranges::find(charts, name, &studies::ShippedChart::name)->scxml;
    context.json ? PrintJson(Json::Object().Set("name", name).Set("scxml", scxml)) : Print(scxml);
    return absl::OkStatus();
  });
}

}  // namespace wayline::cli
