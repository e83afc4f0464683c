// The places in a watched request, which is a group of one query, of any kind.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "viewer/model/point.h"
#include "wayline/cells.h"

namespace wayline::viewer {

const v1::Query& QueryOf(const v1::Group& request);
// Of a request's `size_cells`, which may be 0 or absurd.
inline int UnitSize(std::uint32_t size_cells) {
  return std::clamp<std::uint32_t>(size_cells, 1, 8192);
}
inline bool MovesUnits(const v1::Query& query) {
  return query.has_squad() || query.has_plan() || query.has_crowd();
}
std::vector<Cell> StartsOf(const v1::Group& request);
// The query's own, or those that its group shares.
std::vector<Cell> GoalsOf(const v1::Group& request);
// The same on a mesh.
std::vector<Point> MeshStartsOf(const v1::Group& request);
std::vector<Point> MeshGoalsOf(const v1::Group& request);

}  // namespace wayline::viewer
