#include "server/rpc/mesh_writer.h"

#include "server/rpc/convert.h"

namespace wayline::server {

void ToProto(const MeshPath& path, v1::PathAnswer& out) {
  out.Clear();
  out.set_outcome(static_cast<v1::Outcome>(path.outcome));
  out.set_reason(static_cast<v1::Reason>(path.reason));
  for (const MeshSpot& spot : path.points) AppendPoint(spot.point, *out.mutable_xyz());
  for (const MeshLinkUse& use : path.links) {
    v1::LinkUse& link = *out.add_links();
    link.set_name(use.link->name);
    link.set_index(use.index);
  }
  out.set_cost(path.cost);
  out.set_goal_index(path.goal_index);
  out.mutable_algorithm()->assign(path.algorithm);
  out.set_optimal(path.optimal);
  out.set_expanded(path.expanded);
  out.set_any_angle(true);
}

void ToProto(const MeshPointAnswer& answer, v1::MeshPointAnswer& out) {
  if (!answer.point) return out.set_reason(v1::REASON_START_BLOCKED);
  ToProto(*answer.point, *out.mutable_point());
  out.set_terrain(answer.terrain);
}

void ToProto(const MeshRaycastAnswer& answer, v1::MeshRaycastAnswer& out) {
  if (!answer.ray) return out.set_reason(v1::REASON_START_BLOCKED);
  out.set_clear(answer.ray->clear);
  ToProto(answer.ray->end.point, *out.mutable_point());
  out.set_fraction(answer.ray->fraction);
  if (!answer.ray->clear) ToProto(AtHeight(answer.ray->normal, 0), *out.mutable_normal());
}

void ToProto(const MeshValidateAnswer& answer, v1::MeshValidateAnswer& out) {
  out.set_valid(!answer.blocker);
  out.set_cost(answer.cost);
  out.set_leg_index(answer.leg_index);
  if (answer.blocker) ToProto(*answer.blocker, *out.mutable_blocker());
}

}  // namespace wayline::server
