#include "server/index/corner_labels/block_labels.h"

#include <algorithm>
#include <bit>
#include <limits>

#include "server/index/corner_labels/block_distances.h"

namespace wayline::server {

// Merges one block at a time: finds each cell's distance to each hub, strikes out the hubs that a
// cell can do without, and keeps the entries that give some cell one of the distances that remain.
class BlockLabels::Merger {
 public:
  Merger(const CornerGraph& graph, const Labelling& labelling, bool diagonals, BlockLabels& merged)
      : graph_(graph),
        labelling_(labelling),
        diagonals_(diagonals),
        merged_(merged),
        slot_by_hub_(graph.corners.size(), kNoSlot) {}

  // Appends the block's label. Returns how many entries it looked at.
  std::size_t Merge(int block) {
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2")) return MergeWithAvx2(block);
#endif
    return MergePortably(block);
  }

 private:
#ifdef __x86_64__
  [[gnu::target("avx2"), gnu::flatten]] std::size_t MergeWithAvx2(int block) {
    return MergePortably(block);
  }
#endif

  std::size_t MergePortably(int block) {
    // Among equal ways to a hub the first is kept, so the corners that serve most cells go first.
    sightings_ = graph_.sightings[block];
    std::ranges::sort(sightings_, std::greater(), [](const CornerGraph::Sighting& sighting) {
      return std::pair(std::popcount(sighting.seen_from), sighting.corner);
    });
    diagonals_ ? MeasureCorners<true>(block) : MeasureCorners<false>(block);

    std::size_t looked_at = 0;
    for (std::size_t corner = 0; corner < sightings_.size(); ++corner) {
      const auto& label = labelling_.labels[sightings_[corner].corner];
      for (const Labelling::Entry entry : label) {
        BestWaysTo(entry.hub).Lower(to_corners_[corner], entry.distance);
      }
      looked_at += label.size();
    }
    StrikeCoveredHubs();
    const std::size_t first_corner = merged_.corners_.size();
    for (std::size_t corner = 0; corner < sightings_.size(); ++corner) {
      KeepBestEntries(corner, merged_.corners_.size() - first_corner);
    }

    for (const std::uint32_t hub : hubs_) slot_by_hub_[hub] = kNoSlot;
    hubs_.clear();
    best_.clear();
    return looked_at;
  }

  static constexpr std::uint32_t kNoSlot = std::numeric_limits<std::uint32_t>::max();

  // A cell needs no hub that has a more useful one on a shortest way to it. Missing such a case
  // only costs memory, so a hub that is far off the way for one cell is not tried for the rest.
  void StrikeCoveredHubs() {
    constexpr std::int64_t kFarOff = 4 * kStraightLength;
    std::ranges::sort(hubs_);
    for (const std::uint32_t hub : hubs_) {
      HubDistances& best = best_[slot_by_hub_[hub]];
      int cell = best.FirstInNeed(0);
      for (const Labelling::Entry entry : labelling_.labels[labelling_.hubs[hub]]) {
        if (cell == Blocks::kCells || entry.hub == hub) break;
        if (slot_by_hub_[entry.hub] == kNoSlot) continue;
        const HubDistances& via = best_[slot_by_hub_[entry.hub]];
        if (via.Needs(cell) && best.Detour(cell, via, entry.distance) > kFarOff) continue;
        best.Strike(via, entry.distance);
        cell = best.FirstInNeed(cell);
      }
      if (cell == Blocks::kCells) slot_by_hub_[hub] = kNoSlot;
    }
  }

  template <bool Diagonals>
  void MeasureCorners(int block) {
    const Cell origin = graph_.blocks.OriginOf(block);
    to_corners_.resize(sightings_.size());
    for (std::size_t corner = 0; corner < sightings_.size(); ++corner) {
      const auto [id, seen_from] = sightings_[corner];
      to_corners_[corner].Measure<Diagonals>(origin, graph_.corners[id].Unpack(), seen_from);
    }
  }

  HubDistances& BestWaysTo(std::uint32_t hub) {
    if (slot_by_hub_[hub] == kNoSlot) {
      slot_by_hub_[hub] = hubs_.size();
      hubs_.push_back(hub);
      best_.emplace_back();
    }
    return best_[slot_by_hub_[hub]];
  }

  void KeepBestEntries(std::size_t corner, std::uint32_t number) {
    const auto [id, seen_from] = sightings_[corner];
    const auto& label = labelling_.labels[id];
    const std::size_t entries_before = merged_.entries_.size();
    for (std::size_t i = 0; i < label.size(); ++i) {
      const std::uint32_t slot = slot_by_hub_[label[i].hub];
      if (slot == kNoSlot || !best_[slot].Strike(to_corners_[corner], label[i].distance)) continue;
      merged_.entries_.push_back(
          {number, label[i].hub, label[i].distance, labelling_.first_waypoints[id][i]});
    }
    if (merged_.entries_.size() == entries_before) return;
    merged_.corners_.push_back(
        {{static_cast<std::uint32_t>(seen_from), static_cast<std::uint32_t>(seen_from >> 32)},
         graph_.corners[id]});
  }

  const CornerGraph& graph_;
  const Labelling& labelling_;
  const bool diagonals_;
  BlockLabels& merged_;
  std::vector<CornerGraph::Sighting> sightings_;
  std::vector<CornerDistances> to_corners_;  // One for each of those.
  std::vector<std::uint32_t> slot_by_hub_;
  std::vector<std::uint32_t> hubs_;  // That were given a slot.
  std::vector<HubDistances> best_;   // By slot.
};

std::optional<BlockLabels> BlockLabels::Build(const CornerGraph& graph, const Labelling& labelling,
                                              bool diagonals, BuildBudget& budget) {
  if (graph.corners.size() > 1 << kHubBits) return std::nullopt;
  BlockLabels merged;
  merged.blocks_ = graph.blocks;
  merged.starts_.push_back({0, 0});
  const std::size_t waypoint_bytes = labelling.waypoints.size() * sizeof(Labelling::Waypoint);
  MemoryCharge while_merging(MemoryUse::kDerived);
  Merger merger(graph, labelling, diagonals, merged);
  for (int block = 0; block < graph.blocks.count(); ++block) {
    if (graph.sightings[block].size() > 1 << kCornerBits) return std::nullopt;
    if (!budget.Work(1 + 8 * merger.Merge(block))) return std::nullopt;
    if (merged.entries_.size() - merged.starts_.back().entry > kMaxEntries) return std::nullopt;
    merged.starts_.push_back({static_cast<std::uint32_t>(merged.corners_.size()),
                              static_cast<std::uint32_t>(merged.entries_.size())});
    while_merging.Resize(merged.bytes());
    if (!budget.Fits(merged.bytes() + waypoint_bytes)) return std::nullopt;
  }
  merged.corners_.shrink_to_fit();
  merged.entries_.shrink_to_fit();
  return merged;
}

}  // namespace wayline::server
