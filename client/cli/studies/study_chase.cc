// wayline study chase.
#include <fmt/core.h>

#include <fstream>
#include <sstream>

#include "client/cli/studies/study.h"
#include "client/studies/chase/chase_study.h"

namespace wayline::cli {
namespace {

struct ChaseFlags {
  studies::ChaseStudy study;
  std::vector<std::string> sweeps;
  std::optional<std::string> waypoint_file;
};

absl::StatusOr<std::vector<Cell>> ReadWaypoints(const std::string& path) {
  std::ifstream file(path);
  if (!file) return absl::NotFoundError(fmt::format("{}: cannot open this file", path));
  std::vector<Cell> waypoints;
  int number = 1;
  for (std::string line; std::getline(file, line); ++number) {
    std::istringstream words(line.substr(0, line.find('#')));
    for (std::string word; words >> word;) {
      const absl::Status status = ParseValue(word, waypoints.emplace_back());
      if (status.ok()) continue;
      return absl::InvalidArgumentError(
          fmt::format("{}:{}: {}", path, number, std::string{status.message()}));
    }
  }
  if (!waypoints.empty()) return waypoints;
  return absl::InvalidArgumentError(fmt::format("{}: no waypoints; write one X,Y a line", path));
}

absl::StatusOr<studies::Report> Chase(const Client& client, ChaseFlags flags,
                                      const studies::ProgressCallback& progress) {
  for (const std::string& sweep : flags.sweeps) {
    const absl::Status status = studies::ApplySweep(sweep, flags.study.variants);
    if (!status.ok()) return UsageError(std::string{status.message()});
  }
  if (flags.waypoint_file) {
    absl::StatusOr<std::vector<Cell>> waypoints = ReadWaypoints(*flags.waypoint_file);
    if (!waypoints.ok()) return waypoints.status();
    flags.study.courses.waypoints = *std::move(waypoints);
  }
  return studies::RunChaseStudy(client, flags.study, progress);
}

}  // namespace

void AddChaseStudy(Command& study, const Context& context) {
  Command& command =
      study.AddCommand("chase", "Chase a moving target with A*, auto, ants and particles");
  auto& flags = command.Make<ChaseFlags>();
  command.Add("MAP", &flags.study.map, "A map on the server").Required();

  command.Section("The game");
  studies::ChaseRules& rules = flags.study.rules;
  command.Add("--start X,Y", &flags.study.courses.start, "Where the seeker starts")
      .Default("drawn for each run");
  command.Add("--waypoints FILE", &flags.waypoint_file, "The target's round, one X,Y a line")
      .Default("four, drawn for each run");
  command.Add("--seeker-speed N", &rules.seeker_speed, "Cells a second").Range(0.01, 10'000);
  command.Add("--target-speed N", &rules.target_speed, "Cells a second").Range(0, 10'000);
  command.Add("--replan S", &rules.replan_seconds, "Seconds between plans").Range(0.01, 3'600);
  command.Add("--time-limit S", &rules.time_limit_seconds, "Give up a run after this long")
      .Range(0.01, 3'600);

  command.Section("The study");
  command.Add("--runs N", &flags.study.courses.runs, "Chases for each algorithm").Range(1, 4'096);
  AddVariantsFlag(command, &flags.study.variants,
                  "astar, auto, aco, pso, auto:lead=1 and intercept");
  command
      .Add("--colony HUNTS", &flags.study.colony_hunts,
           "Make each row of aco a colony, which first learns from this many other hunts")
      .Range(0, 100'000);
  command.Add("--sweep SWEEP", &flags.sweeps,
              "A row for each value in ALGORITHM:KEY=VALUE,VALUE; several give every combination");
  command.Note(
      "Plan times are the server's own. Each measure is a mean over the runs, with its "
      "least and greatest. The row 'intercept' knows the target's route.");
  command.Example("wayline study chase outdoor --runs 20 --out chase.svg");
  command.Example("wayline study chase outdoor --sweep aco:ants=3,5,8 --sweep aco:alpha=0,0.3,1");

  OnRunStudy(command, context, "chase", &flags.study.courses.seed,
             [&](const Client& client, const studies::ProgressCallback& progress) {
               return Chase(client, flags, progress);
             });
}

}  // namespace wayline::cli
