// The crowds of units.h.
#include <string>
#include <utility>

#include "client/sdk/unit_lists.h"
#include "wayline/units.h"

namespace wayline {
namespace {

using internal::EntryAt;
using internal::FillList;
using internal::FillOptionalList;

void AppendPair(PackedPoints* list, Vector2 pair) {
  list->Add(pair.x);
  list->Add(pair.y);
}

Vector2 PairAt(const PackedPoints& list, std::size_t index) {
  return {EntryAt(list, 2 * index), EntryAt(list, 2 * index + 1)};
}

// All but positions and goals, which differ between grids and meshes.
template <typename Unit>
v1::Query& AddDiscs(v1::Group& group, std::string_view seeker, double seconds,
                    std::span<const Unit> units) {
  v1::Query& query = *group.add_queries();
  query.set_seeker(std::string(seeker));
  v1::CrowdQuery& crowd = *query.mutable_crowd();
  crowd.set_seconds(seconds);
  FillList(crowd.mutable_ids(), units, &Unit::id);
  for (const Unit& unit : units) AppendPair(crowd.mutable_velocities(), unit.velocity);
  FillList(crowd.mutable_radii(), units, &Unit::radius);
  FillList(crowd.mutable_max_speeds(), units, &Unit::max_speed);
  FillOptionalList(crowd.mutable_priorities(), units, &Unit::priority);
  FillOptionalList(crowd.mutable_idle(), units, [](const Unit& unit) { return !unit.goal; });
  return query;
}

template <typename Unit>
std::vector<Unit> UnpackDiscs(const v1::CrowdQuery& crowd, std::size_t count) {
  std::vector<Unit> units(count);
  for (std::size_t i = 0; i < count; ++i) {
    units[i].id = EntryAt(crowd.ids(), i);
    units[i].velocity = PairAt(crowd.velocities(), i);
    units[i].radius = EntryAt(crowd.radii(), i);
    units[i].max_speed = EntryAt(crowd.max_speeds(), i);
    units[i].priority = EntryAt(crowd.priorities(), i);
  }
  return units;
}

}  // namespace

v1::Query& AddCrowd(v1::Group& group, std::string_view seeker, double seconds,
                    std::span<const CrowdUnit> units) {
  v1::Query& query = AddDiscs(group, seeker, seconds, units);
  v1::CrowdQuery& crowd = *query.mutable_crowd();
  for (const CrowdUnit& unit : units) {
    AppendPair(crowd.mutable_xy(), unit.position);
    AppendPair(crowd.mutable_goals_xy(), unit.goal.value_or(Vector2()));
  }
  FillOptionalList(crowd.mutable_floors(), units, &CrowdUnit::floor);
  FillOptionalList(crowd.mutable_goals_floors(), units, &CrowdUnit::goal_floor);
  return query;
}

v1::Query& AddMeshCrowd(v1::Group& group, std::string_view seeker, double seconds,
                        std::span<const MeshCrowdUnit> units) {
  v1::Query& query = AddDiscs(group, seeker, seconds, units);
  for (const MeshCrowdUnit& unit : units) {
    const Vector3 goal = unit.goal.value_or(Vector3());
    AppendPoints(query.mutable_crowd()->mutable_xyz(), {&unit.position, 1});
    AppendPoints(query.mutable_crowd()->mutable_goals_xyz(), {&goal, 1});
  }
  return query;
}

std::vector<Vector2> VelocitiesOf(const v1::CrowdAnswer& crowd) {
  std::vector<Vector2> velocities(crowd.velocities_size() / 2);
  for (std::size_t i = 0; i < velocities.size(); ++i) velocities[i] = PairAt(crowd.velocities(), i);
  return velocities;
}

void MoveUnits(std::span<CrowdUnit> units, const v1::CrowdAnswer& crowd, double seconds) {
  for (std::size_t i = 0; i < units.size(); ++i) {
    CrowdUnit& unit = units[i];
    unit.velocity = PairAt(crowd.velocities(), i);
    unit.position.x += seconds * unit.velocity.x;
    unit.position.y += seconds * unit.velocity.y;
  }
  for (const v1::CrowdLink& link : crowd.links()) {
    if (link.unit() >= units.size()) continue;
    units[link.unit()].position = ToVector(link.exit());
    units[link.unit()].floor = link.exit_floor();
  }
}

void MoveUnits(std::span<MeshCrowdUnit> units, const v1::CrowdAnswer& crowd, double seconds) {
  for (std::size_t i = 0; i < units.size(); ++i) {
    MeshCrowdUnit& unit = units[i];
    unit.velocity = PairAt(crowd.velocities(), i);
    unit.position.x += seconds * unit.velocity.x;
    unit.position.z += seconds * unit.velocity.y;
    if (std::cmp_less(i, crowd.heights_size())) unit.position.y = EntryAt(crowd.heights(), i);
  }
  for (const v1::CrowdLink& link : crowd.links()) {
    if (link.unit() < units.size()) units[link.unit()].position = ToVector(link.mesh_exit());
  }
}

std::vector<CrowdUnit> UnitsOf(const v1::CrowdQuery& crowd) {
  std::vector<CrowdUnit> units = UnpackDiscs<CrowdUnit>(crowd, crowd.xy_size() / 2);
  for (std::size_t i = 0; i < units.size(); ++i) {
    units[i].position = PairAt(crowd.xy(), i);
    units[i].floor = EntryAt(crowd.floors(), i);
    if (std::cmp_greater_equal(i, crowd.goals_xy_size() / 2) || EntryAt(crowd.idle(), i)) continue;
    units[i].goal = PairAt(crowd.goals_xy(), i);
    units[i].goal_floor = EntryAt(crowd.goals_floors(), i);
  }
  return units;
}

std::vector<MeshCrowdUnit> MeshUnitsOf(const v1::CrowdQuery& crowd) {
  const std::vector<Vector3> positions = UnpackPoints(crowd.xyz());
  const std::vector<Vector3> goals = UnpackPoints(crowd.goals_xyz());
  std::vector<MeshCrowdUnit> units = UnpackDiscs<MeshCrowdUnit>(crowd, positions.size());
  for (std::size_t i = 0; i < units.size(); ++i) {
    units[i].position = positions[i];
    if (i < goals.size() && !EntryAt(crowd.idle(), i)) units[i].goal = goals[i];
  }
  return units;
}

}  // namespace wayline
