#include <fmt/core.h>

#include <algorithm>

#include "client/studies/compare/compare_study.h"

namespace wayline::studies {
namespace {

// What speed-ups are measured against: the first row that has a result.
const CompareRow& Baseline(const CompareResult& result) {
  const auto row = std::ranges::find_if(result.rows, &CompareRow::searches);
  return row == result.rows.end() ? result.rows.front() : *row;
}

Table CompareTable(const CompareResult& result, const CompareRow* best) {
  Table table({{"algorithm", "Algorithm"},
               {"params", "Parameters"},
               {"compute_us_mean", "Search µs", 1},
               {"speedup", "Speed-up", 2},
               {"expanded_mean", "Expanded", 0},
               {"cost_ratio_mean", "Cost / optimum", 3},
               {"cost_ratio_max", "Worst", 3},
               {"found", "Found"},
               {"searches", "Of"},
               {"trips", ""},
               {"recommended", ""},
               {"error", ""}});
  for (const CompareRow& row : result.rows) {
    table.AddRow({row.variant.algorithm, row.variant.Params(), row.compute_us.mean(),
                  Baseline(result).compute_us.mean() / row.compute_us.mean(), row.expanded.mean(),
                  row.cost_ratio.mean(), row.cost_ratio.max(), row.cost_ratio.count(), row.searches,
                  row.compute_us.count(), &row == best, std::string{row.failure.message()}});
  }
  return table;
}

// Overlaid routes hide each other, so only the dearest and the cheapest are drawn.
GridPlot RoutePlot(const CompareResult& result) {
  GridPlot plot = result.board->Plot("First trip, by the most and least direct algorithms");
  std::vector<const CompareRow*> rows;
  for (const CompareRow& row : result.rows) {
    if (!row.first_route.empty()) rows.push_back(&row);
  }
  std::ranges::stable_sort(rows, {}, [](const CompareRow* row) { return row->cost_ratio.mean(); });
  if (rows.size() > 2) rows.erase(rows.begin() + 1, rows.end() - 1);
  for (const CompareRow* row : rows) {
    plot.routes.push_back(RouteThrough(row->variant.Label(), row->first_route));
  }
  return plot;
}

Figure CompareFigure(const CompareResult& result) {
  const auto chart = [&result](std::string title, Axis axis, Summary CompareRow::*measure) {
    BarChart bars = {std::move(title), std::move(axis), {}, {{}}};
    for (const CompareRow& row : result.rows) {
      bars.categories.push_back(row.variant.Label());
      bars.series[0].bars.push_back({(row.*measure).mean()});
    }
    return bars;
  };
  return {fmt::format("Algorithms on {}", result.board->name()),
          {chart("Time", {"µs a search", /*log=*/true}, &CompareRow::compute_us),
           chart("Effort", {"nodes expanded", /*log=*/true}, &CompareRow::expanded),
           chart("Detour", {"cost over the optimum"}, &CompareRow::cost_ratio), RoutePlot(result)}};
}

std::string CompareConclusion(const CompareResult& result, const CompareRow* best, double detour) {
  const auto [start, goal] = result.trips.front();
  std::string text = result.trips.size() == 1 ? fmt::format("One trip, from {},{} to {},{}.",
                                                            start.x, start.y, goal.x, goal.y)
                                              : fmt::format("{} trips.", result.trips.size());
  text += fmt::format(" Speed-up is over {}.\n", Baseline(result).variant.Label());
  if (result.out_of_time) text += "Time ran out before the rest; --seconds allows more.\n";
  if (best == nullptr) {
    return text + fmt::format("No algorithm here always arrives within a detour of {:g}%.\n",
                              100 * detour);
  }
  return text + fmt::format(
                    "Recommended: {}, the fastest within a detour of {:g}%. Its paths cost "
                    "{:.3f} times the optimum on average, and {:.3f} at worst.\n",
                    best->variant.Label(), 100 * detour, best->cost_ratio.mean(),
                    best->cost_ratio.max());
}

}  // namespace

Report ReportCompare(const CompareResult& result, double detour) {
  const CompareRow* best = RecommendAlgorithm(result.rows, detour);
  return {CompareTable(result, best), CompareFigure(result),
          CompareConclusion(result, best, detour), FailureOfRows(result.rows)};
}

}  // namespace wayline::studies
