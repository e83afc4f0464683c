#include "server/index/border_labels/growing_labels.h"

#include <memory>
#include <utility>

#include "absl/container/flat_hash_map.h"

namespace wayline::server::overlay {

template <typename Cost>
GrowingLabels<Cost>::GrowingLabels(const TileLevels<Cost>& levels, Flow flow)
    : labels_(levels.leaves().size()) {
  absl::flat_hash_map<const Leaf<Cost>*, std::shared_ptr<const Leaf<Cost>>> reversed;
  for (int number = 0; number < levels.leaves().size(); ++number) {
    const std::shared_ptr<const Leaf<Cost>>& leaf =
        levels.leaves()[levels.leaves().PlaceOf(number)];
    if (flow == Flow::kForward) {
      leaves_.push_back(leaf);
      continue;
    }
    std::shared_ptr<const Leaf<Cost>>& backward = reversed[leaf.get()];
    if (!backward) {
      backward = std::make_shared<const Leaf<Cost>>(leaf->patch(), leaf->ports(), flow);
      bytes_ += backward->bytes();
    }
    leaves_.push_back(backward);
  }
}

template <typename Cost>
void GrowingLabels<Cost>::Add(std::uint32_t hub, std::span<const Gate<Cost>> gates,
                              std::span<const Gate<Cost>> link_ends) {
  addresses_.clear();
  for (const Gate<Cost>& gate : gates) {
    OfLeaf& label = labels_[gate.leaf];
    if (label.groups.empty() || label.groups.back().hub != hub) {
      label.groups.push_back({hub, 0});
      bytes_ += sizeof(KnownHub<Cost>);
    }
    ++label.groups.back().gates;
    addresses_.push_back({gate.leaf, static_cast<std::uint32_t>(label.gates.size())});
    label.gates.push_back({gate.cost, static_cast<int>(gate.lane)});
  }
  for (std::uint32_t i = 0; i < link_ends.size(); ++i) {
    addresses_.push_back({Address::kLinkEnds, static_cast<std::uint32_t>(link_ends_.size() + i)});
  }
  const auto after = [&](const Gate<Cost>& gate) {
    return gate.next == Gate<Cost>::kAtHub ? Address{0, gate.next} : addresses_[gate.next];
  };
  for (const Gate<Cost>& gate : gates) labels_[gate.leaf].next.push_back(after(gate));
  for (const Gate<Cost>& end : link_ends) link_ends_.push_back({end, after(end)});
  bytes_ += (gates.size() + link_ends.size()) * sizeof(Gate<Cost>);
}

template <typename Cost>
SideLabels<Cost> GrowingLabels<Cost>::Finish() && {
  std::vector<std::uint32_t> first_of_leaf;
  std::uint32_t gates = 0;
  std::size_t groups = 0;
  for (const OfLeaf& label : labels_) {
    first_of_leaf.push_back(std::exchange(gates, gates + label.gates.size()));
    groups += label.groups.size();
  }
  const auto position_of = [&](Address address) {
    if (address.position == Gate<Cost>::kAtHub) return address.position;
    return address.position +
           (address.list == Address::kLinkEnds ? gates : first_of_leaf[address.list]);
  };

  SideLabels<Cost> side;
  absl::flat_hash_map<const Leaf<Cost>*, std::uint32_t> copied;
  for (const std::shared_ptr<const Leaf<Cost>>& leaf : leaves_) {
    const auto [first, is_new] = copied.try_emplace(leaf.get(), side.ways.size());
    if (is_new) side.ways.insert(side.ways.end(), leaf->ways().begin(), leaf->ways().end());
    side.first_way.push_back(first->second);
  }
  side.ways.shrink_to_fit();
  leaves_.clear();
  side.hubs.reserve(groups + 1);
  side.gates.reserve(gates + link_ends_.size());
  for (std::uint32_t leaf = 0; leaf < labels_.size(); ++leaf) {
    const OfLeaf label = std::move(labels_[leaf]);
    side.first_hub.push_back(side.hubs.size());
    std::size_t i = 0;
    for (const Group group : label.groups) {
      side.hubs.push_back(
          {group.hub, static_cast<std::uint32_t>(side.gates.size()), label.gates[i].cost});
      for (const std::size_t end = i + group.gates; i < end; ++i) {
        side.gates.push_back({label.gates[i].cost, position_of(label.next[i]), leaf,
                              static_cast<std::uint32_t>(label.gates[i].lane),
                              label.next[i].list == Address::kLinkEnds});
      }
    }
  }
  side.first_hub.push_back(side.hubs.size());
  side.hubs.push_back({.first_gate = gates});
  for (const LinkEnd& end : link_ends_) {
    side.gates.push_back(end.gate);
    side.gates.back().next = position_of(end.next);
  }
  return side;
}

template class GrowingLabels<NarrowCost>;
template class GrowingLabels<WideCost>;

}  // namespace wayline::server::overlay
