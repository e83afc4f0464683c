// The flags that say how a map file is read.
#pragma once

#include <functional>

#include "client/common/flags.h"
#include "maps/formats/read.h"

namespace wayline::cli {

void AddReadFlags(Command& command, maps::ReadOptions& read);
void AddTopologyFlag(Command& command, const char* help,
                     const std::function<void(maps::Topology)>& set);

}  // namespace wayline::cli
