// Controls that more than one panel has.
#pragma once

#include <string>

#include "viewer/model/query_model.h"

namespace wayline::viewer {

// Play, step and scrub, also by Space and the arrow keys.
void TraceControls(TracePlayer& trace);

// From 0, which is shown as `at_zero`, to `most`.
void CostSlider(const char* id, double& cost, double most, const char* at_zero);

// A list of the server's algorithms, under an entry `any` for the empty name if that is given,
// and over an entry `extra`.
// Returns whether the user picked one.
bool AlgorithmCombo(const char* id, const Connection& connection, std::string& algorithm,
                    const char* any = nullptr, const char* extra = nullptr);

// Cost, nodes and time for each contender. Rows can be selected and removed.
void ComparisonTable(QueryModel& query);

}  // namespace wayline::viewer
