#include "server/runtime/placing.h"

#include <fmt/core.h>

#include <span>
#include <variant>

#include "server/spaces/places.h"

namespace wayline::server {
namespace {

// Visits each kind of question, so that a new kind does not compile until it is listed here.
struct Placer {
  void Move(Cell& cell) const { cell = OnSheet(floors, cell); }
  void Move(std::span<Cell> cells) const {
    for (Cell& cell : cells) Move(cell);
  }
  void Move(GridUnit& unit) const {
    Move(unit.cell);
    if (unit.goal) Move(*unit.goal);
  }
  void MoveAll(auto&... parts) const { (Move(parts), ...); }

  void operator()(PathQuery& query) const { MoveAll(query.start, query.goals); }
  void operator()(SightQuery& query) const { MoveAll(query.from, query.to); }
  void operator()(ReachableQuery& query) const { MoveAll(query.start, query.goal); }
  void operator()(AreaQuery& query) const { Move(query.start); }
  void operator()(RandomCellQuery& query) const { Move(query.start); }
  void operator()(FleeQuery& query) const { MoveAll(query.start, query.threats); }
  void operator()(ValidateQuery& query) const { Move(query.path); }
  void operator()(InterceptQuery& query) const { MoveAll(query.start, query.route); }
  void operator()(MatrixQuery& query) const { MoveAll(query.starts, query.goals); }
  void operator()(FlowFieldQuery& query) const { Move(query.goals); }
  void operator()(Why<PathQuery>& query) const { (*this)(query.path); }
  template <typename Question>
  void operator()(WithKinds<Question>& query) const {
    for (GridUnit& unit : query.question.units) Move(unit);
  }
  void operator()(CrowdTick& /*query*/) const {}
  void operator()(MeshQuestion& /*query*/) const {}
  void operator()(SteerQuery& /*query*/) const {}
  void operator()(absl::Status& /*unread*/) const {}

  const Floors& floors;
};

}  // namespace

absl::Status CheckFeatures(const Features& features, const MapSnapshot& map) {
  if (map.mesh) return features.Check(map.name, Topology::kMesh, 1);
  return features.Check(map.name, map.content->topology(), map.content->floors().count());
}

absl::Status CheckPlaces(const NamedPlaces& named, const MapView& view) {
  if (named.top_floor > 0) {
    if (absl::Status status = view.floors().CheckFloor(named.top_floor); !status.ok())
      return status;
  }
  if (named.any_far_off && (view.lattice().hex() || view.floors().count() > 1)) {
    return absl::InvalidArgumentError(fmt::format(
        "on a map of floors or hexes, coordinates must be within {} of 0", kFarthestCoordinate));
  }
  return absl::OkStatus();
}

Cell OnSheet(const Floors& floors, Cell as_read) {
  return CellOf(floors, IsLoose(as_read) ? FromLoose(as_read) : Place{as_read});
}

Query OnSheet(const Floors& floors, Query query) {
  const Placer placer = {floors};
  placer.Move(query.avoid);
  std::visit(placer, query.question);
  return query;
}

}  // namespace wayline::server
