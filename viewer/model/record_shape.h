#pragma once

#include <vector>

#include "viewer/model/path_shape.h"
#include "viewer/model/units/unit.h"
#include "wayline/v1/watch.pb.h"

namespace wayline::viewer {

// kMoving for an answer, kPartWay for a partial path, and kFailed for no way or an error.
Unit::State OutcomeOf(const v1::Result& result);

// A watched query of any kind as it lies on its map, be that a grid or a mesh.
struct RecordShape {
  static RecordShape Of(const v1::QueryRecord& record, const v1::Layout& layout);

  std::vector<Unit> units;
  std::vector<PathShape> lines;  // Its path, its line of sight or its plan's routes.
  bool many = false;             // It is a squad, a plan or a crowd.
};

}  // namespace wayline::viewer
