#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <functional>
#include <queue>
#include <utility>
#include <vector>

#include "server/search/workspace.h"

namespace wayline::server {

// A priority queue for whole-number keys that never fall (Dial). The keys just ahead have a ring of
// buckets, each a stack; any further ones wait in a heap, so no spread of costs can make it slow.
class BucketQueue {
 public:
  struct Entry {
    std::uint32_t item;
    std::uint32_t below;  // In its bucket.
  };

  void Reset(std::uint64_t least_key) {
    for (std::size_t word = 0; word < occupied_.size(); ++word) {
      for (std::uint64_t& bits = occupied_[word]; bits != 0; bits &= bits - 1) {
        tops_[word * 64 + std::countr_zero(bits)] = 0;
      }
    }
    entries_.assign(1, {});
    far_ = {};
    in_ring_ = 0;
    key_ = least_key;
  }

  // A key below the current one counts as that.
  void Push(std::uint64_t key, std::uint32_t item) {
    key = std::max(key, key_);
    if (key - key_ >= kBuckets) [[unlikely]] {
      far_.emplace(key, item);
      return;
    }
    const std::uint32_t bucket = key % kBuckets;
    entries_.push_back({item, tops_[bucket]});
    tops_[bucket] = entries_.size() - 1;
    occupied_[bucket / 64] |= std::uint64_t{1} << bucket % 64;
    ++in_ring_;
  }

  bool empty() const { return in_ring_ == 0 && far_.empty(); }
  // Whether the next item has the key of the last.
  bool HasMoreOfKey() const { return tops_[key_ % kBuckets] != 0; }

  // The queue must not be empty.
  std::uint32_t Pop() {
    if (!HasMoreOfKey()) Advance();
    std::uint32_t& top = tops_[key_ % kBuckets];
    const Entry entry = entries_[top];
    top = entry.below;
    --in_ring_;
    return entry.item;
  }

  void Trim() {
    TrimList(entries_);
    far_ = {};
  }
  std::size_t bytes() const { return BytesOf(entries_) + far_.size() * sizeof(FarEntry); }

  // Of the item last popped.
  std::uint64_t key() const { return key_; }

 private:
  static constexpr std::uint64_t kBuckets = 2048;
  using FarEntry = std::pair<std::uint64_t, std::uint32_t>;

  void Advance() {
    occupied_[key_ % kBuckets / 64] &= ~(std::uint64_t{1} << key_ % 64);
    if (in_ring_ == 0) {
      key_ = far_.top().first;
    } else {
      std::uint64_t ahead = 0;
      while ((ahead = occupied_[key_ % kBuckets / 64] >> key_ % 64) == 0) key_ = (key_ | 63) + 1;
      key_ += std::countr_zero(ahead);
    }
    for (; !far_.empty() && far_.top().first - key_ < kBuckets; far_.pop()) {
      Push(far_.top().first, far_.top().second);
    }
  }

  std::array<std::uint32_t, kBuckets> tops_ = {};  // Into `entries_`; 0 is none.
  std::array<std::uint64_t, kBuckets / 64> occupied_ = {};
  std::vector<Entry> entries_;
  std::priority_queue<FarEntry, std::vector<FarEntry>, std::greater<>> far_;
  std::size_t in_ring_ = 0;
  std::uint64_t key_ = 0;
};

}  // namespace wayline::server
