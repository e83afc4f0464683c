// wayline study compare.
#include "client/cli/studies/study.h"
#include "client/common/query_flags.h"
#include "client/studies/compare/compare_study.h"

namespace wayline::cli {
namespace {

struct CompareFlags {
  studies::CompareOptions options;
  std::vector<Cell> starts;
  std::vector<Cell> goals;
  double detour_percent = 5;
  double seconds = options.time_limit.count();
};

absl::StatusOr<studies::Report> Compare(const Client& client, const CompareFlags& flags,
                                        const studies::ProgressCallback& progress) {
  studies::CompareOptions options = flags.options;
  if (flags.starts.size() != flags.goals.size()) return UsageError("each --from needs one --to");
  if (!flags.starts.empty() && options.pairs > 0) {
    return UsageError("--pairs draws random trips, so it cannot go with --from and --to");
  }
  for (std::size_t i = 0; i < flags.starts.size(); ++i) {
    options.trips.push_back({flags.starts[i], flags.goals[i]});
  }
  options.time_limit = std::chrono::duration<double>(flags.seconds);
  const auto result = studies::RunCompareStudy(client, options, progress);
  if (!result.ok()) return result.status();
  return studies::ReportCompare(*result, flags.detour_percent / 100);
}

}  // namespace

void AddCompareStudy(Command& study, const Context& context) {
  Command& command = study.AddCommand(
      "compare", "Time algorithms on a map, and name the fastest within a tolerated detour");
  auto& flags = command.Make<CompareFlags>();
  studies::CompareOptions& options = flags.options;
  command.Add("MAP", &options.map, "A map on the server").Required();
  AddVariantsFlag(command, &options.variants, "the paper's nine, and auto");
  command.Add("--detour PERCENT", &flags.detour_percent, "How far over the optimum is tolerable")
      .Range(0, 1e6);
  AddProfileFlags(command, &options.profile);
  command.Add("--from X,Y", &flags.starts, "The start of a trip");
  command.Add("--to X,Y", &flags.goals, "Its goal");
  command.Add("--pairs N", &options.pairs, "Make this many random trips").Range(1, 1'000'000);
  command.Add("--repeats N", &options.repeats, "Searches of each trip; their median time counts")
      .Range(1, 10'000)
      .Default("300 in all, and at least 3");
  command.Add("--seconds S", &flags.seconds, "Stop early after this long").Range(0.001, 1e6);
  command.Note(
      "With no trips given, a map with one S and one G gets the trip between them, and "
      "any other map 100 random ones.");
  command.Example("wayline map put lattice maps/samples/lattice.txt");
  command.Example("wayline study compare lattice --diagonal none --out lattice.svg");
  command.Example(
      "wayline study compare dungeon --algorithm jps "
      "--algorithm weighted-astar:weight=1.5 --detour 2");

  OnRunStudy(command, context, "compare", &options.seed,
             [&](const Client& client, const studies::ProgressCallback& progress) {
               return Compare(client, flags, progress);
             });
}

}  // namespace wayline::cli
