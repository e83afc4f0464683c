#include "client/studies/arcade/charts.h"

#include <fmt/core.h>

namespace wayline::studies {

absl::StatusOr<statechart::ChartPtr> LoadArcadeChart(const std::string& name_or_path) {
  std::string names;
  for (const auto [name, scxml] : ShippedCharts()) {
    if (name == name_or_path) {
      return statechart::LoadChart(scxml, name_or_path + ".scxml", ArcadeVocabulary());
    }
    names += fmt::format("{}{}", names.empty() ? "" : ", ", name);
  }
  absl::StatusOr<statechart::ChartPtr> chart =
      statechart::LoadChartFile(name_or_path, ArcadeVocabulary());
  if (!absl::IsNotFound(chart.status())) return chart;
  return absl::NotFoundError(fmt::format("{}; name an SCXML file, or one of {}",
                                         std::string{chart.status().message()}, names));
}

}  // namespace wayline::studies
