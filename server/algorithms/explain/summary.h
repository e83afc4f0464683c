#pragma once

#include <string>

#include "server/algorithms/explain/explain.h"

namespace wayline::server {

// The rest of the answer, in words.
std::string SummaryOf(const ExplainAnswer& answer);

}  // namespace wayline::server
