#include "client/cli/meshes/mesh_listings.h"

#include <fmt/core.h>

#include "client/cli/maps/map_text.h"
#include "client/common/points.h"
#include "client/common/table.h"
#include "client/common/text.h"
#include "maps/formats/status_macros.h"

namespace wayline::cli {
namespace {

const char* ShapeName(const v1::MeshObstacle& obstacle) {
  return obstacle.has_box() ? "box" : "cylinder";
}

// As --box and --cylinder take it.
std::string ShapePlace(const v1::MeshObstacle& obstacle) {
  if (obstacle.has_box()) {
    return PointText(obstacle.box().min()) + ':' + PointText(obstacle.box().max());
  }
  const v1::Cylinder& cylinder = obstacle.cylinder();
  return fmt::format("{}:{},{}", PointText(cylinder.base()), LengthText(cylinder.radius()),
                     LengthText(cylinder.height()));
}

Json MeshObstacleJson(const v1::MeshObstacle& obstacle) {
  Json row = Json::Object().Set("name", obstacle.name()).Set("shape", ShapeName(obstacle));
  if (obstacle.has_box()) {
    row.Set("min", PointJson(obstacle.box().min())).Set("max", PointJson(obstacle.box().max()));
  } else {
    row.Set("base", PointJson(obstacle.cylinder().base()))
        .Set("radius", obstacle.cylinder().radius())
        .Set("height", obstacle.cylinder().height());
  }
  return row;
}

Json MeshLinkJson(const v1::MeshLink& link) {
  return Json::Object()
      .Set("name", link.name())
      .Set("from", PointJson(link.from()))
      .Set("to", PointJson(link.to()))
      .Set("cost", link.cost())
      .Set("two_way", link.two_way())
      .Set("kind", link.kind());
}

}  // namespace

absl::Status ListMeshObstacles(const Client& client, const std::string& map, bool json) {
  MAPS_ASSIGN_OR_RETURN(const auto obstacles, client.ListMeshObstacles(map));
  Table table({{"", "Obstacle"}, {"", "Shape"}, {"", "Place"}});
  for (const v1::MeshObstacle& obstacle : obstacles) {
    if (json) PrintJson(MeshObstacleJson(obstacle));
    table.AddRow({obstacle.name(), std::string(ShapeName(obstacle)), ShapePlace(obstacle)});
  }
  if (!json) obstacles.empty() ? PrintNote("no obstacles") : Print(table.Text());
  return absl::OkStatus();
}

absl::Status ListMeshLinks(const Client& client, const std::string& map, bool json) {
  MAPS_ASSIGN_OR_RETURN(const auto links, client.ListMeshLinks(map));
  Table table(
      {{"", "Link"}, {"", "From"}, {"", "To"}, {"", "Two-way"}, {"", "Cost", 2}, {"", "Kind"}});
  for (const v1::MeshLink& link : links) {
    if (json) PrintJson(MeshLinkJson(link));
    table.AddRow({link.name(), PointText(link.from()), PointText(link.to()), link.two_way(),
                  link.cost(), link.kind()});
  }
  if (!json) links.empty() ? PrintNote("no links") : Print(table.Text());
  return absl::OkStatus();
}

Json MeshUpdateJson(const v1::WatchMapResponse& update) {
  return Json::Object()
      .Set("uid", update.uid())
      .Set("version", update.version())
      .Set("snapshot", update.has_snapshot())
      .Set("placed_obstacles", Json::ArrayOf(update.placed_mesh_obstacles(), MeshObstacleJson))
      .Set("removed_obstacles", Json::ArrayOf(update.removed_mesh_obstacles()))
      .Set("placed_links", Json::ArrayOf(update.placed_mesh_links(), MeshLinkJson))
      .Set("removed_links", Json::ArrayOf(update.removed_links()));
}

std::string DescribeMeshChanges(const v1::WatchMapResponse& update) {
  if (update.has_snapshot()) {
    return fmt::format(" the whole map, {}, with {} and {}",
                       DescribeSize(update.snapshot().layout()),
                       Count(update.placed_mesh_obstacles_size(), "obstacle"),
                       Count(update.placed_mesh_links_size(), "link"));
  }
  std::string changes;
  for (const std::string& name : update.removed_mesh_obstacles()) changes += " -obstacle " + name;
  for (const v1::MeshObstacle& obstacle : update.placed_mesh_obstacles()) {
    changes +=
        fmt::format(" +{} {}={}", ShapeName(obstacle), obstacle.name(), ShapePlace(obstacle));
  }
  for (const std::string& name : update.removed_links()) changes += " -link " + name;
  for (const v1::MeshLink& link : update.placed_mesh_links()) {
    changes +=
        fmt::format(" +link {}={}:{}", link.name(), PointText(link.from()), PointText(link.to()));
  }
  return changes.empty() ? " nothing changed" : Printable(changes);
}

}  // namespace wayline::cli
