#pragma once

#include "server/spaces/lattice.h"
#include "server/world/floors.h"

// A query may name places that are off the map, such as a threat or the far end of a line of sight.
// On the sheet such a place would fall on another floor, so it is held far below the sheet, as a
// loose cell, which no map contains. A query is read before its map is known, and until then it
// holds its places on upper floors that way too.

namespace wayline::server {

inline constexpr int kLoosePitch = 1 << 22;
static_assert(kLoosePitch / 2 > 2 * kFarthestCoordinate + kMaxSheetRows / 2);

// The place must be within kFarthestCoordinate of the origin, on a floor below kMaxFloors.
constexpr Cell ToLoose(Place place) {
  return {place.cell.x, place.cell.y + (place.floor + 1) * kLoosePitch};
}
constexpr bool IsLoose(Cell cell) { return cell.y >= kLoosePitch / 2; }
constexpr Place FromLoose(Cell cell) {
  const int floor = (cell.y - kLoosePitch / 2) / kLoosePitch;
  return {{cell.x, cell.y - (floor + 1) * kLoosePitch}, floor};
}

// Between places and cells, on the map or off it. A map of one floor needs no loose cells.
constexpr Cell CellOf(const Floors& floors, Place place) {
  return floors.count() == 1 || floors.Contains(place) ? floors.ToSheet(place) : ToLoose(place);
}
constexpr Place PlaceOf(const Floors& floors, Cell cell) {
  return floors.count() > 1 && IsLoose(cell) ? FromLoose(cell) : floors.ToPlace(cell);
}

}  // namespace wayline::server
