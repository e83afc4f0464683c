#include <algorithm>
#include <array>
#include <functional>
#include <queue>
#include <tuple>

#include "absl/container/flat_hash_map.h"
#include "server/agents/squads/motion/group_search.h"
#include "server/spaces/packed_cell.h"

namespace wayline::server::squads {
namespace {

// A tick costs 1 for each mover that has not finished. One that has arrived may finish, and then
// never moves again. That makes a sum of arrival ticks the cost of a path.
class ExactSearch {
 public:
  ExactSearch(std::span<const Mover> movers, std::uint64_t sum_below, Effort& effort)
      : movers_(movers), count_(movers.size()), sum_below_(sum_below), effort_(effort) {}

  Finding Run(std::int64_t work) {
    const std::int64_t until = effort_.spent() + work;
    Booking booking(effort_);
    // The starts are the moves of a tick before the first.
    std::uint32_t left = 0;
    for (const Mover& mover : movers_) {
      left += TicksLeft(mover, mover.start);
      nodes_.push_back({.parent = static_cast<std::uint32_t>(nodes_.size()) - 1,
                        .cell = PackedCell(mover.start),
                        .left = left,
                        .mover = static_cast<std::uint8_t>(nodes_.size())});
    }
    open_.emplace(left, left, count_ - 1);

    while (!open_.empty()) {
      const std::size_t bytes = BytesOf(nodes_) + 2 * open_.size() * sizeof(Entry) +
                                costs_.capacity() * (sizeof(State) + sizeof(std::uint32_t) + 1);
      if (bytes > kSearchRoom / 2) return {.verdict = Finding::Verdict::kOutOfRoom};
      if (effort_.spent() > until || !effort_.Expand() || !booking.Cover(bytes)) return {};
      const std::uint32_t node = std::get<2>(open_.top());
      open_.pop();
      if (nodes_[node].finished + 1 == 1 << count_ && nodes_[node].mover + 1 == count_) {
        return {.verdict = Finding::Verdict::kFound, .manoeuvre = Trace(node)};
      }
      Expand(node);
    }
    return effort_.stopped() ? Finding{} : Finding{.verdict = Finding::Verdict::kImpossible};
  }

 private:
  // One mover's move. A tick is a chain with a node for each mover.
  struct Node {
    std::uint32_t parent = 0;
    PackedCell cell;
    std::uint32_t cost = 0;
    std::uint32_t left = 0;     // A lower bound on the cost to come.
    std::uint8_t finished = 0;  // A bit for each mover.
    std::uint8_t mover = 0;
  };
  using State = std::pair<std::array<std::uint32_t, kMostForExactSearch>, std::uint8_t>;
  using Entry = std::tuple<std::uint64_t, std::uint32_t, std::uint32_t>;  // Sum, left, node.

  static std::uint32_t TicksLeft(const Mover& mover, Cell cell) {
    if (mover.idle()) return 0;
    const std::uint32_t distance = mover.DistanceFrom(cell);
    if (distance == kFar) return kFar;
    if (distance <= mover.near_enough) return 0;
    return (distance - mover.near_enough - 1) / mover.distances->step() + 1;
  }

  void Expand(std::uint32_t index) {
    const Node node = nodes_[index];
    const int turn = (node.mover + 1) % count_;
    // Those before `turn` have moved on this tick.
    std::array<Move, kMostForExactSearch> moves;
    std::uint32_t at = index;
    for (int i = turn; i-- > 0; at = nodes_[at].parent) moves[i].to = nodes_[at].cell.Unpack();
    for (int i = count_; i-- > 0; at = nodes_[at].parent) {
      moves[i].from = nodes_[at].cell.Unpack();
      moves[i].size = movers_[i].size();
    }
    if (turn == 0) {
      for (int i = 0; i < count_; ++i) moves[i].to = moves[i].from;
      const auto known = costs_.find(StateOf(moves, node.finished));
      if (known != costs_.end() && known->second < node.cost) return;
    }

    const Mover& mover = movers_[turn];
    const Cell from = moves[turn].from;
    const std::uint32_t left_here = TicksLeft(mover, from);
    const auto add = [&](Cell to, bool finishes) {
      effort_.Spend(4);
      moves[turn].to = to;
      for (int i = 0; i < turn; ++i) {
        if (Collide(mover.ground->lattice(), moves[turn], moves[i])) return;
      }
      const std::uint32_t left_there = TicksLeft(mover, to);
      if (left_there == kFar) return;
      const Node next = {.parent = index,
                         .cell = PackedCell(to),
                         .cost = node.cost + (finishes ? 0 : 1),
                         .left = node.left - left_here + left_there,
                         .finished = static_cast<std::uint8_t>(node.finished | finishes << turn),
                         .mover = static_cast<std::uint8_t>(turn)};
      const std::uint64_t sum = std::uint64_t{next.cost} + next.left;
      if (sum >= sum_below_) return;
      if (turn + 1 == count_) {
        const auto [known, is_new] = costs_.try_emplace(StateOf(moves, next.finished), next.cost);
        if (!is_new && known->second <= next.cost) return;
        known->second = next.cost;
      }
      open_.emplace(sum, next.left, nodes_.size());
      nodes_.push_back(next);
    };
    if (left_here == 0) add(from, true);
    if ((node.finished >> turn & 1) != 0) return;
    add(from, false);
    mover.ground->ForEachMoveFrom(from, [&](Cell to, int, const Hop*) { add(to, false); });
  }

  State StateOf(const std::array<Move, kMostForExactSearch>& moves, std::uint8_t finished) const {
    State state = {{}, finished};
    for (int i = 0; i < count_; ++i) state.first[i] = PackedCell(moves[i].to).bits();
    return state;
  }

  Manoeuvre Trace(std::uint32_t at) const {
    Manoeuvre manoeuvre;
    while (at < nodes_.size()) {
      Formation& formation = manoeuvre.emplace_back(count_);
      for (int i = count_; i-- > 0; at = nodes_[at].parent) formation[i] = nodes_[at].cell.Unpack();
    }
    std::ranges::reverse(manoeuvre);
    manoeuvre.pop_back();  // On the last tick they only finish.
    return manoeuvre;
  }

  std::span<const Mover> movers_;
  int count_;
  std::uint64_t sum_below_;
  Effort& effort_;
  std::vector<Node> nodes_;
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> open_;
  absl::flat_hash_map<State, std::uint32_t> costs_;  // Between ticks.
};

}  // namespace

Finding SearchExactly(std::span<const Mover> movers, std::int64_t work, Effort& effort,
                      std::uint64_t sum_below) {
  return ExactSearch(movers, sum_below, effort).Run(work);
}

}  // namespace wayline::server::squads
