#pragma once

#include "client/common/flags.h"
#include "wayline/options.h"

namespace wayline::cli {

// Adds --server, --token, --route, the TLS flags and the timeouts, which every client program
// takes. Start `options` from ClientOptions::FromEnvironment().
void AddConnectionFlags(Command& command, ClientOptions* options);

}  // namespace wayline::cli
