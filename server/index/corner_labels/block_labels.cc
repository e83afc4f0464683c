#include "server/index/corner_labels/block_labels.h"

#include <algorithm>
#include <array>
#include <bit>
#include <limits>

namespace wayline::server {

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
    // Among equal ways to a hub the first is kept, so the doors that serve most cells go first.
    sightings_ = graph_.sightings[block];
    std::ranges::sort(sightings_, std::greater(), [](const CornerGraph::Sighting& sighting) {
      return std::pair(std::popcount(sighting.seen_from), sighting.corner);
    });
    diagonals_ ? MeasureDoors<true>(block) : MeasureDoors<false>(block);

    std::size_t looked_at = 0;
    for (std::size_t door = 0; door < sightings_.size(); ++door) {
      const auto& label = labelling_.labels[sightings_[door].corner];
      for (const Labelling::Entry entry : label) {
        Lower(BestWaysTo(entry.hub), to_doors_[door], entry.distance);
      }
      looked_at += label.size();
    }
    StrikeCoveredHubs();
    const std::size_t first_door = merged_.doors_.size();
    for (std::size_t door = 0; door < sightings_.size(); ++door) {
      KeepBestEntries(door, merged_.doors_.size() - first_door);
    }

    for (const std::uint32_t hub : hubs_) slot_by_hub_[hub] = kNoSlot;
    hubs_.clear();
    best_.clear();
    return looked_at;
  }

  // A distance for each cell of the block, less 2^31 since any x86-64 can compare signed numbers
  // in fours. So a real one is negative, even with an entry's distance added.
  struct alignas(64) Distances : std::array<std::int32_t, Blocks::kCells> {};
  static constexpr std::int32_t kZero = std::numeric_limits<std::int32_t>::min();
  static constexpr std::int32_t kHidden = 0;  // To a door that the cell does not see.
  static constexpr std::int32_t kNone = -1;   // To a hub that the cell needs no way to.
  static constexpr std::uint32_t kNoSlot = ~0U;

  static void Lower(Distances& __restrict best, const Distances& __restrict via,
                    std::int32_t onward) {
    for (int cell = 0; cell < Blocks::kCells; ++cell) {
      best[cell] = std::min(best[cell], via[cell] + onward);
    }
  }

  // Strikes out the cells for which the way through `via` is as short. Returns whether it did.
  static bool Strike(Distances& __restrict best, const Distances& __restrict via,
                     std::int32_t onward) {
    std::int32_t struck = 0;
    for (int cell = 0; cell < Blocks::kCells; ++cell) {
      const std::int32_t as_short = via[cell] + onward > best[cell] ? 0 : kNone;
      struck |= as_short & ~best[cell];
      best[cell] |= as_short;
    }
    return struck != 0;
  }

  static int FirstInNeed(const Distances& best, int from) {
    while (from < Blocks::kCells && best[from] == kNone) ++from;
    return from;
  }

  // A cell needs no hub that has a more useful one on a shortest way to it. Missing such a case
  // only costs memory, so a hub that is far off the way for one cell is not tried for the rest.
  void StrikeCoveredHubs() {
    constexpr std::int64_t kFarOff = 4 * kStraightLength;
    std::ranges::sort(hubs_);
    for (const std::uint32_t hub : hubs_) {
      Distances& best = best_[slot_by_hub_[hub]];
      int cell = FirstInNeed(best, 0);
      for (const Labelling::Entry entry : labelling_.labels[labelling_.hubs[hub]]) {
        if (cell == Blocks::kCells || entry.hub == hub) break;
        if (slot_by_hub_[entry.hub] == kNoSlot) continue;
        const Distances& via = best_[slot_by_hub_[entry.hub]];
        const std::int64_t detour = std::int64_t{via[cell]} + entry.distance - best[cell];
        if (via[cell] != kNone && detour > kFarOff) continue;
        Strike(best, via, entry.distance);
        cell = FirstInNeed(best, cell);
      }
      if (cell == Blocks::kCells) slot_by_hub_[hub] = kNoSlot;
    }
  }

  template <bool Diagonals>
  void MeasureDoors(int block) {
    const Cell origin = graph_.blocks.OriginOf(block);
    to_doors_.resize(sightings_.size());
    for (std::size_t door = 0; door < sightings_.size(); ++door) {
      const Cell corner = graph_.corners[sightings_[door].corner].Unpack();
      for (int bit = 0; bit < Blocks::kCells; ++bit) {
        const Cell cell = origin + Cell{bit & 7, bit >> 3};
        const std::int32_t length = OpenLength<Diagonals>(cell, corner);
        to_doors_[door][bit] = kZero + length;
      }
      for (std::uint64_t hidden = ~sightings_[door].seen_from; hidden != 0; hidden &= hidden - 1) {
        to_doors_[door][std::countr_zero(hidden)] = kHidden;
      }
    }
  }

  Distances& BestWaysTo(std::uint32_t hub) {
    if (slot_by_hub_[hub] == kNoSlot) {
      slot_by_hub_[hub] = hubs_.size();
      hubs_.push_back(hub);
      best_.emplace_back().fill(kNone);
    }
    return best_[slot_by_hub_[hub]];
  }

  void KeepBestEntries(std::size_t door, std::uint32_t number) {
    const auto [corner, seen_from] = sightings_[door];
    const auto& label = labelling_.labels[corner];
    const std::size_t entries_before = merged_.entries_.size();
    for (std::size_t i = 0; i < label.size(); ++i) {
      const std::uint32_t slot = slot_by_hub_[label[i].hub];
      if (slot == kNoSlot || !Strike(best_[slot], to_doors_[door], label[i].distance)) continue;
      merged_.entries_.push_back(
          {number, label[i].hub, label[i].distance, labelling_.first_waypoints[corner][i]});
    }
    if (merged_.entries_.size() == entries_before) return;
    merged_.doors_.push_back(
        {{static_cast<std::uint32_t>(seen_from), static_cast<std::uint32_t>(seen_from >> 32)},
         graph_.corners[corner]});
  }

  const CornerGraph& graph_;
  const Labelling& labelling_;
  const bool diagonals_;
  BlockLabels& merged_;
  std::vector<CornerGraph::Sighting> sightings_;
  std::vector<Distances> to_doors_;  // One for each of those.
  std::vector<std::uint32_t> slot_by_hub_;
  std::vector<std::uint32_t> hubs_;  // That were given a slot.
  std::vector<Distances> best_;      // By slot.
};

