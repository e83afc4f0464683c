#pragma once

#include <span>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "client/studies/statechart/load.h"

namespace wayline::studies {

struct ShippedChart {
  std::string_view name;
  std::string_view scxml;
};

// "ghost", "ambusher" and "pacman": the files of arcade/charts, built into the program.
std::span<const ShippedChart> ShippedCharts();

// The conditions, actions, delays and events that the arcade's charts may use.
const statechart::Vocabulary& ArcadeVocabulary();

// Loads a shipped chart by its name, or else the file at that path.
absl::StatusOr<statechart::ChartPtr> LoadArcadeChart(const std::string& name_or_path);

}  // namespace wayline::studies
