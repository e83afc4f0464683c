#include "server/agents/swarms/expedition.h"

#include <algorithm>
#include <tuple>
#include <utility>

#include "server/agents/pursuit/lead.h"
#include "server/agents/swarms/lines.h"
#include "server/search/tracer.h"

namespace wayline::server {
namespace {

// A goal this near the trail's end is taken for the same target, moved on.
constexpr double kSameTargetCells = 32;
// After so many steps that bring it no nearer, a walker stops going round dear terrain.
constexpr int kDetourSteps = 32;
constexpr int kPlansForAScout = 3;

Cell NearestGoal(const Problem& problem) {
  return *std::ranges::min_element(problem.goals, {}, [&](Cell goal) {
    const bool hopeless = problem.range == 0 &&
                          !(problem.rows.Test(goal) && problem.view.Reaches(problem.start, goal));
    return std::tuple(!problem.view.floors().SameFloor(goal, problem.start), hopeless,
                      problem.view.lattice().LineLength(goal, problem.start));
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
  params.push_back({"bends",
                    "Where terrains differ: random bends that straightening tries on each stretch",
                    ParamSpec::Type::kInteger, "12", 0, 256});
  params.push_back({.name = "keep_trail",
                    .description = "Extend a seeker's last path, rather than set out anew",
                    .type = ParamSpec::Type::kChoice,
                    .default_value = "on",
                    .choices = {"on", "off"}});
  return params;
}

std::vector<ParamSpec> WithSwarmParams(std::vector<ParamSpec> params,
                                       std::string_view max_steps_description) {
  params.push_back(
      {"scout_detour",
       "Set out again from the seeker when its trail costs this many straight lines; 0 never",
       ParamSpec::Type::kNumber, "1.3", 0, 1000});
  params.push_back(LeadParam());
  return WithExpeditionParams(std::move(params), max_steps_description);
}

Expedition::Expedition(const Problem& problem, const Params& params, Trail& trail,
                       SearchContext& context, SearchResult& result)
    : problem_(problem),
      space_(problem.space()),
      trail_(trail),
      budget_(context.budget),
      result_(result),
      scratch_(context.workspace.Get<Scratch>()),
      goals_(problem),
      aim_(NearestGoal(problem)),
      random_(problem.seed + trail.plans() * 0xd1342543de82ef95),
      max_steps_(static_cast<std::int64_t>(params.Number("max_steps"))),
      straighten_(params.Choice("straighten") == "on"),
      bends_(static_cast<int>(params.Number("bends"))) {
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
  if (space_.uniform() || walker.steps_since_nearest > kDetourSteps || cell == aim_) return 0;
  return Dearness(cell);
}

Walker Expedition::SetOut() {
  WipeFootprints(scratch_.ahead.size());
  scratch_.trodden.Set(problem_.start, true);  // A trail may cross itself.
  stopped_ = stopped_ || !budget_.Work(1 + scratch_.ahead.size() / 8);
  const Cell end = scratch_.ahead.back();
  return {end, static_cast<int>(scratch_.ahead.size()) - 1, DistanceToAim(end)};
}

bool Expedition::StartScouting(double detour) {
  if (detour == 0 || !found() || !on_trail() || BestDirectness() * detour >= 1) return false;
  // Each scouting is a whole tour, and where terrains differ every trail seems a detour.
  if (!space_.uniform() && trail_.plans() % kPlansForAScout != 1) return false;
  scratch_.ahead.resize(1);
  return true;
}

Expedition::Steps Expedition::FreeSteps(Cell from) const {
  Steps steps = 0;
  space_.ForEachStep(from, [&](Cell next, int direction) {
    if (!scratch_.trodden.Test(next)) steps |= 1U << direction;
  });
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

void Expedition::Offer(int footprint, double distance_left) {
  const bool splices = straighten_ && found();
  if (distance_left > best_.distance_left && !splices) return;
  std::vector<Cell>& path = scratch_.tour;
  path.clear();
  for (; std::cmp_greater_equal(footprint, scratch_.ahead.size());
       footprint = scratch_.footprints[footprint].previous) {
    path.push_back(scratch_.footprints[footprint].cell);
  }
  std::ranges::reverse(path);
  path.insert(path.begin(), scratch_.ahead.begin(), scratch_.ahead.begin() + footprint + 1);
  Improve(footprint, bends_, path);
  if (splices) {
    scratch_.splicer.Splice(space_, path, distance_left == 0, result_.path);
    best_.cost = CostOfSteps(space_, result_.path);
    return;
  }
  const double cost = CostOfSteps(space_, path);
  if (distance_left == best_.distance_left && cost >= best_.cost) return;
  best_ = {distance_left, cost};
  path.swap(result_.path);
}

void Expedition::Improve(std::size_t from, int bends, std::vector<Cell>& path) {
  if (!straighten_) return;
  scratch_.straightener.Straighten(space_, budget_, from, path);
  if (!space_.uniform() && bends > 0)
    scratch_.straightener.Bend(space_, budget_, random_, bends, from, path);
}

double Expedition::BestDirectness() const {
  const double line = space_.lattice().LineLength(result_.path.front(), result_.path.back());
  return best_.cost == 0 ? 1 : line * problem_.view.cheapest_cost() / best_.cost;
}

void Expedition::Finish() {
  std::vector<Cell>& path = result_.path;
  Improve(0, (bends_ + 3) / 4, path);  // Lightly, since each replan bends the trail again.
  const auto arrival = std::ranges::find_if(path, [&](Cell cell) { return Arrived(cell); });
  const bool arrives = arrival != path.end();
  if (arrives) path.erase(arrival + 1, path.end());
  trail_.Keep(path);
  if (arrives) {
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
