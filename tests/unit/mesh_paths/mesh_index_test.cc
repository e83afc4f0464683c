#include <gtest/gtest.h>

#include <atomic>
#include <chrono>
#include <memory>
#include <utility>

#include "server/index/index_builder.h"
#include "tests/unit/mesh_paths/random_level.h"

namespace wayline::server {
namespace {

using State = IndexStatus::State;

SnapshotPtr MuddyLevel() { return RandomLevel({.mud_share = 0.2}, 1).drawing().Snapshot(); }

SnapshotPtr WithCrate(const SnapshotPtr& snapshot) {
  MeshObstacles::Editor obstacles;
  obstacles.Put(snapshot->mesh->Fit(MeshObstacle{"crate", Box3{{2, -1, 2}, {6, 1, 6}}}).value());
  MapSnapshot next = *snapshot;
  ++next.version;
  next.mesh = snapshot->mesh->With(std::move(obstacles).Finish(), {}).value();
  return std::make_shared<const MapSnapshot>(std::move(next));
}

bool HasLabels(IndexBuilder& builder, const SnapshotPtr& snapshot, const Profile& profile = {},
               std::size_t queries = 1) {
  const IndexesPtr indexes = builder.Use(MeshView::Create(snapshot, profile).value(), queries);
  return indexes && indexes->Best() != nullptr;
}

TEST(MeshIndex, IsBuiltWhenAMeshIsPutAndAgainAfterAnEdit) {
  IndexBuilder builder({.settle_time = {}});
  const SnapshotPtr first = MuddyLevel();
  builder.Prepare(first);
  EXPECT_NE(builder.StatusOf(first).state, State::kNone);
  builder.WaitUntilIdle();
  const IndexStatus status = builder.StatusOf(first);
  EXPECT_EQ(status.state, State::kReady);
  EXPECT_EQ(status.tier, "mesh-labels");
  EXPECT_GT(status.bytes, 0U);

  const SnapshotPtr edited = WithCrate(first);
  EXPECT_FALSE(HasLabels(builder, edited));
  builder.NoteEdit(edited);
  builder.WaitUntilIdle();
  EXPECT_TRUE(HasLabels(builder, edited));
}

TEST(MeshIndex, ServesOtherCostsButNotOtherWallsUntilThoseAreBusy) {
  IndexBuilder builder({.busy_queries = 10});
  const SnapshotPtr map = MuddyLevel();
  builder.Prepare(map);
  builder.WaitUntilIdle();
  EXPECT_TRUE(HasLabels(builder, map, {.costs = {{kMud, 1}}}));
  const Profile dry = {.costs = {{kMud, std::nullopt}}};
  EXPECT_FALSE(HasLabels(builder, map, dry));
  builder.WaitUntilIdle();
  EXPECT_FALSE(HasLabels(builder, map, dry, 10));
  builder.WaitUntilIdle();
  EXPECT_TRUE(HasLabels(builder, map, dry));
}

TEST(MeshIndex, SaysWhenItIsOverBudget) {
  IndexBuilder builder({.max_bytes_per_map = 1000});
  const SnapshotPtr map = MuddyLevel();
  builder.Prepare(map);
  builder.WaitUntilIdle();
  EXPECT_EQ(builder.StatusOf(map).state, State::kOverBudget);
  EXPECT_FALSE(HasLabels(builder, map));
}

TEST(MeshIndex, IsCancelledWhenItsMapGoes) {
  IndexBuilder builder({.settle_time = std::chrono::hours(1)});
  const SnapshotPtr map = WithCrate(MuddyLevel());
  builder.NoteEdit(map);
  EXPECT_EQ(builder.StatusOf(map).state, State::kBuilding);
  builder.Forget(map->name);
  builder.WaitUntilIdle();
  EXPECT_EQ(builder.StatusOf(map).state, State::kNone);

  const std::atomic<bool> cancelled = true;
  BuildBudget budget(std::size_t{64} << 20, std::chrono::hours(1), &cancelled);
  EXPECT_EQ(MeshAccelerators()[0].build_for_mesh(MeshView::Create(map, {}).value(), budget),
            nullptr);
}

}  // namespace
}  // namespace wayline::server
