#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>
#include <memory>
#include <utility>
#include <vector>

#include "server/search/split_mix.h"
#include "server/spaces/mesh/mesh_view.h"
#include "tests/unit/crowds/expectations.h"

namespace wayline::server {
namespace {

// A rectangle of ground, whose height changes along x.
struct FlatSlab {
  double HeightAt(double x) const {
    return left_height + (right_height - left_height) * (x - left) / (right - left);
  }

  double left;
  double right;
  double near;
  double far;
  double left_height = 0;
  double right_height = 0;
};

class Building {
 public:
  explicit Building(std::vector<FlatSlab> slabs) : slabs_(std::move(slabs)) {
    MeshSource source = {.legend = {{"."}}};
    for (const FlatSlab& slab : slabs_) {
      for (const auto& [x, z] : {std::pair(slab.left, slab.near),
                                 {slab.right, slab.near},
                                 {slab.right, slab.far},
                                 {slab.left, slab.far}}) {
        source.corners.push_back(source.vertices.size());
        source.vertices.push_back({x, slab.HeightAt(x), z});
      }
      source.corner_counts.push_back(4);
      source.terrains.push_back(0);
    }
    Publish(MeshContent::Create(std::move(source)).value());
  }

  void Put(const MeshObstacle& obstacle) {
    MeshObstacles::Editor editor(mesh_->obstacles());
    editor.Put(mesh_->Fit(obstacle).value());
    Publish(mesh_->With(std::move(editor).Finish(), mesh_->links()).value());
  }
  void Put(const MeshLink& link) {
    MeshLinks::Editor editor(mesh_->links());
    editor.Put(mesh_->Fit(link).value());
    Publish(mesh_->With(mesh_->obstacles(), std::move(editor).Finish()).value());
  }

  // A unit that is on no slab, at that slab's height, counts as deep in a wall.
  CrowdGame Game() const {
    const auto ask = [this](const CrowdQuery& query, SearchContext& context) {
      return MoveCrowd(*view_, query, context);
    };
    const auto depth = [this](const CrowdUnit& unit) {
      const Vector2 at = unit.position.at;
      const auto holds = [&](const FlatSlab& slab) {
        return at.x >= slab.left && at.x <= slab.right && at.y >= slab.near && at.y <= slab.far &&
               std::abs(slab.HeightAt(at.x) - unit.position.level) < 1e-3;
      };
      return std::ranges::any_of(slabs_, holds) ? 0.0 : 1.0;
    };
    return {ask, depth, /*storey=*/1.5};
  }

 private:
  void Publish(MeshPtr mesh) {
    mesh_ = std::move(mesh);
    const auto snapshot = std::make_shared<const MapSnapshot>(
        MapSnapshot{.name = "level", .uid = 1, .version = ++version_, .mesh = mesh_});
    view_ = MeshView::Create(snapshot, {.takes_links = true}).value();
  }

