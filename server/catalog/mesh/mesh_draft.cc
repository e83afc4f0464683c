#include "server/catalog/mesh/mesh_draft.h"

#include <fmt/core.h>

#include <utility>

#include "server/spaces/mesh/cutting/footprint.h"

namespace wayline::server {
namespace {

// Fitting an obstacle to so many polygons, or so many links, takes about as long as reading the
// largest checkpoint.
constexpr double kFitsPerCheckpoint = 1 << 17;

}  // namespace

MeshDraft::MeshDraft(const MeshContent& before, IfMissing if_missing)
    : before_(before),
      if_missing_(if_missing),
      obstacles_(before.obstacles()),
      links_(before.links()) {
  before.obstacles().ForEach([&](const MeshObstacles::ItemPtr& obstacle) {
    covered_ += obstacle->footprint->bites.size();
  });
}

absl::Status MeshDraft::Apply(std::span<const Change> changes) {
  for (const Change& change : changes) {
    absl::Status status =
        std::visit([this](const auto& each) { return this->ApplyOne(each); }, change);
    if (!status.ok()) return status;
    ++applied_;
    replay_work_ += 1 / kFitsPerCheckpoint;
  }
  return absl::OkStatus();
}

absl::Status MeshDraft::ApplyOne(const Paint&) {
  return absl::InvalidArgumentError(
      "the map is a mesh, which has no cells to paint; place a box or a cylinder");
}

absl::Status MeshDraft::ApplyOne(const Obstacle& obstacle) {
  return absl::InvalidArgumentError(fmt::format(
      "the obstacle '{}' is made of cells, but the map is a mesh; give it a box or a cylinder",
      obstacle.name));
}

absl::Status MeshDraft::ApplyOne(const PlacedLink& link) {
  return absl::InvalidArgumentError(fmt::format(
      "the link '{}' joins cells, but the map is a mesh; give its ends as x,y,z", link.name));
}

absl::Status MeshDraft::ApplyOne(const MeshObstacle& obstacle) {
  absl::StatusOr<CuttingObstacle> fitted = before_.Fit(obstacle);
  if (!fitted.ok()) return fitted.status();
  const std::size_t polygons = fitted->footprint->bites.size();
  Cover(obstacle.name, polygons);
  replay_work_ += static_cast<double>(polygons) / kFitsPerCheckpoint;
  if (covered_ > kMaxCoveredPolygons) {
    return absl::InvalidArgumentError(fmt::format(
        "with '{}', the map's obstacles would cover {} polygons in all, and the limit is {}",
        obstacle.name, covered_, kMaxCoveredPolygons));
  }
  obstacles_.Put(*std::move(fitted));
  return absl::OkStatus();
}

absl::Status MeshDraft::ApplyOne(const RemoveObstacle& removal) {
  if (!obstacles_.Remove(removal.name)) return NoteMissing("obstacle", removal.name);
  Cover(removal.name, 0);
  return absl::OkStatus();
}

absl::Status MeshDraft::ApplyOne(const MeshLink& link) {
  absl::StatusOr<AnchoredLink> fitted = before_.Fit(link);
  if (!fitted.ok()) return fitted.status();
  links_.Put(*std::move(fitted));
  return absl::OkStatus();
}

absl::Status MeshDraft::ApplyOne(const RemoveLink& removal) {
  return links_.Remove(removal.name) ? absl::OkStatus() : NoteMissing("link", removal.name);
}

void MeshDraft::Cover(const std::string& name, std::size_t polygons) {
  const MeshObstacles::ItemPtr old = before_.obstacles().Find(name);
  std::size_t& noted =
      covered_by_name_.try_emplace(name, old ? old->footprint->bites.size() : 0).first->second;
  covered_ = covered_ - std::exchange(noted, polygons) + polygons;
}

absl::Status MeshDraft::NoteMissing(std::string_view what, std::string_view name) {
  if (if_missing_ == IfMissing::kRefuse) return Missing(what, name);
  ignored_.push_back(applied_);
  return absl::OkStatus();
}

absl::StatusOr<MeshPtr> MeshDraft::Finish() && {
  return before_.With(std::move(obstacles_).Finish(), std::move(links_).Finish());
}

}  // namespace wayline::server
