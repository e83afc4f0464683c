// Controls that more than one panel has.
#pragma once

#include <string>

#include "viewer/model/editor.h"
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

// Why a result is not a found path, with what the server has said of it.
void WhyNoPath(const v1::Result& result, const Explainer& explainer);
// The same of the selected contender.
void WhyNoPath(const QueryModel& query);
// Reminds the user that they are not looking at the live map, if they are not.
void ScratchNote(const Editor& editor);

}  // namespace wayline::viewer
