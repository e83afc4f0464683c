#include "server/agents/squads/plan.h"

#include <algorithm>
#include <deque>
#include <limits>
#include <numeric>
#include <utility>

#include "server/agents/squads/motion/roster.h"
#include "server/agents/squads/motion/tick_table.h"
#include "server/agents/squads/plans/first_plan.h"
#include "server/agents/squads/plans/refiner.h"
#include "server/agents/squads/plans/spread_routes.h"

namespace wayline::server {
namespace squads {
namespace {

// Without a budget of time, a plan is improved by this much work for each mover, up to a limit.
constexpr std::int64_t kRefiningPerMover = 200'000;
constexpr std::int64_t kMostRefining = 20'000'000;
constexpr std::int64_t kWorkOfExactSearch = 4'000'000;
// A first plan within so many times its lower bound gains nothing from spreading the routes.
constexpr double kCongested = 1.4;

class Planner {
 public:
  Planner(UnitKinds kinds, const PlanQuery& query, Effort& effort)
      : kinds_(kinds),
        query_(query),
        effort_(effort),
        random_(query.seed),
        roster_(kinds, query.units, Roster::Ids::kIgnored, effort),
        movers_(roster_.movers()) {}

  PlanAnswer Run() {
    MeasureTrips();
    PlanAnswer answer = {.reason = Reason::kBudget, .problems = roster_.problems()};
    if (effort_.stopped()) return answer;
    answer.lower_bound = lower_bound_;
    if (!movers_.empty()) {
      const Finding::Verdict verdict = Search();
      if (verdict == Finding::Verdict::kImpossible) answer.reason = Reason::kUnreachable;
      if (verdict != Finding::Verdict::kFound) return answer;
      Improve();
    }
    answer.outcome = Outcome::kFound;
    answer.reason = Reason::kNone;
    answer.sum_of_ticks = sum_;
    answer.optimal = proved_least_ || sum_ == lower_bound_;
    for (const GridUnit& unit : query_.units) answer.paths.push_back({unit.cell});
    for (std::size_t i = 0; i < movers_.size(); ++i) {
      const std::size_t unit = movers_[i].unit;
      const TimedPath& path = answer.paths[unit] = std::move(paths_[i]);
      for (int tick = 0; tick + 1 < std::ssize(path); ++tick) {
        if (const Link* link = movers_[i].ground->LinkOf(path[tick], path[tick + 1])) {
          answer.links.push_back({unit, tick, link});
        }
      }
    }
    return answer;
  }

 private:
  // Gives distances to the movers that can have their goals, and leaves the others idle.
  void MeasureTrips() {
    if (movers_.empty()) return;
    const MapView& view = movers_[0].ground->view();
    PagedGrid<std::uint8_t> taken(view.width(), view.height());
    lone_ticks_.resize(movers_.size());
    for (std::size_t i = 0; i < movers_.size() && effort_.Spend(); ++i) {
      Mover& mover = movers_[i];
      if (!roster_.HasGoal(mover)) continue;
      UnitProblem& problem = roster_.problems()[mover.unit];
      if (mover.ground->IsHeld(mover.goal)) {
        problem = UnitProblem::kGoalBlocked;
      } else if (AnyCovered(view.lattice(), mover.goal, mover.size(),
                            [&](Cell cell) { return taken.At(cell) != 0; })) {
        problem = UnitProblem::kGoalTaken;
      } else if (tables_.emplace_back(*mover.ground, mover.start, mover.goal, effort_)
                     .From(mover.start) == kFar) {
        tables_.pop_back();
        if (!effort_.stopped()) problem = UnitProblem::kUnreachable;
      } else {
        mover.distances = &tables_.back();
        lower_bound_ += lone_ticks_[i] = mover.DistanceFrom(mover.start);
        ForEachCovered(view.lattice(), mover.goal, mover.size(),
                       [&](Cell cell) { taken[cell] = 1; });
      }
      if (mover.idle()) mover.goal = mover.start;
    }
  }

  Finding::Verdict Search() {
    const Finding finding =
        FindFirstPlan(kinds_, query_.units, movers_, lone_ticks_, random_, effort_);
    if (finding.verdict == Finding::Verdict::kFound) KeepIfBetter(finding.manoeuvre);
    return finding.verdict;
  }

