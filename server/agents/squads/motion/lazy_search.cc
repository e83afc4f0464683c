#include <algorithm>
#include <deque>
#include <iterator>

#include "absl/container/flat_hash_map.h"
#include "absl/container/inlined_vector.h"
#include "absl/types/span.h"
#include "server/agents/squads/motion/group_search.h"
#include "server/agents/squads/motion/pibt.h"

namespace wayline::server::squads {
namespace {

class LazySearch {
 public:
  LazySearch(std::span<const Mover> movers, SplitMix& random, Effort& effort)
      : movers_(movers), random_(random), effort_(effort), pibt_(movers, random, effort) {}

  Finding Run(std::int64_t work) {
    const std::int64_t until = effort_.spent() + work;
    Booking booking(effort_);
    std::vector<Node*> open = {&AddFirst()};
    while (!open.empty() && closest_->away > 0) {
      const std::size_t bytes = nodes_.size() * NodeBytes() + open.capacity() * sizeof(void*);
      if (bytes > kSearchRoom) return Ending(Finding::Verdict::kOutOfRoom);
      if (effort_.spent() > until || !effort_.Expand() || !booking.Cover(bytes)) break;
      Node& node = *open.back();
      if (node.dictated.size() > movers_.size()) {
        open.pop_back();
      } else if (Propose(node)) {
        const auto known = seen_.find(absl::MakeConstSpan(pibt_.next()));
        Node* next = known == seen_.end() ? &AddAfter(node) : known->second;
        if (next != &node) open.push_back(next);
      }
    }
    if (effort_.stopped()) return Ending(Finding::Verdict::kOutOfWork);
    if (closest_->away == 0) return Found(booking);
    return Ending(open.empty() ? Finding::Verdict::kImpossible : Finding::Verdict::kOutOfWork);
  }

 private:
  struct Node {
    Formation formation;
    const Node* parent = nullptr;
    std::vector<int> order;  // By priority: those who have been away longest come first.
    int away = 0;            // How many have not arrived. They lead `order`.
    std::uint32_t salt = 0;
    // For the next proposal: which option each of the first few in `order` must take. It counts up
    // like an odometer, and gains a digit when it has been all the way round.
    std::vector<std::uint32_t> dictated;
  };

  std::size_t NodeBytes() const {
    return sizeof(Node) + 96 + movers_.size() * (sizeof(Cell) + sizeof(int));
  }

  Node& AddFirst() {
    std::vector<std::pair<std::uint32_t, int>> by_distance;
    by_distance.reserve(movers_.size());
    for (int i = 0; i < std::ssize(movers_); ++i) {
      by_distance.emplace_back(kFar - movers_[i].DistanceFrom(movers_[i].start), i);
    }
    std::ranges::sort(by_distance);
    for (const auto& [unused, mover] : by_distance) seniority_.push_back(mover);
    return Add(StartsOf(movers_), nullptr, {});
  }

  Node& AddAfter(const Node& parent) { return Add(pibt_.next(), &parent, parent.order); }

  // Those who are still away keep their order. Any that have just been displaced come next.
  Node& Add(const Formation& formation, const Node* parent, std::span<const int> earlier_order) {
    Node& node = nodes_.emplace_back(Node{formation, parent});
    node.salt = random_.Next();
    node.order.reserve(movers_.size());
    const auto away = [&](int mover) { return !movers_[mover].ArrivesAt(formation[mover]); };
    for (const int mover : earlier_order) {
      if (away(mover)) node.order.push_back(mover);
    }
    if (parent == nullptr) std::ranges::copy_if(seniority_, std::back_inserter(node.order), away);
    node.away = node.order.size();
    std::ranges::remove_copy_if(seniority_, std::back_inserter(node.order), away);
    seen_.emplace(absl::MakeConstSpan(node.formation), &node);
    if (closest_ == nullptr || node.away < closest_->away) closest_ = &node;
    return node;
  }

  // Whether the node's next dictated moves lead to a formation, which is then the Pibt's.
  bool Propose(Node& node) {
    pibt_.Begin(node.formation);
    std::vector<std::uint32_t>& digits = node.dictated;
    radices_.clear();
    bool possible = true;
    while (possible && radices_.size() < digits.size()) {
      const int mover = node.order[radices_.size()];
      const Cell from = node.formation[mover];
      absl::InlinedVector<Cell, 9> options = {from};
      movers_[mover].ground->ForEachMoveFrom(
          from, [&](Cell to, int, const Hop*) { options.push_back(to); });
      const std::uint64_t choice = digits[radices_.size()] + SplitMix(node.salt + mover).Next() / 2;
      possible = pibt_.Force(mover, options[choice % options.size()]);
      radices_.push_back(options.size());
    }
    // After a collision this skips all the readings that begin in the same way.
    std::size_t place = radices_.size();
    std::fill(digits.begin() + place, digits.end(), 0);
    while (place > 0 && ++digits[place - 1] == radices_[place - 1]) digits[--place] = 0;
    if (place == 0) digits.push_back(0);
    return possible && pibt_.Finish(node.order);
  }

  Finding Ending(Finding::Verdict verdict) const {
    return {.verdict = verdict, .closest = closest_->formation};
  }

  Finding Found(Booking& booking) const {
    if (!booking.Cover(2 * nodes_.size() * NodeBytes())) return {};
    Finding finding = Ending(Finding::Verdict::kFound);
    for (const Node* node = closest_; node != nullptr; node = node->parent) {
      finding.manoeuvre.push_back(node->formation);
    }
    std::ranges::reverse(finding.manoeuvre);
    return finding;
  }

  std::span<const Mover> movers_;
  SplitMix& random_;
  Effort& effort_;
  Pibt pibt_;
  std::vector<int> seniority_;  // Breaks ties in priority: the longest trip first.
  std::deque<Node> nodes_;
  absl::flat_hash_map<absl::Span<const Cell>, Node*> seen_;
  const Node* closest_ = nullptr;
  std::vector<std::uint32_t> radices_;
};

}  // namespace

Finding SearchLazily(std::span<const Mover> movers, std::int64_t work, SplitMix& random,
                     Effort& effort) {
  return LazySearch(movers, random, effort).Run(work);
}

}  // namespace wayline::server::squads
