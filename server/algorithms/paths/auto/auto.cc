// `auto`: the quickest exact method that is ready for the query.

#include "server/algorithms/paths/auto/auto.h"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>

#include "server/agents/pursuit/lead.h"
#include "server/algorithms/paths/astar.h"
#include "server/algorithms/paths/auto/arrivals.h"
#include "server/algorithms/paths/auto/bucket_astar.h"
#include "server/algorithms/paths/auto/cut_off.h"
#include "server/algorithms/paths/auto/few_turns.h"
#include "server/algorithms/paths/auto/last_path.h"
#include "server/algorithms/paths/jps/jps.h"
#include "server/algorithms/specs.h"
#include "server/index/corner_labels/corner_tier.h"
#include "server/index/indexes.h"
#include "server/index/mend_route.h"
#include "server/search/tracer.h"

namespace wayline::server {
namespace {

// Up to this far, a search of the cells is likely to end before an index of tiles has begun.
constexpr double kNearby = 12;
constexpr std::uint64_t kNearbyPatience = 400;  // Expansions.
// On a map no larger, finding out whether a unit is cut off takes less than a search that fails.
constexpr std::int64_t kCellsFilledFirst = std::int64_t{512} * 512;

// The methods for one problem and its arrivals, of which there is at least one. Each that returns
// true has left its answer and its name in the result; the others leave it clear.
class Methods {
 public:
  Methods(const Problem& problem, std::span<const Cell> arrivals, SearchContext& context,
          SearchResult& result)
      : problem_(problem), arrivals_(arrivals), context_(context), result_(result) {}

  // Those that take a few microseconds, whether they answer or not.
  bool TryQuickOnes() {
    if (!IsPlainGround(problem_.view) && !problem_.view.has_links()) {
      if (TryElbow() || TryNearby()) return true;
    }
    return TryTiers(/*searching=*/false);
  }

  // Gives no partial path if no arrival can be reached.
  void Search() {
    if (TryTiers(/*searching=*/true) || TryProvingCutOff()) return;
    result_.algorithm = "astar";
    if (IsPlainGround(problem_.view)) {
      result_.algorithm = "jps";
      return SearchJumpPoints(problem_, arrivals_, context_, result_);
    }
    if (problem_.view.has_links()) {
      SearchAStar(problem_, context_, result_);
    } else {
      SearchByBuckets(problem_, arrivals_, context_, result_);
    }
    Straighten();
  }

 private:
  void Straighten(const EvenRuns* even_runs = nullptr) {
    Unkink(problem_, context_.workspace, result_.path, problem_.altered() ? nullptr : even_runs);
  }

  bool TryElbow() {
    if (arrivals_.size() > 1 || !FindElbow(problem_, arrivals_[0], result_.path)) return false;
    WithTracer(problem_.options, result_, [&](auto tracer) {
      for (const Cell end : {problem_.start, arrivals_[0]}) {
        tracer.Record(end, TraceEvent::kOpened);
        tracer.Record(end, TraceEvent::kClosed);
      }
    });
    return Found("astar");
  }

  bool TryNearby() {
    // A limit on expansions is not spent on a guess, when an index needs none.
    if (context_.indexes == nullptr || problem_.options.max_expansions > 0) return false;
    const auto is_near = [&](Cell arrival) {
      return SquaredDistance(problem_.start, arrival) <= kNearby * kNearby;
    };
    if (std::ranges::none_of(arrivals_, is_near)) return false;
    result_.algorithm = "astar";
    if (SearchByBuckets(problem_, arrivals_, context_, result_, kNearbyPatience)) {
      Straighten();
      return true;
    }
    result_.Clear();
    return false;
  }

  // A tier that follows every edit searches; the others look up.
  bool TryTiers(bool searching) {
    if (context_.indexes == nullptr) return false;
    const std::vector<Tier>& tiers = context_.indexes->tiers;
    for (std::size_t i = tiers.size(); i-- > 0;) {
      const Tier& tier = tiers[i];
      if (!tier.index || (tier.accelerator->follows == Follows::kEdits) != searching) continue;
      tier_searched_ |= searching;
      if (tier.index->FindRoute(problem_, arrivals_, context_, result_)) {
        // Only a search knows of the query's avoided cells and extra costs. Both only raise costs,
        // so a route that they do not touch is still a cheapest one.
        if (searching || !problem_.altered() ||
            MendRoute(problem_, problem_.view.lasting(), context_.workspace, result_.path)) {
          if (!tier.accelerator->turns_seldom || !IsPlainGround(problem_.view)) {
            Straighten(tier.index->even_runs());
          }
          return Found(tier.accelerator->name);
        }
      }
      result_.Clear();
    }
    return false;
  }

