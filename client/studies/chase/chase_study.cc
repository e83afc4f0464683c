#include "client/studies/chase/chase_study.h"

#include <fmt/core.h>

#include <algorithm>
#include <span>
#include <utility>

#include "absl/strings/str_split.h"

namespace wayline::studies {
namespace {

// Every chase plans on the first tick, and they share one batch.
constexpr std::size_t kMaxChases = 16'384;
constexpr std::size_t kMaxSweptVariants = 1'024;
constexpr std::size_t kPlottedRuns = 4;
constexpr std::size_t kPlottedVariants = 6;

struct ChaseTotals {
  explicit ChaseTotals(std::span<const Chase> chases) {
    for (const Chase& chase : chases) {
      caught += chase.caught ? 1 : 0;
      first_us.Add(chase.first_us);
      if (chase.replan_us.count() > 0) {
        replan_us.Add(chase.replan_us.mean());
        replan_expanded.Add(chase.replan_expanded.mean());
      }
      walked.Add(chase.walked);
      seconds.Add(chase.seconds);
    }
  }

  int caught = 0;
  Summary first_us;
  Summary replan_us;  // These two are of each run's mean.
  Summary replan_expanded;
  Summary walked;
  Summary seconds;
};

std::span<const Chase> ChasesOf(const ChaseSimulation& simulation, std::size_t variant) {
  const std::size_t runs = simulation.courses().size();
  return std::span(simulation.chases()).subspan(variant * runs, runs);
}

Table ChaseTable(const std::vector<Variant>& variants, const std::vector<ChaseTotals>& totals) {
  const bool any_params =
      std::ranges::any_of(variants, [](const Variant& variant) { return !variant.params.empty(); });
  std::vector<Table::Column> columns = {{"algorithm", "Algorithm"},
                                        {"params", any_params ? "Parameters" : ""},
                                        {"runs", "Runs"},
                                        {"caught", "Caught"}};
  for (const Table::Column& measure : {Table::Column{"first_us", "First plan us", 0},
                                       {"replan_us", "Replan us", 1},
                                       {"walked", "Cells walked", 0},
                                       {"seconds", "Game s", 1}}) {
    columns.push_back({measure.key + "_mean", measure.heading, measure.decimals});
    columns.push_back({measure.key + "_min", "min", measure.decimals});
    columns.push_back({measure.key + "_max", "max", measure.decimals});
  }
  columns.push_back({"replan_expanded_mean", "Replan steps", 0});
  Table table(std::move(columns));
  for (std::size_t i = 0; i < variants.size(); ++i) {
    const ChaseTotals& total = totals[i];
    std::vector<Table::Value> row = {variants[i].algorithm, variants[i].Params(),
                                     total.walked.count(), total.caught};
    for (const Summary& measure : {total.first_us, total.replan_us, total.walked, total.seconds}) {
      row.insert(row.end(), {measure.mean(), measure.min(), measure.max()});
    }
    row.emplace_back(total.replan_expanded.mean());
    table.AddRow(std::move(row));
  }
  return table;
}

GridPlot PlotRun(const ChaseSimulation& simulation, std::size_t run) {
  GridPlot plot = simulation.board().Plot(fmt::format("Run {}", run + 1));
  std::size_t target_steps = 0;
  for (std::size_t i = 0; i < std::min(simulation.variants().size(), kPlottedVariants); ++i) {
    const Chase& chase = ChasesOf(simulation, i)[run];
    plot.routes.push_back(RouteThrough(simulation.variants()[i].Label(), chase.route));
    target_steps = std::max(target_steps, chase.target_steps);
  }
  const std::span patrol(simulation.courses()[run].patrol);
  plot.routes.push_back(
      RouteThrough("target", patrol.first(std::min(patrol.size(), target_steps + 1))));
  return plot;
}

Figure ChaseFigure(const ChaseSimulation& simulation, const std::vector<ChaseTotals>& totals) {
  Figure figure{.title = "Chasing a moving target on " + simulation.board().name()};
  BarChart replan{.title = "Mean replan", .axis = {"Microseconds", true}, .series = {{}}};
  BarChart walked{.title = "Mean distance walked", .axis = {"Cells"}, .series = {{}}};
  for (std::size_t i = 0; i < totals.size(); ++i) {
    replan.categories.push_back(simulation.variants()[i].Label());
    replan.series[0].bars.push_back({totals[i].replan_us.mean()});
    walked.series[0].bars.push_back({totals[i].walked.mean(), totals[i].walked.MeanInterval()});
  }
  walked.categories = replan.categories;
  figure.panels = {std::move(replan), std::move(walked)};
  for (std::size_t run = 0; run < std::min(simulation.courses().size(), kPlottedRuns); ++run) {
    figure.panels.emplace_back(PlotRun(simulation, run));
  }
  return figure;
}

std::string ChaseConclusion(const std::vector<Variant>& variants,
                            const std::vector<ChaseTotals>& totals) {
  std::string text;
  for (std::size_t i = 1; i < totals.size(); ++i) {
    const double speedup = totals[0].replan_us.mean() / totals[i].replan_us.mean();
    if (!(speedup > 0) || totals[0].walked.mean() == 0) continue;
    text += fmt::format(
        "{}{} walks {:.2f}x as far as {}, takes {:.2f}x the time, and replans {:.1f}x {}.",
        text.empty() ? "" : "\n", variants[i].Label(),
        totals[i].walked.mean() / totals[0].walked.mean(), variants[0].Label(),
        totals[i].seconds.mean() / totals[0].seconds.mean(), std::max(speedup, 1 / speedup),
        speedup >= 1 ? "faster" : "slower");
  }
  return text;
}

// Has a colony hunt on other courses than the study's, a pack at a time.
absl::Status TeachColony(const Client& client, const BoardPtr& board, const ChaseStudy& study,
                         const Variant& variant, const std::string& colony) {
  constexpr int kPack = 20;
  CourseOptions options = study.courses;
  for (int left = study.colony_hunts.value_or(0); left > 0; left -= kPack) {
    options.runs = std::min(left, kPack);
    ++options.seed;
    absl::StatusOr<std::vector<Course>> courses = PlanCourses(client, *board, options);
    if (!courses.ok()) return courses.status();
    ChaseSimulation pack(client, board, {variant}, *std::move(courses), study.rules, options.seed);
    pack.SetColony(0, colony);
    while (!pack.done()) {
      if (absl::Status status = pack.Step(); !status.ok()) return status;
    }
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status ApplySweep(std::string_view sweep, std::vector<Variant>& variants) {
  const std::size_t colon = sweep.find(':');
  const std::size_t equals = sweep.find('=', colon);
  if (equals == std::string_view::npos) {
    return absl::InvalidArgumentError(fmt::format(
        "the sweep {:?} is not ALGORITHM:KEY=VALUE,VALUE, such as aco:ants=3,5,8", sweep));
  }
  const std::string_view algorithm = sweep.substr(0, colon);
  const std::string key(sweep.substr(colon + 1, equals - colon - 1));
  const std::vector<std::string> values =
      absl::StrSplit(std::string(sweep.substr(equals + 1)), ',');
  if (std::ranges::find(variants, algorithm, &Variant::algorithm) == variants.end()) {
    return absl::InvalidArgumentError(fmt::format(
        "the sweep {:?} names an algorithm that is not in the study; add it with --algorithm",
        sweep));
  }
  std::vector<Variant> swept;
  for (const Variant& variant : variants) {
    if (variant.algorithm != algorithm) {
      swept.push_back(variant);
      continue;
    }
    if (variant.params.contains(key)) {
      return absl::InvalidArgumentError(fmt::format("{:?} of {} is set twice", key, algorithm));
    }
    for (const std::string& value : values) swept.emplace_back(variant).params[key] = value;
    if (swept.size() > kMaxSweptVariants) {
      return absl::InvalidArgumentError(
          fmt::format("the sweeps make more than {} combinations", kMaxSweptVariants));
    }
  }
  variants = std::move(swept);
  return absl::OkStatus();
}

absl::StatusOr<Report> RunChaseStudy(const Client& client, const ChaseStudy& study,
                                     const ProgressCallback& progress) {
  if (study.variants.size() * study.courses.runs > kMaxChases) {
    return absl::InvalidArgumentError(
        fmt::format("{} runs of {} algorithms are more than {} chases; ask for fewer",
                    study.courses.runs, study.variants.size(), kMaxChases));
  }
  if (study.colony_hunts && std::ranges::count(study.variants, "aco", &Variant::algorithm) == 0) {
    return absl::InvalidArgumentError("a colony needs a row of aco; add one with --algorithm");
  }
  const absl::StatusOr<BoardPtr> board = ReadBoard(client, study.map);
  if (!board.ok()) return board.status();
  absl::StatusOr<std::vector<Course>> courses = PlanCourses(client, **board, study.courses);
  if (!courses.ok()) return courses.status();

  ChaseSimulation simulation(client, *board, study.variants, *std::move(courses), study.rules,
                             study.courses.seed);
  SeekerNames colonies(client, study.map, "colony");
  for (std::size_t i = 0; study.colony_hunts && i < study.variants.size(); ++i) {
    if (study.variants[i].algorithm != "aco") continue;
    const std::string colony = colonies.Next();
    simulation.SetColony(i, colony);
    if (absl::Status status = TeachColony(client, *board, study, study.variants[i], colony);
        !status.ok())
      return status;
  }
  while (!simulation.done()) {
    if (absl::Status status = simulation.Step(); !status.ok()) return status;
    progress(1 - static_cast<double>(simulation.running()) / simulation.chases().size());
  }
  std::vector<ChaseTotals> totals;
  totals.reserve(study.variants.size());
  for (std::size_t i = 0; i < study.variants.size(); ++i) {
    totals.emplace_back(ChasesOf(simulation, i));
  }
  return Report{ChaseTable(study.variants, totals), ChaseFigure(simulation, totals),
                ChaseConclusion(study.variants, totals)};
}

}  // namespace wayline::studies
