#pragma once

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <optional>

#include "server/algorithms/paths/jps/jump_frontier.h"
#include "server/search/context.h"
#include "server/search/goal_set.h"
#include "server/search/problem.h"
#include "server/search/tracer.h"
#include "server/spaces/square/step_length.h"

namespace wayline::server {

// Jump point search (Harabor and Grastien) on plain ground, by strict diagonals or by none.
//
// Of all equal paths it follows only those that sweep first and go straight afterwards. A sweep is
// a diagonal run, or without diagonals a vertical one, with a straight scan to each side of every
// step. Only the ends of straight scans are queued.
//
// For Jumper see jump_scan.h. Target has:
//   kIsPoint               whether it is one position, `goal`, that the Jumper knows nothing of;
//                          otherwise the Jumper stops at each arrival
//   Estimate(position)     in step lengths
//   Contains(position)
template <bool Diagonals, typename Jumper, typename Target>
class JumpSearch {
 public:
  JumpSearch(const Problem& problem, Jumper jumper, Target target, SearchContext& context,
             SearchResult& result)
      : problem_(problem),
        jumper_(jumper),
        target_(target),
        budget_(context.budget),
        frontier_(context.workspace.Get<JumpFrontier>()),
        result_(result),
        tracing_(problem.options.max_trace_events > 0) {}

  // Does a SearchFunction's duties, but gives no partial path if the target cannot be reached.
  [[gnu::flatten]] void Run() {
    frontier_.Clear();
    Offer(problem_.start, 0, 0);
    while (const std::optional<std::uint32_t> number = frontier_.Take()) {
      const JumpNode node = frontier_.nodes()[*number];
      const Cell cell = node.cell.Unpack();
      Record(cell, TraceEvent::kClosed);
      if (target_.Contains(cell)) return Finish(Outcome::kFound, *number);
      if (!budget_.Work(swept_ / 32) || !budget_.Expand()) return StopForBudget();
      swept_ = 0;
      parent_ = *number;
      if (*number == 0) {
        ExpandStart(cell);
      } else {
        Expand(cell, node.length, node.direction);
      }
    }
    result_.reason = Reason::kUnreachable;
  }

 private:
  enum : int { kNorth, kNorthEast, kEast, kSouthEast, kSouth, kSouthWest, kWest, kNorthWest };
  // From a sweep's direction to those of its side scans.
  static constexpr int kToSide = Diagonals ? 1 : 2;
  static constexpr std::uint64_t kSweepLength = Diagonals ? kDiagonalLength : kStraightLength;

  void ExpandStart(Cell cell) {
    Go<kEast>(cell, 0);
    Go<kWest>(cell, 0);
    Go<kNorth>(cell, 0);
    Go<kSouth>(cell, 0);
    if constexpr (Diagonals) {
      Go<kNorthEast>(cell, 0);
      Go<kSouthEast>(cell, 0);
      Go<kSouthWest>(cell, 0);
      Go<kNorthWest>(cell, 0);
    }
  }

  void Expand(Cell cell, std::uint64_t length, int direction) {
    if (direction == kEast) return Continue<kEast>(cell, length);
    if (direction == kWest) return Continue<kWest>(cell, length);
    if constexpr (Diagonals) {
      return direction == kNorth ? Continue<kNorth>(cell, length) : Continue<kSouth>(cell, length);
    }
  }

  // Goes on from a jump point, and around the end of a wall on either side.
  template <int Direction>
  void Continue(Cell cell, std::uint64_t length) {
    Go<Direction>(cell, length);
    TurnIfForced<Direction, 1>(cell, length);
    TurnIfForced<Direction, 7>(cell, length);
  }

  template <int Direction, int Turn>
  void TurnIfForced(Cell cell, std::uint64_t length) {
    constexpr int kSide = (Direction + 2 * Turn) % 8;
    const Cell beside = cell + kSteps[kSide];
    if (problem_.rows.Test(beside - kSteps[Direction]) || !problem_.rows.Test(beside)) return;
    Go<kSide>(cell, length);
    if constexpr (Diagonals) Go<(Direction + Turn) % 8>(cell, length);
  }

  template <int Direction>
  void Go(Cell from, std::uint64_t length) {
    if constexpr (Diagonals ? Direction % 2 == 1 : Direction % 4 == 0) {
      Sweep<Direction>(from, length);
    } else {
      LookForGoal<Direction>(from, length, Scan<Direction>(from, length));
    }
  }

