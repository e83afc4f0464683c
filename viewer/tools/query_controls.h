// The parts of the Query panel that fill in the form.
#pragma once

#include "viewer/model/map_copy.h"
#include "viewer/model/query_form.h"

namespace wayline::viewer {

void EndpointControls(QueryForm& form, int floors);
// One for each parameter that the server lists for the algorithm.
void ParameterControls(const v1::Algorithm& algorithm, Contender& contender);
void ProfileControls(QueryForm& form, const MapCopy& map);
// Notes the options that `algorithm` cannot honour. It may be null.
void OptionControls(QueryForm& form, const v1::Algorithm* algorithm);

// The rest need a server past release 1.
void InterceptControls(QueryForm& form);
void AddedCostControls(QueryForm& form, const v1::Layout& layout);
void SeekerControls(QueryForm& form);

}  // namespace wayline::viewer