  void Improve() {
    if (sum_ == lower_bound_) return;
    if (movers_.size() <= kMostForExactSearch) {
      Refine(kRefiningPerMover / 10);
      const Finding finding = SearchExactly(movers_, kWorkOfExactSearch, effort_, sum_);
      if (finding.verdict == Finding::Verdict::kFound) KeepIfBetter(finding.manoeuvre);
      proved_least_ = finding.verdict == Finding::Verdict::kFound ||
                      finding.verdict == Finding::Verdict::kImpossible;
      if (proved_least_) return;
    } else if (sum_ > kCongested * lower_bound_) {
      SearchAlongSpreadRoutes();
    }
    Refine(query_.budget ? std::numeric_limits<std::int64_t>::max()
                         : std::min(kMostRefining, kRefiningPerMover * std::ssize(movers_)));
  }

  void SearchAlongSpreadRoutes() {
    const std::int64_t plain = WorkOfPlainSearch(movers_, lone_ticks_);
    const std::vector<TimedPath> routes =
        SpreadRoutes(movers_, effort_.Affordable(8 * plain) / 2, effort_);
    auto table = tables_.begin();
    for (std::size_t i = 0; i < movers_.size(); ++i) {
      if (!movers_[i].idle()) (table++)->Prefer(routes[i]);
    }
    const Finding finding = SearchLazily(movers_, 4 * plain, random_, effort_);
    if (finding.verdict == Finding::Verdict::kFound) KeepIfBetter(finding.manoeuvre);
  }

  void Refine(std::int64_t work) {
    if (effort_.stopped()) return;
    Refiner refiner(movers_, lone_ticks_, std::move(paths_), random_, effort_);
    refiner.Run(work);
    sum_ = refiner.sum_of_ticks();
    paths_ = std::move(refiner).TakePaths();
  }

  void KeepIfBetter(const Manoeuvre& manoeuvre) {
    std::vector<std::size_t> arrivals(movers_.size());
    for (std::size_t tick = 1; tick < manoeuvre.size(); ++tick) {
      for (std::size_t i = 0; i < movers_.size(); ++i) {
        if (manoeuvre[tick][i] != manoeuvre[tick - 1][i]) arrivals[i] = tick;
      }
    }
    const std::uint64_t sum = std::accumulate(arrivals.begin(), arrivals.end(), std::uint64_t{0});
    if (!paths_.empty() && sum >= sum_) return;
    effort_.Reserve(2 * sum * sizeof(Cell));
    sum_ = sum;
    paths_.assign(movers_.size(), {});
    for (std::size_t i = 0; i < movers_.size(); ++i) {
      paths_[i].resize(arrivals[i] + 1);
      for (std::size_t tick = 0; tick <= arrivals[i]; ++tick) paths_[i][tick] = manoeuvre[tick][i];
    }
  }

  UnitKinds kinds_;
  const PlanQuery& query_;
  Effort& effort_;
  SplitMix random_;
  Roster roster_;
  std::vector<Mover>& movers_;
  std::deque<TickTable> tables_;  // For the movers that are not idle, in order.
  std::vector<int> lone_ticks_;   // These two by mover.
  std::vector<TimedPath> paths_;
  std::uint64_t lower_bound_ = 0;
  std::uint64_t sum_ = 0;
  bool proved_least_ = false;
};

}  // namespace
}  // namespace squads

absl::StatusOr<PlanAnswer> PlanRoutes(UnitKinds kinds, const PlanQuery& query,
                                      SearchContext& context) {
  if (absl::Status status = squads::CheckLimits(kinds, query.units); !status.ok()) return status;
  if (query.units.empty()) return PlanAnswer{.outcome = Outcome::kFound, .optimal = true};
  std::optional<squads::Effort::Clock::time_point> deadline;
  if (query.budget) deadline = squads::Effort::Clock::now() + *query.budget;
  squads::Effort effort(context.budget, deadline);
  PlanAnswer answer = squads::Planner(kinds, query, effort).Run();
  if (!context.budget.interruption().ok()) return context.budget.interruption();
  return answer;
}

}  // namespace wayline::server
