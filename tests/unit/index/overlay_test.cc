// The overlay and the labels on its borders, asked directly, against a plain Dijkstra.

#include "server/index/overlay/overlay.h"

#include <gmock/gmock.h>

#include <chrono>
#include <cmath>
#include <limits>
#include <map>
#include <queue>
#include <random>
#include <string>
#include <vector>

#include "server/index/indexes.h"
#include "server/search/open_cells.h"
#include "server/search/vectors/choice.h"
#include "tests/support/oracle.h"
#include "tests/support/path_matchers.h"

namespace wayline::server {
namespace {

constexpr double kNoWay = std::numeric_limits<double>::infinity();
const std::vector<double> kSmallMultiples = {1, 0.5, 3, 6};
const std::vector<double> kAwkwardCosts = {1, 0.37, 1.3, 9999.5};

struct WorldShape {
  std::string name;
  Topology topology = Topology::kSquareGrid;
  Floors floors = {50, 37};
  std::vector<double> costs = kSmallMultiples;
  Profile profile = {};
  int links = 0;
};

// Patches of terrain and walls, which keep changing.
class ShiftingWorld {
 public:
  ShiftingWorld(const WorldShape& shape, unsigned seed) : shape_(shape), random_(seed) {
    std::vector<Terrain> terrains = {{"#", 1, true}};
    for (const double cost : shape.costs) {
      terrains.push_back({std::string(1, 'a' + terrains.size()), cost});
    }
    content_ = MapContent::Create(shape.topology, shape.floors, Legend::Create(terrains).value(),
                                  std::vector<TerrainId>(shape.floors.cells(), 1))
                   .value();
    shape_.profile.takes_links = true;
    for (int i = 0; i < shape.floors.cells() / 40; ++i) Paint();
    for (int i = 0; i < shape.links; ++i) MoveLink(i);
  }

  MapView View() const {
    return MapView::Create(std::make_shared<const MapSnapshot>(MapSnapshot{.content = content_}),
                           shape_.profile)
        .value();
  }
  int Below(int count) { return static_cast<int>(random_() % count); }

  // Often on a leaf's border, where nodes are shared.
  Cell AnyCell() {
    const Floors& floors = shape_.floors;
    const int grain = Below(4) == 0 ? 16 : 1;
    return floors.ToSheet(
        {{Below(floors.width()) / grain * grain, Below(floors.height())}, Below(floors.count())});
  }

  void Paint() {
    CellTiles::Editor editor(content_->cells());
    const Cell corner = AnyCell();
    const TerrainId terrain = Below(1 + std::ssize(shape_.costs));
    const int width = 1 + Below(9);
    for (int i = 0, cells = width * (terrain == 0 ? 1 : 4); i < cells; ++i) {
      const Cell cell =
          corner + (width % 2 ? Cell{i % width, i / width} : Cell{i / width, i % width});
      if (shape_.floors.OnAFloor(cell)) editor.Set(cell, terrain);
    }
    content_ = content_->WithCells(std::move(editor).Finish());
  }

  // Some leave from where the last one ends, so that free links form chains and cycles.
  void MoveLink(int number) {
    Links::Editor editor(content_->links());
    const Cell from = Below(3) == 0 ? last_end_ : AnyCell();
    last_end_ = AnyCell();
    editor.Put({.name = std::to_string(number),
                .from = from,
                .to = last_end_,
                .cost = PickFrom(std::array{0.0, 0.0, 0.5, 7.0, 40.0}, random_),
                .two_way = Below(2) == 0});
    content_ = content_->WithLinks(std::move(editor).Finish());
  }

  void Edit() {
    Paint();
    if (shape_.links > 0) MoveLink(Below(shape_.links));
  }

