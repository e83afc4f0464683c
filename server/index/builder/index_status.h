#pragma once

#include "server/index/index_builder.h"
#include "server/index/indexes.h"

namespace wayline::server {

// `building` tells whether more work on these tiers is running or waiting.
IndexStatus DescribeTiers(const Indexes& indexes, bool building);

}  // namespace wayline::server
