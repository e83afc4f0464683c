#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <string>
#include <string_view>
#include <vector>

#include "server/rpc/convert.h"
#include "server/runtime/engine.h"
#include "server/spaces/places.h"
#include "wayline/v1/queries.pb.h"

namespace wayline::server {

// Far past any map, and small enough to be squared and added without overflow.
inline constexpr double kMaxMagnitude = 1e15;

// Converts the parts of one query or group, and remembers the first fault.
class FieldReader {
 public:
  explicit FieldReader(const Engine::Options& limits) : limits_(limits) {}

  const Engine::Options& limits() const { return limits_; }
  const absl::Status& fault() const { return fault_; }
  void Note(const absl::Status& status) { fault_.Update(status); }
  void Refuse(const std::string& message) { Note(absl::InvalidArgumentError(message)); }

  template <typename T>
  T Take(absl::StatusOr<T> value) {
    Note(value.status());
    return std::move(value).value_or(T());
  }

  double Amount(double value, std::string_view field, double most = kMaxMagnitude) {
    if (!(value >= 0 && value <= most)) {
      Refuse(fmt::format("{} is {}, but must be 0 to {:g}", field, value, most));
    }
    return value;
  }

  Vector2 Vector(const v1::Vector2& vector) {
    if (!(std::abs(vector.x()) <= kMaxMagnitude && std::abs(vector.y()) <= kMaxMagnitude)) {
      Refuse(fmt::format("the coordinates {}, {} are not within {:g} of 0", vector.x(), vector.y(),
                         kMaxMagnitude));
    }
    return {vector.x(), vector.y()};
  }

  Disc ReadDisc(const v1::Disc& disc) {
    return {Vector(disc.position()), Vector(disc.velocity_cells_per_second()),
            Amount(disc.radius_cells(), "a radius")};
  }

  // What the places read so far need of the map.
  const NamedPlaces& places() const { return places_; }

  int Floor(int floor) {
    if (floor < 0 || floor >= kMaxFloors) {
      Refuse(fmt::format("there is no floor {}: floors count from 0, and a map has at most {}",
                         floor, kMaxFloors));
      return 0;
    }
    places_.top_floor = std::max(places_.top_floor, floor);
    return floor;
  }

  Cell Position(Place place) {
    const auto [least, most] = std::minmax(place.cell.x, place.cell.y);
    const bool far_off = least < -kFarthestCoordinate || most > kFarthestCoordinate;
    places_.any_far_off |= far_off;
    return place.floor == 0 || Floor(place.floor) == 0 || far_off ? place.cell : ToLoose(place);
  }
  Cell Position(const v1::Cell& cell) { return Position(PlaceFromProto(cell)); }

  // `field` names the list of pairs in errors.
  std::vector<Place> Places(const PackedCells& xy, const PackedCells& floors,
                            std::string_view field) {
    const std::vector<Cell> cells = Take(FromPacked(xy, field));
    if (!floors.empty() && floors.size() != std::ssize(cells)) {
      Refuse(fmt::format("{} has {} pairs, but there are {} floors for them", field, xy.size() / 2,
                         floors.size()));
      return {};
    }
    std::vector<Place> places(cells.size());
    for (int i = 0; i < std::ssize(cells); ++i)
      places[i] = {cells[i], floors.empty() ? 0 : floors[i]};
    return places;
  }
  std::vector<Cell> Positions(const PackedCells& xy, const PackedCells& floors,
                              std::string_view field) {
    std::vector<Cell> cells;
    cells.reserve(xy.size() / 2);
    for (const Place place : Places(xy, floors, field)) cells.push_back(Position(place));
    return cells;
  }

  bool FewEnough(std::size_t count, std::string_view what) {
    if (count <= limits_.max_goals) return true;
    Refuse(fmt::format("the query has {} {}, but the limit is {} (--max-goals)", count, what,
                       limits_.max_goals));
    return false;
  }

  template <typename List>
  List Targets(const google::protobuf::RepeatedPtrField<v1::Cell>& cells, std::string_view what) {
    List list;
    if (cells.empty()) Refuse(fmt::format("the query has no {}", what));
    if (!FewEnough(cells.size(), what)) return list;
    for (const v1::Cell& cell : cells) list.push_back(Position(cell));
    return list;
  }

  template <typename List>
  List FewPositions(const PackedCells& xy, const PackedCells& floors, std::string_view what) {
    if (!FewEnough(xy.size() / 2, what)) return {};
    const std::vector<Cell> cells = Positions(xy, floors, fmt::format("{}_xy", what));
    return List(cells.begin(), cells.end());
  }

  static std::vector<NamedLink> Links(const google::protobuf::RepeatedPtrField<v1::LinkUse>& uses) {
    std::vector<NamedLink> links;
    for (const v1::LinkUse& use : uses) links.push_back({use.name(), use.index()});
    return links;
  }

  // For a matrix on either kind of map.
  template <typename Matrix>
  void CheckMatrix(const Matrix& matrix, std::size_t goals) {
    constexpr std::size_t kMaxEntries = 1 << 20;
    if (matrix.starts.empty()) Refuse("the matrix has no starts");
    if (goals == 0) Refuse("the matrix has no goals");
    if (matrix.starts.size() * goals > kMaxEntries) {
      Refuse(fmt::format("a matrix of {} by {} is past the limit of {} entries",
                         matrix.starts.size(), goals, kMaxEntries));
    }
    if (matrix.omit_costs && !matrix.assign)
      Refuse("omit_costs without assign leaves nothing to send");
  }

  std::vector<Cell> Avoided(const PackedCells& xy, const PackedCells& floors) {
    if (const std::size_t count = xy.size() / 2; count > limits_.max_avoided_cells) {
      Refuse(fmt::format("the query avoids {} cells, but the limit is {} (--max-avoided-cells)",
                         count, limits_.max_avoided_cells));
      return {};
    }
    return Positions(xy, floors, "avoid_xy");
  }

 private:
  const Engine::Options& limits_;
  absl::Status fault_;
  NamedPlaces places_;
};

}  // namespace wayline::server