  // When a tier has searched in vain, that is the likeliest cause, and A* would price every cell on
  // this side to confirm it. A trace is there to show those cells.
  bool TryProvingCutOff() {
    if (!tier_searched_ || !problem_.avoiding || problem_.options.max_trace_events > 0 ||
        !IsCutOff(problem_, arrivals_, context_)) {
      return false;
    }
    result_.algorithm = "lookup";
    result_.reason = Reason::kUnreachable;
    return true;
  }

  bool Found(std::string_view method) {
    result_.algorithm = method;
    result_.outcome = Outcome::kFound;
    result_.optimal = true;
    return true;
  }

  const Problem& problem_;
  const std::span<const Cell> arrivals_;
  SearchContext& context_;
  SearchResult& result_;
  bool tier_searched_ = false;
};

// If the unit is found to be cut off from all of `arrivals`, gives its partial path.
bool ApproachIfCutOff(const Problem& problem, std::span<const Cell> arrivals,
                      SearchContext& context, SearchResult& result) {
  const std::optional<std::span<const Cell>> nearest = NearestIfCutOff(problem, arrivals, context);
  if (!nearest || nearest->empty()) return false;
  result.Clear();
  if (std::ranges::find(*nearest, problem.start) != nearest->end()) {
    result.algorithm = "lookup";
    result.path.push_back(problem.start);
  } else {
    Problem approach = problem;
    approach.goals = *nearest;
    approach.range = 0;
    approach.require_sight = false;
    Methods methods(approach, *nearest, context, result);
    if (!methods.TryQuickOnes()) methods.Search();
    if (result.reason == Reason::kBudget) return true;
  }
  result.outcome = Outcome::kPartial;
  result.reason = Reason::kUnreachable;
  result.optimal = false;
  return true;
}

// Returns false if only plain A* can answer.
bool SearchQuickly(const Problem& problem, SearchContext& context, SearchResult& result) {
  const auto arrivals = ListArrivals(problem, context);
  if (!arrivals) return false;
  const bool partial = problem.options.partial;
  if (arrivals->empty()) return partial && ApproachIfCutOff(problem, {}, context, result);

  Methods methods(problem, *arrivals, context, result);
  if (!methods.TryQuickOnes()) {
    const std::int64_t cells = std::int64_t{problem.view.width()} * problem.view.height();
    if (partial && problem.avoiding && cells <= kCellsFilledFirst &&
        ApproachIfCutOff(problem, *arrivals, context, result)) {
      return true;
    }
    methods.Search();
  }
  if (!partial || result.reason != Reason::kUnreachable || result.outcome == Outcome::kPartial) {
    return true;
  }
  return ApproachIfCutOff(problem, *arrivals, context, result);
}

void SearchAuto(const Problem& problem, const Params& /*params*/, SearchContext& context,
                SearchResult& result) {
  if (problem.options.turn_cost > 0) {
    result.algorithm = "astar";
    return SearchAStar(problem, context, result);
  }
  if (ResumeLastPath(problem, context.seeker, result)) return;
  if (!SearchQuickly(problem, context, result)) {
    result.Clear();
    result.algorithm = "astar";
    SearchAStar(problem, context, result);
    Unkink(problem, context.workspace, result.path);
  }
  RememberLastPath(problem, context.seeker, result);
}

}  // namespace

void PrefetchQuery(const MapView& view, const Indexes& indexes, const PathQuery& query) {
  const Tier* best = indexes.Best();
  if (best == nullptr || query.goals.empty()) return;
  if (view.Contains(query.start) && view.Contains(query.goals[0])) {
    best->index->Prefetch(view, query.start, query.goals[0]);
  }
}

AlgorithmSpec AutoSpec() {
  return {.name = "auto",
          .summary = "The quickest exact method that is ready for the query; the result names it.",
          .guarantee = "The cheapest path, with every option.",
          .optimal = true,
          .stateful = true,
          .chooses_method = true,
          .supports = {.turn_cost = true},
          .params = {LeadParam()},
          .search = Leading<SearchAuto>,
          .flee = FleeByAStar};
}

}  // namespace wayline::server
