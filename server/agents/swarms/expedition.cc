#include "server/agents/swarms/expedition.h"

#include <algorithm>
#include <utility>

#include "server/search/tracer.h"

namespace wayline::server {
namespace {

// A goal this near the trail's end is taken for the same target, moved on.
constexpr double kSameTargetCells = 32;
// After so many steps that bring it no nearer, a walker stops going round dear terrain.
constexpr int kDetourSteps = 32;

Cell NearestGoal(const Problem& problem) {
  return *std::ranges::min_element(problem.goals, {}, [&](Cell goal) {
    const bool hopeless = problem.range == 0 &&
                          !(problem.rows.Test(goal) && problem.view.Reaches(problem.start, goal));
    return std::pair(hopeless, SquaredDistance(goal, problem.start));
  });
}

}  // namespace

std::vector<ParamSpec> WithExpeditionParams(std::vector<ParamSpec> params,
                                            std::string_view max_steps_description) {
  params.push_back(
      {"max_steps", max_steps_description, ParamSpec::Type::kInteger, "300000", 1, 10'000'000});
  params.push_back({.name = "straighten",
                    .description = "Pull the path taut along clear lines",
                    .type = ParamSpec::Type::kChoice,
                    .default_value = "on",
                    .choices = {"on", "off"}});
  params.push_back({.name = "keep_trail",
                    .description = "Extend a seeker's last path, rather than set out anew",
                    .type = ParamSpec::Type::kChoice,
                    .default_value = "on",
                    .choices = {"on", "off"}});
  return params;
}

Expedition::Expedition(const Problem& problem, const Params& params, Trail& trail,
                       SearchContext& context, SearchResult& result)
    : problem_(problem),
      trail_(trail),
      budget_(context.budget),
      result_(result),
      scratch_(context.workspace.Get<Scratch>()),
      goals_(problem),
      aim_(NearestGoal(problem)),
      seed_(problem.seed + trail.plans() * 0xd1342543de82ef95),
      max_steps_(static_cast<std::int64_t>(params.Number("max_steps"))),
      straighten_(params.Choice("straighten") == "on") {
  BitGrid& trodden = scratch_.trodden;
  if (trodden.width() < problem.view.width() || trodden.height() < problem.view.height()) {
    trodden = BitGrid(std::max(trodden.width(), problem.view.width()),
                      std::max(trodden.height(), problem.view.height()));
  }
  const bool on_course = trail.Resume(problem, scratch_.walked, scratch_.ahead) &&
                         params.Choice("keep_trail") == "on" && TrimTrail(scratch_.ahead);
  if (!on_course) scratch_.ahead.resize(1);
  result.resumed = on_course && (on_trail() || !scratch_.walked.empty());
  for (const Cell cell : scratch_.ahead) {
    scratch_.footprints.push_back({cell, static_cast<int>(scratch_.footprints.size()) - 1});
    trodden.Set(cell, true);
  }
}

Expedition::~Expedition() { WipeFootprints(0); }

bool Expedition::TrimTrail(std::vector<Cell>& ahead) const {
  const auto arrival = std::ranges::find_if(ahead, [&](Cell cell) { return Arrived(cell); });
  if (arrival != ahead.end()) {
    ahead.erase(arrival + 1, ahead.end());
    return true;
  }
  while (ahead.size() > 1 && DistanceToAim(ahead[ahead.size() - 2]) < DistanceToAim(ahead.back())) {
    ahead.pop_back();
  }
  // A full trail is the beginning of a longer one, and may well lead away from the goal.
  return trail_.cells().size() == Trail::kMaxCells ||
         DistanceToAim(ahead.back()) <= std::max(DistanceToAim(ahead.front()), kSameTargetCells);
}

double Expedition::Surcharge(const Walker& walker, Cell cell) const {
  if (problem_.view.uniform() || walker.steps_since_nearest > kDetourSteps || cell == aim_)
    return 0;
  return problem_.view.CostAt(cell) / problem_.view.cheapest_cost() - 1;
}

Walker Expedition::SetOut() {
  WipeFootprints(scratch_.ahead.size());
  scratch_.trodden.Set(problem_.start, true);  // A trail may cross itself.
  stopped_ = stopped_ || !budget_.Work(1 + scratch_.ahead.size() / 8);
  const Cell end = scratch_.ahead.back();
  return {end, static_cast<int>(scratch_.ahead.size()) - 1, DistanceToAim(end)};
}

Expedition::Steps Expedition::FreeSteps(Cell from) const {
  Steps steps = 0;
  for (int step = 0; step < 8; ++step) {
    if (!scratch_.trodden.Test(from + kSteps[step]) &&
        CanStep(problem_.rows, problem_.view.diagonal(), from, kSteps[step])) {
      steps |= 1U << step;
    }
  }
  return steps;
}

Expedition::Steps Expedition::BackUpToFreeSteps(Walker& walker) {
  while (!stopped_) {
    if (const Steps steps = FreeSteps(walker.cell); steps != 0) return steps;
    if (walker.footprint == 0) break;
    Record(walker.cell, TraceEvent::kClosed);
    walker.footprint = scratch_.footprints[walker.footprint].previous;
    walker.cell = scratch_.footprints[walker.footprint].cell;
    stopped_ = !budget_.Work();
  }
  return 0;
}

bool Expedition::Step(Walker& walker, int step) {
  stopped_ = stopped_ || !budget_.Work(goals_.sight_work()) || !budget_.Expand();
  if (stopped_) return false;
  walker.cell = walker.cell + kSteps[step];
  scratch_.footprints.push_back({walker.cell, walker.footprint});
  walker.footprint = static_cast<int>(scratch_.footprints.size()) - 1;
  scratch_.trodden.Set(walker.cell, true);
  Record(walker.cell, TraceEvent::kOpened);
  ++walker.steps_since_nearest;
  if (const double distance = DistanceToAim(walker.cell); distance < walker.nearest) {
    walker.nearest = distance;
    walker.steps_since_nearest = 0;
  }
  return true;
}

void Expedition::PathTo(int footprint, std::vector<Cell>& path) {
  path.clear();
  for (; std::cmp_greater_equal(footprint, scratch_.ahead.size());
       footprint = scratch_.footprints[footprint].previous) {
    path.push_back(scratch_.footprints[footprint].cell);
  }
  std::ranges::reverse(path);
  path.insert(path.begin(), scratch_.ahead.begin(), scratch_.ahead.begin() + footprint + 1);
  if (straighten_) scratch_.straightener.Straighten(problem_, budget_, footprint, path);
}

void Expedition::Finish() {
  std::vector<Cell>& path = result_.path;
  if (straighten_) scratch_.straightener.Straighten(problem_, budget_, 0, path);
  const auto arrival = std::ranges::find_if(path, [&](Cell cell) { return Arrived(cell); });
  const bool found = arrival != path.end();
  if (found) path.erase(arrival + 1, path.end());
  trail_.Keep(path);
  if (found) {
    result_.outcome = Outcome::kFound;
    return;
  }
  result_.reason = budget_.spent() ? Reason::kBudget : Reason::kGaveUp;
  result_.outcome = problem_.options.partial ? Outcome::kPartial : Outcome::kNone;
  if (!problem_.options.partial) path.clear();
}

void Expedition::WipeFootprints(std::size_t keep) {
  for (; scratch_.footprints.size() > keep; scratch_.footprints.pop_back()) {
    scratch_.trodden.Set(scratch_.footprints.back().cell, false);
  }
}

void Expedition::Record(Cell cell, TraceEvent event) {
  WithTracer(problem_.options, result_, [&](auto tracer) { tracer.Record(cell, event); });
}

}  // namespace wayline::server
