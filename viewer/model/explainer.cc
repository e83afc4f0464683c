#include "viewer/model/explainer.h"

#include <cstddef>
#include <utility>

#include "viewer/model/request_cells.h"

namespace wayline::viewer {
namespace {

bool FoundNoWay(const v1::Result& result) {
  if (result.has_reachable()) return !result.reachable().reachable();
  const v1::Reason reason = result.path().reason();
  return reason == v1::REASON_UNREACHABLE || reason == v1::REASON_START_BLOCKED ||
         reason == v1::REASON_GOAL_BLOCKED;
}

void Shade(const v1::CellMask& mask, CellImage& image) {
  const Rect rect = ToRect(mask.rect());
  const std::string& bits = mask.bits();
  if (IsEmpty(rect)) return;
  for (std::size_t byte = 0; byte < bits.size(); ++byte) {
    for (int bit = 0; bits[byte] != 0 && bit < 8; ++bit) {
      if ((bits[byte] >> bit & 1) == 0) continue;
      const int index = static_cast<int>(8 * byte) + bit;
      image.Set({rect.x + index % rect.width, rect.y + index / rect.width, rect.floor},
                kRegionColor);
    }
  }
}

std::shared_ptr<const MeshScene> MeshRegion(const v1::ExplainAnswer& answer) {
  Mesh mesh;
  for (const std::vector<Vector3>& corners : MeshRegionOf(answer)) {
    Mesh::Polygon& polygon = mesh.polygons.emplace_back();
    for (const Vector3 corner : corners) {
      polygon.corners.push_back(mesh.vertices.size());
      mesh.vertices.push_back(corner);
    }
  }
  return mesh.polygons.empty() ? nullptr : std::make_shared<const MeshScene>(mesh);
}

}  // namespace

std::optional<v1::Group> ExplainRequest(const v1::Group& request, const v1::Result& result) {
  const v1::Query& asked = QueryOf(request);
  if (!FoundNoWay(result)) return std::nullopt;
  v1::Group group = request;
  group.clear_algorithm();
  group.clear_params();
  group.clear_colony();
  group.clear_extra_costs();
  group.clear_options();
  if (const auto radius = request.options().snap_radius_cells(); radius > 0) {
    group.mutable_options()->set_snap_radius_cells(radius);
  }
  group.clear_queries();
  if (asked.has_path() || asked.has_mesh_path()) {
    AddExplainOf(group, asked).clear_seeker();
  } else if (asked.has_reachable()) {
    v1::Query& query = AddExplain(group, StartsOf(request).front(), GoalsOf(request));
    *query.mutable_avoid_xy() = asked.avoid_xy();
    *query.mutable_avoid_floors() = asked.avoid_floors();
  } else if (asked.has_mesh_reachable()) {
    const Vector3 goal = ToVector(asked.mesh_reachable().goal());
    AddMeshExplain(group, ToVector(asked.mesh_reachable().start()), {&goal, 1});
  } else {
    return std::nullopt;
  }
  return group;
}

Explanation Explanation::From(v1::ExplainAnswer answer) {
  std::map<int, Rect> boxes;
  for (const v1::CellMask& mask : answer.region()) {
    const Rect rect = ToRect(mask.rect());
    Rect& box = boxes.try_emplace(rect.floor, rect).first->second;
    box = BoundingBox(box, rect);
  }
  Explanation explanation;
  for (const auto& [floor, box] : boxes) explanation.region.emplace(floor, box);
  for (const v1::CellMask& mask : answer.region()) {
    Shade(mask, explanation.region.at(mask.rect().floor()));
  }
  explanation.mesh_region = MeshRegion(answer);
  answer.clear_region();
  answer.clear_region_xyz();
  answer.clear_region_corner_counts();
  explanation.answer = std::move(answer);
  return explanation;
}

void Explainer::Explain(const v1::Group& request, const v1::Result& result) {
  next_ = connection_.past_release_1() ? ExplainRequest(request, result) : std::nullopt;
  if (!next_) Forget();
}

void Explainer::Forget() {
  next_.reset();
  job_ = {};
  explanation_.reset();
  status_ = absl::OkStatus();
}

void Explainer::Update() {
  if (auto explanation = job_.Take()) {
    status_ = explanation->status();
    explanation_.reset();
    if (status_.ok()) explanation_ = **std::move(explanation);
  }
  if (!next_ || job_.running() || !connection_.connected()) return;
  job_.Start(connection_.background(),
             [client = connection_.client(), group = *next_]() -> absl::StatusOr<Explanation> {
               v1::Result result = client.Answer(group).front();
               if (result.has_error()) return StatusOf(result);
               return Explanation::From(std::move(*result.mutable_explain()));
             });
  next_.reset();
}

}  // namespace wayline::viewer
