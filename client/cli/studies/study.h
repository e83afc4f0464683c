// `wayline study`, and what its commands share.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "client/cli/commands.h"
#include "client/studies/common/variant.h"
#include "client/studies/report/output.h"
#include "client/studies/report/progress.h"

namespace wayline::cli {

using StudyAction =
    std::function<absl::StatusOr<studies::Report>(const Client&, const studies::ProgressCallback&)>;

// Adds --seed and --out. The command then connects, runs `action` under a progress line that
// begins with `label`, prints its report and writes the files.
void OnRunStudy(Command& command, const Context& context, std::string label, std::uint64_t* seed,
                StudyAction action);

// Adds a repeatable --algorithm, whose values replace the defaults in `variants`.
void AddVariantsFlag(Command& command, std::vector<studies::Variant>* variants,
                     std::string defaults);

void AddTourStudy(Command& study, const Context& context);
void AddCompareStudy(Command& study, const Context& context);
void AddChaseStudy(Command& study, const Context& context);
void AddSteerStudy(Command& study, const Context& context);
void AddArcadeStudy(Command& study, const Context& context);
void AddChartCommand(Command& study, const Context& context);

}  // namespace wayline::cli
