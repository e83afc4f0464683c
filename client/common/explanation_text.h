#pragma once

#include <string>

#include "wayline/v1/queries.pb.h"

namespace wayline::cli {

// Why a path was not found, in sentences. `explanation` answers the same question on the same
// version of the map. It may know of a way that the search was not allowed to find.
std::string WhyNotFound(const v1::PathAnswer& path, const v1::ExplainAnswer& explanation);

}  // namespace wayline::cli
