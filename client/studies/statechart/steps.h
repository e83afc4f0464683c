#pragma once

#include <vector>

#include "client/studies/statechart/chart.h"
#include "client/studies/statechart/expression.h"
#include "client/studies/statechart/source.h"

namespace wayline::studies::statechart {

// Reads the executable content inside `parent`, which may carry only the given attributes.
std::vector<Step> ReadSteps(const Scope& scope, pugi::xml_node parent, Source::Names attributes);

}  // namespace wayline::studies::statechart
