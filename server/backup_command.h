#pragma once

#include "server/settings.h"

namespace wayline::server {

// `--backup` and `--restore`. Each says what it did and returns the exit status.
int RunBackup(const Settings& settings);
int RunRestore(const Settings& settings);

}  // namespace wayline::server