 private:
  WorldShape shape_;
  std::mt19937 random_;
  ContentPtr content_;
  Cell last_end_;
};

std::vector<double> CostsFrom(const Space& space, Cell start) {
  const int width = space.view().width();
  std::vector<double> costs(width * space.view().height(), kNoWay);
  std::priority_queue<std::pair<double, int>> queue;
  const auto reach = [&](Cell cell, double cost) {
    if (cost >= costs[cell.y * width + cell.x]) return;
    costs[cell.y * width + cell.x] = cost;
    queue.emplace(-cost, cell.y * width + cell.x);
  };
  for (reach(start, 0); !queue.empty();) {
    const double so_far = -queue.top().first;
    const Cell cell = {queue.top().second % width, queue.top().second / width};
    queue.pop();
    if (so_far > costs[cell.y * width + cell.x]) continue;
    space.ForEachStep(cell,
                      [&](Cell next, int way) { reach(next, so_far + space.Price(next, way)); });
    space.ForEachHopFrom(cell, [&](const Hop& hop) { reach(hop.to, so_far + hop.cost); });
  }
  return costs;
}

// Infinite if a leg is neither a legal run nor a link.
double CostOfRoute(const Space& space, const std::vector<Cell>& route) {
  double total = 0;
  for (std::size_t i = 1; i < route.size(); ++i) {
    double leg = space.lattice().IsRun(route[i - 1], route[i]) ? 0 : kNoWay;
    for (Cell cell = route[i - 1], next; cell != route[i] && leg < kNoWay; cell = next) {
      next = space.lattice().NextOnRun(cell, route[i]);
      const int way = DirectionOf(next - cell);
      leg += (space.StepsFrom(cell) >> way & 1) != 0 ? space.Price(next, way) : kNoWay;
    }
    space.ForEachHopFrom(route[i - 1], [&](const Hop& hop) {
      if (hop.to == route[i]) leg = std::min(leg, hop.cost);
    });
    total += leg;
  }
  return total;
}

// Asks for trips from one start. Returns how many were answered; `must_answer` allows no others.
int ExpectCheapestRoutes(const Index& index, ShiftingWorld& world, const MapView& view,
                         int avoided_cells, bool must_answer) {
  Cell start;
  do {
    start = world.AnyCell();
  } while (!view.open().Test(start));
  std::vector<Cell> avoided(avoided_cells);
  for (Cell& cell : avoided) cell = world.AnyCell();
  const OpenCells open(view, avoided, start, SharedWorkspace());
  const Space space(view, open.rows());
  const std::vector<double> costs = CostsFrom(space, start);

  int answered = 0;
  for (int trip = 0; trip < 25; ++trip) {
    std::vector<Cell> arrivals;
    double cheapest = kNoWay;
    for (int left = trip % 5 == 0 ? 9 : 1; left > 0; --left) {
      const Cell cell = world.AnyCell();
      if (cell == start || !space.IsOpen(cell)) continue;
      arrivals.push_back(cell);
      cheapest = std::min(cheapest, costs[cell.y * view.width() + cell.x]);
    }
    if (arrivals.empty()) continue;
    const PathOptions options;
    const Problem problem = {.view = view,
                             .rows = open.rows(),
                             .columns = open.columns(),
                             .avoiding = open.avoiding(),
                             .avoided = avoided,
                             .start = start,
                             .goals = arrivals,
                             .options = options};
    SearchContext context = {SharedWorkspace(), Budget()};
    SearchResult result;
    if (!index.FindRoute(problem, arrivals, context, result)) {
      EXPECT_TRUE(!must_answer || cheapest == kNoWay);
      continue;
    }
    ++answered;
    EXPECT_EQ(result.path.front(), start);
    EXPECT_THAT(arrivals, testing::Contains(result.path.back()));
    EXPECT_NEAR(CostOfRoute(space, result.path), cheapest, 1e-8 * cheapest)
        << testing::PrintToString(result.path);
  }
  return answered;
}

BuildBudget AmpleBudget() { return {std::size_t{1} << 30, std::chrono::hours(1)}; }

IndexPtr BuildTier(std::string_view name, const MapView& view, Indexes& indexes) {
  const std::size_t tier = indexes.Named(name) - indexes.tiers.data();
  BuildBudget budget = AmpleBudget();
  indexes.Build(tier, view, budget);
  return indexes.tiers[tier].index;
}

IndexPtr OverlayOf(const MapView& view) {
  Indexes indexes;
  return BuildTier("overlay", view, indexes);
}

class OverlayTest : public testing::TestWithParam<WorldShape> {};

TEST_P(OverlayTest, IsExactAtOnceAfterEachEditAndAfterRepairs) {
  ShiftingWorld world(GetParam(), 1);
  IndexPtr index = OverlayOf(world.View());
  int answered = 0;
  for (int edit = 0; edit < 9; ++edit) {
    const MapView view = world.View();
    BuildBudget budget = AmpleBudget();
    index = edit % 4 == 3 ? index->Repair(view, budget) : index->Update(view);
    ASSERT_NE(index, nullptr);
    ASSERT_TRUE(edit % 4 != 3 || !index->needs_repair());
    answered += ExpectCheapestRoutes(*index, world, view, edit % 2 * 40, /*must_answer=*/true);
    world.Edit();
  }
  EXPECT_GT(answered, 50);
}

TEST_P(OverlayTest, BorderLabelsGiveTheCheapestRoutes) {
  WorldShape shape = GetParam();
  shape.floors = {std::min(shape.floors.width(), 70), shape.floors.height(), shape.floors.count()};
  ShiftingWorld world(shape, 2);
  const MapView view = world.View();
  Indexes indexes;
  BuildTier("overlay", view, indexes);
  const IndexPtr labels = BuildTier("border-labels", view, indexes);
  ASSERT_NE(labels, nullptr);
  int answered = 0;
  for (int start = 0; start < 8; ++start) {
    answered += ExpectCheapestRoutes(*labels, world, view, 0, /*must_answer=*/false);
  }
  EXPECT_GT(answered, 50);
}

INSTANTIATE_TEST_SUITE_P(
    EveryKindOfGrid, OverlayTest,
    testing::Values(
        WorldShape{.name = "OneLeaf", .floors = {17, 33}},
        WorldShape{.name = "TwoLevels", .floors = {200, 70}},
        WorldShape{.name = "ThreeLevels", .floors = {800, 18}, .links = 3},
        WorldShape{.name = "Awkward", .floors = {193, 49}, .costs = kAwkwardCosts},
        WorldShape{.name = "FourWay", .profile = {.diagonal = Diagonal::kNone}},
        WorldShape{.name = "ThroughCorners", .profile = {.diagonal = Diagonal::kAlways}},
        WorldShape{.name = "LargeUnit", .profile = {.diagonal = Diagonal::kOneSide, .size = 2}},
        WorldShape{.name = "Floors", .floors = {200, 20, 3}, .links = 25},
        WorldShape{.name = "ManyLinks", .costs = kAwkwardCosts, .links = 300},
        WorldShape{.name = "HexRows", .topology = Topology::kHexOddR, .floors = {200, 35}},
        WorldShape{.name = "HexColumns",
                   .topology = Topology::kHexEvenQ,
                   .floors = {50, 37, 2},
                   .profile = {.size = 2},
                   .links = 20}),
    [](const auto& info) { return info.param.name; });

TEST(Overlay, GivesTheSameRoutesOnAnyProcessor) {
  for (const std::vector<double>& costs : {kSmallMultiples, kAwkwardCosts}) {
    std::vector<std::vector<Cell>> routes[2];
    for (const bool portable : {false, true}) {
      UsePortableKernels(portable);
      ShiftingWorld world({.floors = {200, 40}, .costs = costs, .links = 4}, 3);
      const MapView view = world.View();
      const IndexPtr index = OverlayOf(view);
      for (int trip = 0; trip < 60; ++trip) {
        const Cell ends[] = {world.AnyCell(), world.AnyCell()};
        if (!view.open().Test(ends[0]) || !view.open().Test(ends[1])) continue;
        const PathOptions options;
        const Problem problem = {.view = view,
                                 .rows = view.open(),
                                 .columns = view.passability().columns(),
                                 .start = ends[0],
                                 .options = options};
        SearchContext context = {SharedWorkspace(), Budget()};
        SearchResult result;
        if (!index->FindRoute(problem, {&ends[1], 1}, context, result)) continue;
        routes[portable ? 1 : 0].push_back(result.path);
      }
    }
    UsePortableKernels(false);
    EXPECT_GT(routes[0].size(), 30);
    EXPECT_EQ(routes[0], routes[1]);
  }
}

TEST(Overlay, TakesWideLanesOnlyWhenSumsNeedThem) {
  const auto is_narrow = [](const IndexPtr& index) {
    return dynamic_cast<const overlay::Overlay<overlay::NarrowCost>*>(index.get()) != nullptr;
  };
  EXPECT_TRUE(is_narrow(OverlayOf(ShiftingWorld({}, 4).View())));
  EXPECT_FALSE(is_narrow(OverlayOf(ShiftingWorld({.costs = kAwkwardCosts}, 4).View())));

  // Each step is a small multiple of the cheapest, but the whole way is not.
  const AsciiMap bog({"r" + std::string(5000, '~')});
  const IndexPtr index = OverlayOf(bog.View());
  ASSERT_NE(index, nullptr);
  EXPECT_FALSE(is_narrow(index));
}

TEST(Overlay, AnEditCostsMemoryOnlyForWhatItChanged) {
  ShiftingWorld world({.floors = {256, 128}}, 5);
  const IndexPtr first = OverlayOf(world.View());
  world.Edit();
  const MapView view = world.View();
  const std::size_t before = MemoryBudget::Used(MemoryUse::kDerived);
  const IndexPtr second = first->Update(view);
  ASSERT_NE(second, nullptr);
  EXPECT_GT(MemoryBudget::Used(MemoryUse::kDerived), before);
  EXPECT_LT(MemoryBudget::Used(MemoryUse::kDerived) - before, first->bytes() / 10);
}

}  // namespace
}  // namespace wayline::server
