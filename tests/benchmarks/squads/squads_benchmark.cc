// The figures of docs/squads.md, in process: squads_benchmark [FLAGS] MAP_FILE...
// It runs errands on each map, or with --plan the trips of the .scen file beside it.
// Fails if a tick takes 2 ms or more for each 1,000 units, or their state 64 MiB.

#include <fmt/core.h>

#include <algorithm>
#include <ctime>
#include <filesystem>
#include <fstream>
#include <numeric>
#include <sstream>
#include <vector>

#include "absl/flags/flag.h"
#include "absl/flags/parse.h"
#include "maps/formats/read.h"
#include "server/agents/squads/plan.h"
#include "server/agents/squads/squad.h"
#include "server/search/split_mix.h"
#include "tests/support/generated_map.h"
#include "tests/support/indexed_view.h"

ABSL_FLAG(std::uint32_t, units, 1000, "How many units");
ABSL_FLAG(bool, diagonals, false, "Whether they may step diagonally");
ABSL_FLAG(std::uint32_t, ticks, 1000, "How long the errands go on");
ABSL_FLAG(bool, index, false, "Whether the errands have the map's index");
ABSL_FLAG(bool, edits, false, "Whether the map's version changes on every tick of the errands");
ABSL_FLAG(bool, plan, false, "Plan the first trips of the scenario, in place of errands");
ABSL_FLAG(std::uint32_t, budget_ms, 1000, "Of the plan; 0 for a fixed amount of work");
ABSL_FLAG(std::uint64_t, seed, 1, "Of the errands or the plan");

namespace wayline::server {
namespace {

double CpuMillis() { return 1e3 * static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

// The largest of a few regions, shuffled.
std::vector<Cell> MainRegion(const MapView& view, SplitMix& random) {
  std::vector<Cell> open;
  for (int y = 0; y < view.height(); ++y) {
    for (int x = 0; x < view.width(); ++x) {
      if (view.open().Test({x, y})) open.push_back({x, y});
    }
  }
  for (std::size_t i = open.size(); i > 1; --i) std::swap(open[i - 1], open[random.Below(i)]);
  std::vector<Cell> largest;
  for (const Cell anchor : std::span(open).first(std::min<std::size_t>(open.size(), 10))) {
    std::vector<Cell> region = open;
    std::erase_if(region, [&](Cell cell) { return !view.Reaches(anchor, cell); });
    if (region.size() > largest.size()) largest = std::move(region);
  }
  return largest;
}

// Each unit has a random goal of its own, and gets another when it arrives.
bool RunErrands(MapView view) {
  SplitMix random(absl::GetFlag(FLAGS_seed));
  const std::vector<Cell> region = MainRegion(view, random);
  SquadQuery query;
  for (std::size_t i = 0; i < std::min<std::size_t>(absl::GetFlag(FLAGS_units), region.size());
       ++i) {
    query.units.push_back(
        {.id = i, .cell = region[i], .goal = region[random.Below(region.size())]});
  }
  const IndexesPtr indexes = absl::GetFlag(FLAGS_index) ? AllTiers(view).back() : nullptr;
  Workspace workspace;
  SeekerMemory seeker;
  std::vector<double> millis;
  std::size_t most_bytes = 0;
  int errands = 0;
  for (std::uint32_t tick = 0; tick < std::max(absl::GetFlag(FLAGS_ticks), 1U); ++tick) {
    if (absl::GetFlag(FLAGS_edits)) {
      auto next = std::make_shared<MapSnapshot>(*view.snapshot());
      ++next->version;
      view = MapView::Create(next, view.profile()).value();
    }
    const MapView* const kind = &view;
    SearchContext context = {workspace, Budget(), &seeker, indexes.get()};
    const double began = CpuMillis();
    const SquadAnswer answer = MoveSquad({&kind, 1}, query, context).value();
    millis.push_back(CpuMillis() - began);
    for (const auto& state : seeker.states()) most_bytes = std::max(most_bytes, state->bytes());
    for (GridUnit& unit : query.units) {
      unit.cell = answer.cells[unit.id];
      if (unit.cell != *unit.goal) continue;
      ++errands;
      unit.goal = region[random.Below(region.size())];
    }
  }
  const double first = millis[0];
  const double mean = std::accumulate(millis.begin(), millis.end(), 0.0) / millis.size();
  std::ranges::sort(millis);
  const double mebibytes = static_cast<double>(most_bytes) / (1 << 20);
  fmt::print("{} errands; ms a tick: mean {:.2f}, p99 {:.2f}, first {:.0f}; {:.1f} MiB\n", errands,
             mean, millis[millis.size() * 99 / 100], first, mebibytes);
  const double thousands = std::max(1.0, query.units.size() / 1e3);
  return mean < 2 * thousands && mebibytes < 64 * thousands;
}

bool RunPlan(const MapView& view, const std::filesystem::path& scenario) {
  PlanQuery query = {.seed = absl::GetFlag(FLAGS_seed)};
  if (const auto ms = absl::GetFlag(FLAGS_budget_ms)) query.budget = std::chrono::milliseconds(ms);
  std::ifstream file(scenario);
  for (std::string line;
       query.units.size() < absl::GetFlag(FLAGS_units) && std::getline(file, line);) {
    std::istringstream fields(line);
    std::string skipped;
    Cell start;
    Cell goal;
    if (fields >> skipped >> skipped >> skipped >> skipped >> start.x >> start.y >> goal.x >>
        goal.y) {
      query.units.push_back({.cell = start, .goal = goal});
    }
  }
  if (query.units.empty()) {
    fmt::print("no trips in {}\n", scenario.string());
    return false;
  }
  Workspace workspace;
  SearchContext context = {workspace, Budget()};
  const MapView* const kind = &view;
  const double began = CpuMillis();
  const PlanAnswer plan = PlanRoutes({&kind, 1}, query, context).value();
  if (plan.outcome != Outcome::kFound) {
    fmt::print("no plan\n");
    return false;
  }
  fmt::print("{} units take {:.3f} times their lower bound of {}; {:.0f} ms of CPU\n",
             query.units.size(), static_cast<double>(plan.sum_of_ticks) / plan.lower_bound,
             plan.lower_bound, CpuMillis() - began);
  return true;
}

bool Run(std::filesystem::path file) {
  fmt::print("{}: ", file.stem().string());
  const auto imported = maps::ReadMapFile(file);
  if (!imported.ok()) {
    fmt::print("{}\n", imported.status().ToString());
    return false;
  }
  const SnapshotPtr snapshot = SnapshotOf(imported->map);
  const bool diagonals = absl::GetFlag(FLAGS_diagonals) || IsHex(snapshot->content->topology());
  const Profile profile = {.diagonal = diagonals ? Diagonal::kStrict : Diagonal::kNone,
                           .takes_links = true};
  const MapView view = MapView::Create(snapshot, profile).value();
  return absl::GetFlag(FLAGS_plan) ? RunPlan(view, file.replace_extension("scen"))
                                   : RunErrands(view);
}

}  // namespace
}  // namespace wayline::server

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape)
  const std::vector<char*> files = absl::ParseCommandLine(argc, argv);
  if (files.size() < 2) {
    fmt::print(stderr, "usage: squads_benchmark [FLAGS] MAP_FILE...\n");
    return 2;
  }
  bool met = true;
  for (const char* file : std::span(files).subspan(1)) met &= wayline::server::Run(file);
  return met ? 0 : 1;
}
