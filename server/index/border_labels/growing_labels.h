#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "server/index/border_labels/side_labels.h"
#include "server/index/overlay/tile_levels.h"

namespace wayline::server::overlay {

// SideLabels while hubs are still being added.
template <typename Cost>
class GrowingLabels {
 public:
  GrowingLabels(const TileLevels<Cost>& levels, Flow flow);

  const Leaf<Cost>& leaf(int number) const { return *leaves_[number]; }

  // Adds a hub's gates, those of one leaf together and the cheapest first, and after them the far
  // ends of its links. Each `next` is a position in the two lists as one.
  void Add(std::uint32_t hub, std::span<const Gate<Cost>> gates,
           std::span<const Gate<Cost>> link_ends);

  // Calls visit(hub, gates) for each hub that a leaf knows.
  template <typename Visit>
  void ForEachHub(int leaf, Visit visit) const {
    const OfLeaf& label = labels_[leaf];
    const Entry<Cost>* first = label.gates.data();
    for (const Group group : label.groups) {
      visit(group.hub, std::span(first, group.gates));
      first += group.gates;
    }
  }

  // About what the finished labels will take.
  std::size_t bytes() const { return bytes_; }
  SideLabels<Cost> Finish() &&;

 private:
  struct Group {
    std::uint32_t hub;
    std::uint32_t gates;
  };
  // Where a gate is kept: in a leaf's lists, or among the ends of links.
  struct Address {
    static constexpr std::uint32_t kLinkEnds = Gate<Cost>::kMostLeaves - 1;

    std::uint32_t list;
    std::uint32_t position;  // Or kAtHub.
  };
  struct OfLeaf {
    std::vector<Group> groups;
    std::vector<Entry<Cost>> gates;
    std::vector<Address> next;  // Beside `gates`. The next is a link's end only by that link.
  };
  struct LinkEnd {
    Gate<Cost> gate;
    Address next;
  };

  std::vector<std::shared_ptr<const Leaf<Cost>>> leaves_;
  std::vector<OfLeaf> labels_;
  std::vector<LinkEnd> link_ends_;
  std::vector<Address> addresses_;  // Of what is being added.
  std::size_t bytes_ = 0;
};

}  // namespace wayline::server::overlay