std::optional<BlockLabels> BlockLabels::Build(const CornerGraph& graph, const Labelling& labelling,
                                              bool diagonals, BuildBudget& budget) {
  if (graph.corners.size() > 1 << kHubBits) return std::nullopt;
  BlockLabels merged;
  merged.blocks_ = graph.blocks;
  merged.starts_.push_back({0, 0});
  const std::size_t waypoint_bytes = labelling.waypoints.size() * sizeof(Labelling::Waypoint);
  Merger merger(graph, labelling, diagonals, merged);
  for (int block = 0; block < graph.blocks.count(); ++block) {
    if (graph.sightings[block].size() > 1 << kDoorBits) return std::nullopt;
    if (!budget.Work(1 + 8 * merger.Merge(block))) return std::nullopt;
    if (merged.entries_.size() - merged.starts_.back().entry > kMaxEntries) return std::nullopt;
    merged.starts_.push_back({static_cast<std::uint32_t>(merged.doors_.size()),
                              static_cast<std::uint32_t>(merged.entries_.size())});
    if (!budget.Fits(merged.bytes() + waypoint_bytes)) return std::nullopt;
  }
  merged.doors_.shrink_to_fit();
  merged.entries_.shrink_to_fit();
  return merged;
}

}  // namespace wayline::server
