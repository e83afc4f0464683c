// The changes of `map edit` that only a mesh takes.
#pragma once

#include "client/common/flags.h"
#include "wayline/v1/maps.pb.h"

namespace wayline::cli {

// --box and --cylinder.
void AddShapeFlags(Command& command, v1::EditMapRequest& edit);

}  // namespace wayline::cli
