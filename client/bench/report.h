// A finished benchmark, for people, for scripts and as plots.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "client/bench/measurement.h"
#include "client/bench/ramp.h"
#include "client/common/output.h"
#include "client/studies/report/output.h"

namespace wayline::bench {

struct Findings {
  std::string map;
  // The workload, the batches and the streams, in words.
  std::string setup;
  // Of a ramp: its best step, or its last if none held.
  Measurement run;
  std::optional<Ramp> ramp;
  std::optional<CallMeasurement> edits;
  std::optional<CallMeasurement> fields;
  // The rate to work out the cores for, or 0.
  double cores_for = 0;
  double target_p99_us = 0;
  std::vector<std::string> missed;
};

std::string ProgressText(const Window& window);
std::string ProgressText(const Ramp::Step& step);

std::string FindingsText(const Findings& findings);
cli::Json FindingsJson(const Findings& findings);
studies::Report FindingsReport(const Findings& findings);

}  // namespace wayline::bench
