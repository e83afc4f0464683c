#include <fmt/core.h>

#include "client/studies/tour/tour_study.h"

namespace wayline::studies {
namespace {

Table TourTable(const TourResult& result) {
  Table table({{"algorithm", "Algorithm"},
               {"heuristic", ""},
               {"params", "Parameters"},
               {"runs", "Runs"},
               {"moves_mean", "Moves", 3},
               {"moves_sd", "Deviation", 3},
               {"moves_min", "Least", 0},
               {"moves_max", "Most", 0},
               {"expanded_mean", "Expanded", 0},
               {"compute_us_mean", "Search µs", 1},
               {"coins", ""},
               {"unreachable_coins", ""},
               {"error", ""}});
  for (const auto& [variant, failure, moves, compute_us, expanded] : result.rows) {
    const auto heuristic = variant.params.find("heuristic");
    table.AddRow({variant.algorithm, heuristic == variant.params.end() ? "" : heuristic->second,
                  variant.Params(), moves.count(), moves.mean(), moves.deviation(), moves.min(),
                  moves.max(), expanded.mean(), compute_us.mean(), std::ssize(result.coins.inside),
                  std::ssize(result.coins.outside), std::string{failure.message()}});
  }
  return table;
}

Figure TourFigure(const TourResult& result) {
  BarChart moves = {"Length of a tour", {"moves, ± one deviation"}, {}, {{}}};
  BarChart effort = {"Search effort", {"cells expanded in a tour", /*log=*/true}, {}, {{}}};
  for (const TourRow& row : result.rows) {
    std::string name = row.variant.algorithm;
    for (const auto& [key, value] : row.variant.params) name += ", " + value;
    moves.categories.push_back(name);
    effort.categories.push_back(name);
    const double mean = row.moves.mean();
    const double deviation = row.moves.deviation();
    moves.series[0].bars.push_back({mean, {mean - deviation, mean + deviation}});
    effort.series[0].bars.push_back({row.expanded.mean()});
  }
  return {fmt::format("Coin tour of {}: {} coins, {} starts", result.board->name(),
                      result.coins.inside.size(), result.runs),
          {moves, effort}};
}

}  // namespace

Report ReportTour(const TourResult& result) {
  const auto& [coins, unreachable] = result.coins;
  std::string notes;
  if (!unreachable.empty()) {
    notes += fmt::format("Unreachable from the other coins, and left out: {}.\n",
                         ListCells(unreachable));
  }
  if (result.runs < std::ssize(coins)) {
    notes += fmt::format("The seed drew {} of the {} starts; --runs sets how many.\n", result.runs,
                         coins.size());
  }
  return {TourTable(result), TourFigure(result), notes, FailureOfRows(result.rows)};
}

}  // namespace wayline::studies
