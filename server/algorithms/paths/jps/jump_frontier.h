#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <vector>

#include "server/search/node_table.h"
#include "server/search/workspace.h"
#include "server/spaces/packed_cell.h"

namespace wayline::server {

// One way to a jump point.
struct JumpNode {
  std::uint64_t length;
  PackedCell cell;
  std::uint32_t parent : 28;    // The first node is its own.
  std::uint32_t direction : 3;  // Of the last step, in kSteps.
  std::uint32_t outdated : 1;   // A shorter way has been found since.
};

// A node's place in the open list, in one word: by length plus estimate, and then the newest first.
//
// It keeps only the low 32 bits of that sum, as a clock keeps only the hour. The sums in the list
// at one time differ by less than two jumps across the largest map, which is under half a turn of
// the clock, so the shorter way round tells which comes first.
class JumpRank {
 public:
  JumpRank() = default;
  JumpRank(std::uint64_t length_and_estimate, std::uint32_t node)
      : bits_(length_and_estimate << 32 | (kLastNode - node)) {}

  std::uint32_t node() const { return kLastNode - static_cast<std::uint32_t>(bits_); }
  bool Precedes(JumpRank other) const { return static_cast<std::int64_t>(bits_ - other.bits_) < 0; }

 private:
  static constexpr std::uint32_t kLastNode = std::numeric_limits<std::uint32_t>::max();

  std::uint64_t bits_;
};

// The nodes and the open list of a jump point search. Jump points are few and far apart, so a hash
// table that grows with the search stays in the first-level cache where a table by cell would not.
class JumpFrontier {
 public:
  void Clear() {
    nodes_.clear();
    heap_.clear();
    Rehash(kFirstSlotBits);
  }

  void Trim() {
    TrimList(nodes_);
    TrimList(heap_);
    TrimList(slots_);
  }

  std::size_t bytes() const { return BytesOf(nodes_, heap_, slots_); }

  const std::vector<JumpNode>& nodes() const { return nodes_; }

  enum class Verdict : std::uint8_t { kRefused, kShorter, kFirst };

  // Opens the node unless as short a way to its cell is known. The estimate must be consistent to
  // within rounding.
  template <typename Estimate>
  Verdict Offer(JumpNode node, Estimate estimate) {
    Slot& slot = SlotOf(node.cell.bits());
    const bool first = slot.empty();
    if (!first) {
      if (nodes_[slot.node].length <= node.length) return Verdict::kRefused;
      nodes_[slot.node].outdated = 1;
    }
    const std::uint32_t number = nodes_.size();
    slot = {node.cell.bits(), number};
    nodes_.push_back(node);
    heap_.emplace_back();
    Raise(heap_.size() - 1, JumpRank(node.length + estimate(), number));
    if (number * 4 > slots_.size()) Rehash(slot_bits_ + 2);
    return first ? Verdict::kFirst : Verdict::kShorter;
  }

  // The open node of the least length plus estimate, and of those the newest.
  std::optional<std::uint32_t> Take() {
    while (!heap_.empty()) {
      const std::uint32_t number = heap_.front().node();
      Pop();
      if (!nodes_[number].outdated) return number;
    }
    return std::nullopt;
  }

 private:
  static constexpr int kFirstSlotBits = 10;
  // No packed cell has its top bit set.
  static constexpr std::uint32_t kNoCell = std::numeric_limits<std::uint32_t>::max();
  // 2^64 over the golden ratio, which spreads nearby cells over the top bits of a product.
  static constexpr std::uint64_t kSpreader = 0x9e3779b97f4a7c15;

  struct Slot {
    bool empty() const { return cell == kNoCell; }

    std::uint32_t cell;
    std::uint32_t node;
  };

  // The cell's slot, or the empty one that it would take.
  Slot& SlotOf(std::uint32_t cell) {
    std::size_t at = cell * kSpreader >> (64 - slot_bits_);
    while (slots_[at].cell != cell && !slots_[at].empty()) {
      at = (at + 1) & (slots_.size() - 1);
    }
    return slots_[at];
  }

  [[gnu::noinline]] void Rehash(int slot_bits) {
    slot_bits_ = slot_bits;
    slots_.assign(std::size_t{1} << slot_bits, {kNoCell, kNoCell});
    for (std::uint32_t i = 0; i < nodes_.size(); ++i) {
      const std::uint32_t cell = nodes_[i].cell.bits();
      SlotOf(cell) = {cell, i};
    }
  }

  void Raise(std::size_t hole, JumpRank key) {
    for (; hole > 0 && key.Precedes(heap_[(hole - 1) / 2]); hole = (hole - 1) / 2) {
      heap_[hole] = heap_[(hole - 1) / 2];
    }
    heap_[hole] = key;
  }

  // Moves the hole at the top down to a leaf, and raises the last key from there.
  void Pop() {
    const std::size_t last = heap_.size() - 1;
    const JumpRank key = heap_[last];
    std::size_t hole = 0;
    for (std::size_t child = 1; child < last; child = 2 * hole + 1) {
      child += heap_[child + 1].Precedes(heap_[child]) ? 1 : 0;
      heap_[hole] = heap_[child];
      hole = child;
    }
    Raise(hole, key);
    heap_.pop_back();
  }

  std::vector<JumpNode> nodes_;
  std::vector<JumpRank> heap_;  // A binary one.
  std::vector<Slot> slots_;
  int slot_bits_ = 0;
};

}  // namespace wayline::server
