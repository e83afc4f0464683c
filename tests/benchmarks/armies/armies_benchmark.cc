// What queries for armies cost in process, on indexed maps: armies_benchmark MAP_FILE...

#include <fmt/core.h>

#include <algorithm>
#include <ctime>
#include <functional>
#include <vector>

#include "maps/formats/read.h"
#include "server/algorithms/armies/assignment.h"
#include "server/algorithms/armies/goal_field.h"
#include "server/algorithms/queries/queries.h"
#include "server/search/split_mix.h"
#include "server/spaces/costs/extra_costs.h"
#include "tests/support/generated_map.h"
#include "tests/support/indexed_view.h"

namespace wayline::server {
namespace {

constexpr int kRounds = 5;
constexpr int kZoneSide = 24;

// The median over rounds, each with cells of its own. `prepare` returns the work to time.
double MedianMillis(const std::function<std::function<void()>()>& prepare) {
  std::vector<double> millis;
  for (int round = 0; round < kRounds; ++round) {
    const std::function<void()> work = prepare();
    const std::clock_t began = std::clock();
    work();
    millis.push_back(1e3 * static_cast<double>(std::clock() - began) / CLOCKS_PER_SEC);
  }
  std::ranges::sort(millis);
  return millis[kRounds / 2];
}

class Armies {
 public:
  explicit Armies(MapView view) : view_(std::move(view)), indexes_(AllTiers(view_).back()) {
    // The likeliest region, so that nearly every pair has a path.
    std::vector<Cell> drawn;
    while (drawn.size() < 20'000) {
      const Cell cell = {static_cast<int>(random_.Below(view_.width())),
                         static_cast<int>(random_.Below(view_.height()))};
      if (view_.open().Test(cell)) drawn.push_back(cell);
    }
    for (const Cell anchor : std::span(drawn).first(10)) {
      std::vector<Cell> region = drawn;
      std::erase_if(region, [&](Cell cell) { return !view_.Reaches(anchor, cell); });
      if (region.size() > cells_.size()) cells_ = std::move(region);
    }
  }

  void Print() {
    const double field = MedianMillis([&] { return Field(); });
    const double shared = MedianMillis([&] { return SharedGoals(); });
    fmt::print("  one flow field: {:.2f} ms\n", field);
    fmt::print("  300 units to the nearest of 200 goals: {:.2f} ms, {:.2f} fields\n", shared,
               shared / field);
    fmt::print("  a matrix of 100 by 100: {:.2f} µs an entry\n",
               MedianMillis([&] { return Matrix(); }) / 10);
    fmt::print("  assigning 500 to 500: {:.1f} ms more\n", MedianMillis([&] { return Assign(); }));
    const double by_auto = MedianMillis([&] { return AmongDangers("auto"); });
    const double by_astar = MedianMillis([&] { return AmongDangers("astar"); });
    fmt::print("  100 paths among 20 danger zones: {:.1f} ms, {:.0f} times as fast as astar\n",
               by_auto, by_astar / by_auto);
  }

 private:
  template <typename List = std::vector<Cell>>
  List Draw(int count) {
    List cells(count);
    for (Cell& cell : cells) cell = cells_[random_.Below(cells_.size())];
    return cells;
  }
  SearchContext Context() { return {workspace_, Budget(), nullptr, indexes_.get()}; }

  std::function<void()> Field() {
    return [this, query = FlowFieldQuery{Draw<Goals>(1)}] {
      SearchContext context = Context();
      Answer(view_, query, {}, context).value();
    };
  }

  std::function<void()> SharedGoals() {
    return [this, starts = Draw(300), like = PathQuery{.goals = Draw<Goals>(200)}] {
      const Plan plan = Plan::Create("auto", {}, {}).value();
      SearchContext context = Context();
      const auto field = GoalField::Build(view_, plan, like, {}, context);
      for (const Cell start : starts) {
        SearchContext own = Context();
        field->FindPath({start}, own, path_).value().IgnoreError();
      }
    };
  }

  std::vector<double> CostsOf(const MatrixQuery& query) {
    SearchContext context = Context();
    return Answer(view_, query, {}, context).value().costs;
  }
  std::function<void()> Matrix() {
    return [this, query = MatrixQuery{Draw(100), Draw<Goals>(100)}] { CostsOf(query); };
  }
  std::function<void()> Assign() {
    return [costs = CostsOf({Draw(500), Draw<Goals>(500)})] {
      Budget budget;
      AssignCheapest(costs, 500, 500, budget);
    };
  }

  // Each algorithm meets the same zones and trips.
  std::function<void()> AmongDangers(std::string_view algorithm) {
    random_ = SplitMix(++danger_rounds_ % kRounds);
    std::vector<ExtraCost> zones = {{.cost = 20}};
    for (const Cell at : Draw(20)) {
      zones[0].rects.push_back({at.x - kZoneSide / 2, at.y - kZoneSide / 2, kZoneSide, kZoneSide});
    }
    return [this, algorithm, zones, ends = Draw(200)] {
      const MapView view = view_.WithExtraCosts(zones).value();
      const Plan plan = Plan::Create(algorithm, {}, {}).value();
      for (std::size_t i = 0; i < ends.size(); i += 2) {
        SearchContext context = Context();
        FindPath(view, plan, {ends[i], {ends[i + 1]}}, {}, context, path_).IgnoreError();
      }
    };
  }

  MapView view_;
  IndexesPtr indexes_;
  SplitMix random_{1};
  std::vector<Cell> cells_;
  int danger_rounds_ = 0;
  Workspace workspace_;
  SearchResult path_;
};

}  // namespace
}  // namespace wayline::server

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape)
  namespace server = wayline::server;
  if (argc < 2) fmt::print(stderr, "usage: armies_benchmark MAP_FILE...\n");
  for (const char* file : std::span(argv + 1, argc - 1)) {
    const auto imported = wayline::maps::ReadMapFile(file);
    if (!imported.ok()) {
      fmt::print(stderr, "armies_benchmark: {}\n", imported.status().ToString());
      return 1;
    }
    fmt::print("{}\n", file);
    server::Armies(server::MapView::Create(server::SnapshotOf(imported->map), {}).value()).Print();
  }
  return argc < 2 ? 2 : 0;
}
