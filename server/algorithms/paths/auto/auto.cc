// `auto`: the quickest exact method that is ready for the query.

#include "server/algorithms/paths/auto/auto.h"

#include <algorithm>
#include <span>

#include "server/algorithms/paths/astar.h"
#include "server/algorithms/paths/auto/arrivals.h"
#include "server/algorithms/paths/auto/bucket_astar.h"
#include "server/algorithms/paths/auto/last_path.h"
#include "server/algorithms/paths/jps/jps.h"
#include "server/algorithms/specs.h"
#include "server/index/corner_labels/hub_labels.h"
#include "server/index/indexes.h"
#include "server/index/jump_table/jump_table.h"
#include "server/index/landmarks.h"
#include "server/search/tracer.h"

namespace wayline::server {
namespace {

bool IsWalkable(const Problem& problem, std::span<const Cell> path) {
  Cell cell = path.front();
  for (const Cell turn : path) {
    for (const Cell step = StepToward(cell, turn); cell != turn; cell = cell + step) {
      if (!CanStep(problem.rows, problem.view.diagonal(), cell, step)) return false;
    }
  }
  return true;
}

// Labels make no search, so their trace shows the corners that each end looked up.
void TraceLookup(const HubLabels& labels, const PathOptions& options, SearchResult& result) {
  const RecordingTracer tracer(result, options.max_trace_events);
  const auto record = [&](Cell end, TraceEvent opened, TraceEvent closed) {
    tracer.Record(end, opened);
    tracer.Record(end, closed);
    for (const Cell corner : labels.DoorsOf(end)) {
      if (corner != end) tracer.Record(corner, opened);
    }
  };
  record(result.path.front(), TraceEvent::kOpened, TraceEvent::kClosed);
  record(result.path.back(), TraceEvent::kOpenedBackward, TraceEvent::kClosedBackward);
}

// Labels know nothing of avoided cells, but a shortest path that misses them is still shortest.
bool LookUp(const Problem& problem, std::span<const Cell> arrivals, const HubLabels& labels,
            SearchContext& context, SearchResult& result) {
  if (!labels.FindPath(problem.view.passability(), problem.start, arrivals,
                       context.workspace.Get<HubLabels::Scratch>(), result.path) ||
      (problem.avoiding && !IsWalkable(problem, result.path))) {
    result.path.clear();
    return false;
  }
  result.outcome = Outcome::kFound;
  result.optimal = true;
  if (problem.options.max_trace_events > 0) TraceLookup(labels, problem.options, result);
  return true;
}

// These three return the name of the method that answered, or nothing if only plain A* can.

std::string_view SearchPlainGround(const Problem& problem, std::span<const Cell> arrivals,
                                   const Indexes& indexes, SearchContext& context,
                                   SearchResult& result) {
  if (indexes.labels && LookUp(problem, arrivals, *indexes.labels, context, result)) {
    return "hub-labels";
  }
  const bool by_table = indexes.jumps && !problem.avoiding && arrivals.size() == 1 &&
                        indexes.jumps->PaysForTrip(problem.start, arrivals[0]);
  SearchJumpPoints(problem, arrivals, by_table ? indexes.jumps.get() : nullptr, context, result);
  return by_table ? "jump-tables" : "jps";
}

std::string_view SearchOtherGround(const Problem& problem, std::span<const Cell> arrivals,
                                   const Indexes& indexes, SearchContext& context,
                                   SearchResult& result) {
  const MapView& view = problem.view;
  const bool guided = indexes.landmarks && indexes.landmarks->Covers(view, problem.start);
  if (!guided && std::int64_t{view.width()} * view.height() > kMaxBucketAStarCells) return {};
  SearchByBuckets(problem, arrivals, guided ? indexes.landmarks.get() : nullptr, context, result);
  return guided ? "landmarks" : "astar";
}

std::string_view SearchQuickly(const Problem& problem, SearchContext& context,
                               SearchResult& result) {
  if (!problem.view.IsFlatSquare()) return {};
  const auto arrivals = ListArrivals(problem, context);
  if (!arrivals || arrivals->empty()) return {};
  static const Indexes* const kNoIndexes = new Indexes;
  const Indexes& indexes = context.indexes != nullptr ? *context.indexes : *kNoIndexes;
  return IsPlainGround(problem.view)
             ? SearchPlainGround(problem, *arrivals, indexes, context, result)
             : SearchOtherGround(problem, *arrivals, indexes, context, result);
}

void SearchAuto(const Problem& problem, const Params& /*params*/, SearchContext& context,
                SearchResult& result) {
  if (ResumeLastPath(problem, context.seeker, result)) return;
  result.algorithm = SearchQuickly(problem, context, result);
  // Only a flood finds the nearest position when avoided cells cut off every arrival.
  if (result.algorithm.empty() ||
      (result.reason == Reason::kUnreachable && problem.options.partial)) {
    result.Clear();
    result.algorithm = "astar";
    SearchAStar(problem, context, result);
  }
  RememberLastPath(problem, context.seeker, result);
}

}  // namespace

void PrefetchQuery(const MapView& view, const Indexes& indexes, const PathQuery& query) {
  // A shorter trip is likely to be direct, and then it needs no labels.
  constexpr double kShortTrip = 32;
  if (!indexes.labels || query.goals.empty()) return;
  const Cell goal = query.goals[0];
  if (!view.Contains(query.start) || !view.Contains(goal)) return;
  if (SquaredDistance(query.start, goal) < kShortTrip * kShortTrip) return;
  for (const Cell end : {query.start, goal}) {
    __builtin_prefetch(view.open().Row(end.y) + end.x / 64);
    __builtin_prefetch(view.passability().columns().Row(end.x) + end.y / 64);
    indexes.labels->Prefetch(end);
  }
}

AlgorithmSpec AutoSpec() {
  return {.name = "auto",
          .summary = "The quickest exact method that is ready for the query; the result names it.",
          .guarantee = "The cheapest path, with every option.",
          .optimal = true,
          .stateful = true,
          .search = SearchAuto};
}

}  // namespace wayline::server
