#pragma once

#include "client/studies/report/output.h"
#include "client/studies/report/progress.h"
#include "client/studies/steer/steer_simulation.h"

namespace wayline::studies {

absl::StatusOr<Report> RunSteerStudy(const Client& client, const SteerOptions& options,
                                     const ProgressCallback& progress);

}  // namespace wayline::studies
