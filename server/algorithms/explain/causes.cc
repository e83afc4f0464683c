// Finds what stands between a unit and its goal, on any kind of map.

#include <algorithm>
#include <optional>
#include <utility>

#include "server/algorithms/explain/summary.h"
#include "server/algorithms/explain/trials.h"

namespace wayline::server {
namespace {

std::vector<std::string> InOrder(const Names& names) {
  std::vector<std::string> sorted(names.begin(), names.end());
  std::ranges::sort(sorted);
  return sorted;
}

// Tries each cause in turn. A method is true if its cause is the one, and has then filled in the
// answer.
class CauseFinder {
 public:
  CauseFinder(Trials& trials, ExplainAnswer& answer) : trials_(trials), answer_(answer) {}

  void Find() {
    if (!(Try(Cause::kObstacles, as_asked_) || AvoidedCells() || LinksRuledOut() || OneWayLinks() ||
          UnitSize() || DiagonalRule() || BlockedTerrain())) {
      answer_.cause = trials_.HasAnEndOffTheMap() ? Cause::kOffTheMap : Cause::kWalls;
    }
  }

 private:
  bool OpensWithoutObstacles(WhatIf& what_if) {
    what_if.removed = trials_.Blocking(what_if.profile);
    return trials_.Opens(what_if);
  }

  // Shortens one of the lists of `what_if`, under which a way opens, until none can be spared. The
  // last of the fewest leading suspects that open it is needed, and those after it are not.
  void KeepNeeded(WhatIf& what_if, Names WhatIf::*list) {
    Names suspects = std::move(what_if.*list);
    Names needed;
    while (!suspects.empty() && trials_.status().ok()) {
      std::size_t fewest = 0;
      for (std::size_t enough = suspects.size(); fewest < enough;) {
        const std::size_t half = (fewest + enough) / 2;
        Names& tried = what_if.*list = needed;
        tried.insert(tried.end(), suspects.begin(), suspects.begin() + half);
        if (trials_.Opens(what_if)) {
          enough = half;
        } else {
          fewest = half + 1;
        }
      }
      if (fewest == 0) break;
      needed.push_back(suspects[fewest - 1]);
      suspects.resize(fewest - 1);
    }
    what_if.*list = std::move(needed);
  }

  // The fewest that any guess comes down to. With no good guess, all are suspects.
  Names ObstaclesNeeded(const WhatIf& cleared) {
    WhatIf what_if = cleared;
    what_if.removed.clear();
    if (trials_.Opens(what_if)) return {};
    std::optional<Names> fewest;
    for (Names& guess : trials_.Guesses(cleared)) {
      what_if.removed = std::move(guess);
      if (!trials_.Opens(what_if)) continue;
      KeepNeeded(what_if, &WhatIf::removed);
      if (!fewest || what_if.removed.size() < fewest->size()) fewest = what_if.removed;
    }
    if (fewest) return *fewest;
    what_if.removed = cleared.removed;
    KeepNeeded(what_if, &WhatIf::removed);
    return what_if.removed;
  }

  bool Try(Cause cause, WhatIf what_if) {
    if (!OpensWithoutObstacles(what_if)) return false;
    what_if.removed = ObstaclesNeeded(what_if);
    KeepNeeded(what_if, &WhatIf::allowed);
    KeepNeeded(what_if, &WhatIf::two_way);
    answer_.cause = cause;
    answer_.obstacles = InOrder(what_if.removed);
    answer_.links = InOrder(what_if.allowed.empty() ? what_if.two_way : what_if.allowed);
    return true;
  }

  bool AvoidedCells() {
    return as_asked_.avoids_cells &&
           Try(Cause::kAvoidedCells, {as_asked_.profile, /*avoids_cells=*/false});
  }

  bool LinksRuledOut() {
    WhatIf what_if = as_asked_;
    what_if.allowed = trials_.LinksWhere([](bool ruled_out, bool) { return ruled_out; });
    return what_if.changes_links() && Try(Cause::kLinksRuledOut, what_if);
  }

  bool OneWayLinks() {
    WhatIf what_if = as_asked_;
    what_if.two_way =
        trials_.LinksWhere([](bool ruled_out, bool two_way) { return !ruled_out && !two_way; });
    return what_if.changes_links() && Try(Cause::kOneWayLinks, what_if);
  }

  bool UnitSize() {
    WhatIf what_if = as_asked_;
    int fits = 0;
    for (int too_large = as_asked_.profile.size; fits + 1 < too_large;) {
      what_if.profile.size = (fits + too_large) / 2;
      (OpensWithoutObstacles(what_if) ? fits : too_large) = what_if.profile.size;
    }
    what_if.profile.size = answer_.size = fits;
    return fits > 0 && Try(Cause::kUnitSize, what_if);
  }

  bool DiagonalRule() {
    WhatIf what_if = as_asked_;
    what_if.profile.diagonal = Diagonal::kAlways;
    return trials_.HasDiagonals() && as_asked_.profile.diagonal != Diagonal::kAlways &&
           Try(Cause::kDiagonalRule, what_if);
  }

  bool BlockedTerrain() {
    WhatIf what_if = as_asked_;
    const auto blocks = [](const CostOverride& change) { return !change.cost; };
    return std::erase_if(what_if.profile.costs, blocks) > 0 && Try(Cause::kBlockedTerrain, what_if);
  }

  Trials& trials_;
  const WhatIf as_asked_ = trials_.AsAsked();
  ExplainAnswer& answer_;
};

}  // namespace

absl::StatusOr<ExplainAnswer> ExplainBy(Trials& trials, Reason reason, bool omit_region,
                                        SearchContext& context) {
  ExplainAnswer answer = {.reason = reason};
  if (reason == Reason::kOutOfBounds) {
    answer.cause = Cause::kOffTheMap;
  } else if (reason == Reason::kStartBlocked || reason == Reason::kGoalBlocked ||
             reason == Reason::kUnreachable) {
    context.indexes = nullptr;  // They are of the map as it is.
    CauseFinder(trials, answer).Find();
    if (!trials.status().ok()) return trials.status();
    if (!omit_region) trials.AddRegion(answer);
    if (!context.budget.interruption().ok()) return context.budget.interruption();
    if (context.budget.spent()) answer = {.reason = Reason::kBudget};  // A trial was cut short.
  }
  answer.summary = SummaryOf(answer);
  return answer;
}

}  // namespace wayline::server