  std::vector<FlatSlab> slabs_;
  MeshPtr mesh_;
  std::uint64_t version_ = 0;
  std::optional<MeshView> view_;
};

// One room above another. A ramp leads out of the lower, turns on a landing, and comes back.
std::vector<FlatSlab> TwoStoreys() {
  return {{0, 8, 0, 8},
          {8, 14, 0, 2, 0, 2},
          {14, 16, 0, 8, 2, 2},
          {8, 14, 6, 8, 4, 2},
          {0, 8, 0, 8, 4, 4}};
}

TEST(MeshCrowd, DiscsOnDifferentStoreysDoNotMeet) {
  const Building level(TwoStoreys());
  CrowdGame game = level.Game();
  game.Add({{1, 4}, 0}, Spot{{7, 4}, 0});
  game.Add({{7, 4}, 4}, Spot{{1, 4}, 4});
  for (int tick = 0; tick < 19; ++tick) {
    EXPECT_NEAR(game.Tick().moves[0].velocity.x, 3, 1e-9);
    EXPECT_NEAR(game.answer.moves[1].velocity.x, -3, 1e-9);
  }
}

TEST(MeshCrowd, TwoGroupsChangeStoreysByOneRamp) {
  const Building level(TwoStoreys());
  for (int seed = 0; seed < 3; ++seed) {
    SplitMix random(seed);
    CrowdGame game = level.Game();
    for (int i = 0; i < 12; ++i) {
      const auto [file, lane] = std::div(i / 2, 3);
      const Vector2 at = {1 + 2.5 * file + random.Fraction(), 1 + 2.5 * lane + random.Fraction()};
      const double height = i % 2 == 0 ? 0 : 4;
      game.Add({at, height}, Spot{at, 4 - height}, 0.3 + 0.3 * random.Fraction());
    }
    EXPECT_LT(game.RunUntilAllArrive(30), 30) << seed;
    ExpectAllAtTheirGoals(game);
    for (const CrowdUnit& unit : game.query.units) {
      EXPECT_NEAR(unit.position.level, unit.goal->level, 1e-6);
    }
  }
}

TEST(MeshCrowd, TwoSwapThroughAGapNarrowerThanTheyAre) {
  const Building level({{0, 5, 0, 5}, {5, 7, 2.4, 2.6}, {7, 12, 0, 5}});
  CrowdGame game = level.Game();
  game.Add({{1, 0}}, Spot{{11, 1}});
  game.Add({{11, 1}}, Spot{{1, 0}});
  EXPECT_LT(game.RunUntilAllArrive(12), 12);
  ExpectAllAtTheirGoals(game);
}

TEST(MeshCrowd, ABoxIsWalkedRoundAsSoonAsItIsPlaced) {
  Building level({{0, 12, 0, 8}});
  CrowdGame game = level.Game();
  game.Add({{1, 2}}, Spot{{11, 2}});
  game.Tick();
  level.Put(MeshObstacle{.name = "crate", .shape = Box3{{5, -1, -1}, {7, 1, 6}}});
  const auto arrived = [&] {
    const Vector2 at = game.query.units[0].position.at;
    EXPECT_FALSE(at.x > 5 && at.x < 7 && at.y < 6);
    return game.DistanceToGoal(0) < 0.01;
  };
  EXPECT_LT(game.RunUntil(arrived, 6), 6);
}

TEST(MeshCrowd, ALinkJoinsTwoIslands) {
  Building level({{0, 5, 0, 5}, {10, 15, 0, 5, 3, 3}});
  CrowdGame game = level.Game();
  game.Add({{1, 1}}, Spot{{14, 1}, 3});
  game.Add({{1, 3}}, Spot{{14, 3}, 3});
  EXPECT_EQ(game.Tick().moves[0].fault, DiscFault::kUnreachable);
  level.Put(MeshLink{.name = "leap", .from = {4.5, 0, 2}, .to = {10.5, 3, 2}});
  EXPECT_LT(game.RunUntilAllArrive(8), 8);
  EXPECT_THAT(game.links_taken, testing::ElementsAre("leap", "leap"));
  ExpectAllAtTheirGoals(game);
}

TEST(MeshCrowd, AUnitBesideTheMeshIsLedBackAndOneFarOffIsLeftOut) {
  const Building level({{0, 8, 0, 8}});
  CrowdGame game = level.Game();
  game.Add({{-1, 4}}, Spot{{9, 4}});
  game.Add({{-5, 4}}, Spot{{4, 4}});
  game.Add({{1, 1}}, Spot{{40, 4}});
  EXPECT_EQ(game.Tick().moves[0].fault, DiscFault::kStartBlocked);
  EXPECT_EQ(game.answer.moves[1].fault, DiscFault::kOutOfBounds);
  EXPECT_EQ(game.answer.moves[2].fault, DiscFault::kGoalOutOfBounds);
  EXPECT_LT(game.RunUntilAllArrive(5), 5);
  EXPECT_NEAR(game.DistanceToGoal(0), 1, 0.02);
}

}  // namespace
}  // namespace wayline::server
