// The parts of the Query panel that fill in the form.
#pragma once

#include "viewer/model/query_form.h"

namespace wayline::viewer {

void EndpointControls(QueryForm& form);
// One for each parameter that the server lists for the algorithm.
void ParameterControls(const v1::Algorithm& algorithm, Contender& contender);
void ProfileControls(QueryForm& form, const v1::Layout& layout);
// Notes the options that `algorithm` cannot honour. It may be null.
void OptionControls(QueryForm& form, const v1::Algorithm* algorithm);

}  // namespace wayline::viewer
