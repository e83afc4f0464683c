#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory>
#include <span>
#include <utility>
#include <vector>

namespace wayline::server {

// Items that have a `cost`, sorted only into bands of one width, and taken a band at a time. A
// window of kBands bands moves up as they are emptied, and all that lie beyond it share one more.
template <typename Item>
class CostBands {
 public:
  static constexpr int kChunkItems = 62;
  static constexpr int kRoom = 4;

  // Where the items of a band go. A caller may write kRoom at `next`, and keep any number.
  struct Tail {
    Item* next = nullptr;
    Item* end = nullptr;
  };

  void Reset(double band_width) {
    bands_per_cost_ = 1 / band_width;
    window_start_ = 0;
    current_ = 0;
    tails_.fill({});
    newest_.fill(nullptr);
    occupied_.fill(0);
    spare_ = nullptr;
    for (const auto& chunk : chunks_) Recycle(chunk.get());
  }

  // `cost` is no less than that of the item being visited.
  Tail& TailFor(double cost) {
    const int band = std::min<double>((cost - window_start_) * bands_per_cost_, kBands);
    if (tails_[band].end - tails_[band].next < kRoom) [[unlikely]] {
      Extend(band);
    }
    return tails_[band];
  }
  void Push(const Item& item) { *TailFor(item.cost).next++ = item; }

  // Calls visit(items) on the items of the lowest band, some at a time, until none is left or it
  // returns false. Items that it adds to that band wait until all the earlier ones have had a turn.
  template <typename Visit>
  bool Drain(Visit visit) {
    while (FindLowestBand()) {
      for (Chunk* chunk = Detach(current_); chunk != nullptr; chunk = Recycle(chunk)) {
        if (!visit(std::span(chunk->items.data(), chunk->count))) return false;
      }
    }
    return true;
  }

  void Trim() { chunks_.resize(std::min(chunks_.size(), kKeptChunks)); }
  std::size_t bytes() const { return sizeof(*this) + chunks_.size() * sizeof(Chunk); }

 private:
  static constexpr int kBands = 4096;
  static constexpr std::size_t kKeptChunks = 4096;

  struct Chunk {
    std::array<Item, kChunkItems> items;
    Chunk* older;
    std::size_t count;  // Set once it is no longer being filled.
  };

  void Seal(int band) {
    if (newest_[band] != nullptr)
      newest_[band]->count = tails_[band].next - newest_[band]->items.data();
  }

  [[gnu::noinline]] void Extend(int band) {
    if (spare_ == nullptr) Recycle(chunks_.emplace_back(std::make_unique<Chunk>()).get());
    Seal(band);
    Chunk* chunk = std::exchange(spare_, spare_->older);
    chunk->older = std::exchange(newest_[band], chunk);
    tails_[band] = {chunk->items.data(), chunk->items.data() + kChunkItems};
    occupied_[band / 64] |= std::uint64_t{1} << band % 64;
  }

  Chunk* Detach(int band) {
    Seal(band);
    tails_[band] = {};
    occupied_[band / 64] &= ~(std::uint64_t{1} << band % 64);
    return std::exchange(newest_[band], nullptr);
  }

  // Returns the chunk that came after it.
  Chunk* Recycle(Chunk* chunk) { return std::exchange(chunk->older, std::exchange(spare_, chunk)); }

  bool FindLowestBand() {
    for (std::size_t word = current_ / 64; word < occupied_.size();) {
      if (occupied_[word] == 0) {
        ++word;
        continue;
      }
      current_ = word * 64 + std::countr_zero(occupied_[word]);
      if (current_ < kBands) return true;
      MoveWindow();
      word = 0;
    }
    return false;
  }

  [[gnu::noinline]] void MoveWindow() {
    Chunk* const beyond = Detach(kBands);
    window_start_ = std::numeric_limits<double>::infinity();
    for (const Chunk* chunk = beyond; chunk != nullptr; chunk = chunk->older) {
      for (std::size_t i = 0; i < chunk->count; ++i) {
        window_start_ = std::min(window_start_, chunk->items[i].cost);
      }
    }
    for (Chunk* chunk = beyond; chunk != nullptr; chunk = Recycle(chunk)) {
      for (std::size_t i = 0; i < chunk->count; ++i) Push(chunk->items[i]);
    }
  }

  double bands_per_cost_ = 1;
  double window_start_ = 0;
  int current_ = 0;
  std::array<Tail, kBands + 1> tails_;
  std::array<Chunk*, kBands + 1> newest_ = {};
  std::array<std::uint64_t, kBands / 64 + 1> occupied_ = {};
  std::vector<std::unique_ptr<Chunk>> chunks_;
  Chunk* spare_ = nullptr;
};

}  // namespace wayline::server
