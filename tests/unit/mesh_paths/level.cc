#include "tests/unit/mesh_paths/level.h"

#include <gtest/gtest.h>

#include <chrono>
#include <memory>
#include <utility>

namespace wayline::server {

Drawing& Drawing::Polygon(const std::vector<Point3>& corners, std::uint32_t terrain) {
  for (const Point3& corner : corners) {
    source.corners.push_back(source.vertices.size());
    source.vertices.push_back(corner);
  }
  source.corner_counts.push_back(corners.size());
  source.terrains.push_back(terrain);
  return *this;
}

Drawing& Drawing::Floor(double x, double z, double to_x, double to_z, std::uint32_t terrain,
                        double y) {
  return Polygon({{x, y, z}, {to_x, y, z}, {to_x, y, to_z}, {x, y, to_z}}, terrain);
}

SnapshotPtr Drawing::Snapshot() const {
  const MeshPtr bare = MeshContent::Create(source).value();
  MeshObstacles::Editor cutting;
  for (const MeshObstacle& obstacle : obstacles) cutting.Put(bare->Fit(obstacle).value());
  MeshLinks::Editor anchored;
  for (const MeshLink& link : links) anchored.Put(bare->Fit(link).value());
  return std::make_shared<const MapSnapshot>(MapSnapshot{
      .name = "level",
      .uid = 1,
      .version = 1,
      .mesh = bare->With(std::move(cutting).Finish(), std::move(anchored).Finish()).value()});
}

Level::Level(const SnapshotPtr& snapshot, Method method, const Profile& profile)
    : view_(MeshView::Create(snapshot, profile).value()) {
  if (method != Method::kLabels) return;
  BuildBudget budget(std::size_t{64} << 20, std::chrono::hours(1));
  indexes_.BuildForMesh(0, view_, budget);
  EXPECT_NE(indexes_.Best(), nullptr);
}

MeshPath Level::Find(const MeshPathQuery& query, const MeshPathOptions& options,
                     std::uint64_t max_expansions) {
  SearchContext context = Context(Budget(max_expansions));
  MeshPath path;
  EXPECT_EQ(FindMeshPath(view_, options, query, context, path), absl::OkStatus());
  EXPECT_EQ(path.points.empty(), path.outcome == Outcome::kNone);
  if (path.points.empty()) return path;
  MeshValidateQuery again;
  for (const MeshSpot& spot : path.points) again.path.push_back(spot.point);
  for (const MeshLinkUse& use : path.links) again.links.push_back({use.link->name, use.index});
  const MeshValidateAnswer answer = Validate(again);
  if (answer.blocker) {
    ADD_FAILURE() << "the path is stopped at " << DescribePoint(*answer.blocker) << ", between "
                  << DescribePoint(again.path[answer.leg_index]) << " and "
                  << DescribePoint(again.path[answer.leg_index + 1]);
  } else {
    EXPECT_NEAR(answer.cost, path.cost, 1e-4);
  }
  return path;
}

MeshValidateAnswer Level::Validate(const MeshValidateQuery& query) {
  SearchContext context = Context();
  return ValidateMeshPath(view_, query, context).value();
}

MatrixAnswer Level::Costs(const MeshMatrixQuery& query) {
  SearchContext context = Context();
  return FindMeshCosts(view_, {}, query, context).value();
}

}  // namespace wayline::server
