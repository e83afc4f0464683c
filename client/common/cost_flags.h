// The flags that raise what a step costs.
#pragma once

#include "client/common/flags.h"
#include "wayline/v1/paths.pb.h"

namespace wayline::cli {

// --extra-cost, --wall-cost, --wall-distance and --pay-dearest.
void AddCostFlags(Command& command, v1::Group* group);
// --turn-cost and --max-cost.
void AddPathCostFlags(Command& command, v1::PathOptions* options);
// --see-through.
void AddSeeThroughFlag(Command& command, v1::Profile* profile);

}  // namespace wayline::cli
