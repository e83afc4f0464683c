#pragma once

#include "server/search/algorithm.h"

namespace wayline::server {

// Starts to load what `auto` will read for `query`, which need not be valid. A lookup spends most
// of its time waiting for memory, so call this for the next query of a batch before answering one.
void PrefetchQuery(const MapView& view, const Indexes& indexes, const PathQuery& query);

}  // namespace wayline::server