  // Returns the Jumper's answer.
  template <int Direction>
  [[gnu::always_inline]] int Scan(Cell from, std::uint64_t length) {
    const int jump = jumper_.template Straight<Direction>(from);
    if (jump > 0) {
      Offer(from + kSteps[Direction] * jump, length + jump * kStraightLength, Direction);
    }
    return jump;
  }

  template <int Direction>
  void LookForGoal(Cell from, std::uint64_t length, int jump) {
    if constexpr (Target::kIsPoint) {
      constexpr Cell kStep = kSteps[Direction];
      const Cell gap = target_.goal - from;
      const int steps = gap.x * kStep.x + gap.y * kStep.y;
      if (gap == kStep * steps && steps >= 0 && steps <= std::abs(jump)) {
        Offer(target_.goal, length + steps * kStraightLength, Direction);
      }
    }
  }

  template <int Direction>
  [[gnu::noinline, gnu::flatten]] void Sweep(Cell from, std::uint64_t length) {
    constexpr Cell kStep = kSteps[Direction];
    constexpr int kRight = (Direction + kToSide) % 8;
    constexpr int kLeft = (Direction + 8 - kToSide) % 8;
    int steps = 0;
    int jump = 0;
    while ((jump = jumper_.template Sweep<Direction>(from + kStep * steps)) > 0) {
      steps += jump;
      const Cell cell = from + kStep * steps;
      const std::uint64_t so_far = length + steps * kSweepLength;
      // The search ends when an arrival is closed, so there is no need to look beyond one.
      if (!Target::kIsPoint && target_.Contains(cell)) return Offer(cell, so_far, Direction);
      Scan<kRight>(cell, so_far);
      Scan<kLeft>(cell, so_far);
    }
    swept_ += steps;

    if constexpr (Target::kIsPoint) {
      const Cell gap = target_.goal - from;
      const int level = Diagonals ? std::min(gap.x * kStep.x, gap.y * kStep.y) : gap.y * kStep.y;
      if (level <= 0 || level > steps - jump) return;
      const Cell cell = from + kStep * level;
      const std::uint64_t so_far = length + level * kSweepLength;
      LookForGoal<kRight>(cell, so_far, jumper_.template Straight<kRight>(cell));
      LookForGoal<kLeft>(cell, so_far, jumper_.template Straight<kLeft>(cell));
    }
  }

  [[gnu::noinline, gnu::flatten]] void Offer(Cell cell, std::uint64_t length, int direction) {
    const JumpNode node = {length, PackedCell(cell), parent_,
                           static_cast<std::uint32_t>(direction)};
    const auto verdict = frontier_.Offer(node, [&] { return target_.Estimate(cell); });
    if (tracing_ && verdict == JumpFrontier::Verdict::kFirst) Record(cell, TraceEvent::kOpened);
  }

  void Record(Cell cell, TraceEvent event) {
    if (tracing_) RecordingTracer(result_, problem_.options.max_trace_events).Record(cell, event);
  }

  [[gnu::noinline]] void StopForBudget() {
    result_.reason = Reason::kBudget;
    if (!problem_.options.partial) return;
    const GoalSet goals(problem_, Heuristic::kZero);
    const auto best = std::ranges::min_element(frontier_.nodes(), {}, [&](const JumpNode& node) {
      return std::pair(goals.Remoteness(node.cell.Unpack()), node.length);
    });
    Finish(Outcome::kPartial, best - frontier_.nodes().begin());
  }

  void Finish(Outcome outcome, std::uint32_t last) {
    result_.outcome = outcome;
    result_.optimal = outcome == Outcome::kFound;
    const auto& nodes = frontier_.nodes();
    for (std::uint32_t at = last; at != 0; at = nodes[at].parent) {
      const Cell to = nodes[at].cell.Unpack();
      result_.path.push_back(to);
      result_.path.push_back(Elbow<Diagonals>(nodes[nodes[at].parent].cell.Unpack(), to));
    }
    result_.path.push_back(problem_.start);
    std::ranges::reverse(result_.path);
  }

  const Problem& problem_;
  const Jumper jumper_;
  const Target target_;
  Budget& budget_;
  JumpFrontier& frontier_;
  SearchResult& result_;
  const bool tracing_;
  std::uint32_t parent_ = 0;  // The node being expanded.
  int swept_ = 0;             // Steps, since the budget was last told.
};

}  // namespace wayline::server
