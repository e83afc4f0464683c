#pragma once

#include <cstddef>
#include <memory>
#include <new>
#include <type_traits>
#include <utility>
#include <vector>

namespace wayline::server::overlay {

// One search's memory, in pieces that are aligned to a cache line, never move, and are all given
// back at once. Its blocks are kept for the next search.
class Arena {
 public:
  static constexpr std::size_t kBlockBytes = 128 << 10;

  // Not initialised. They must fit in one block.
  template <typename T>
  T* Take(std::size_t count = 1) {
    static_assert(std::is_trivially_destructible_v<T>);
    const std::size_t bytes = (count * sizeof(T) + kAlignment - 1) / kAlignment * kAlignment;
    if (bytes > left_) {
      if (used_ == blocks_.size()) blocks_.push_back(std::make_unique_for_overwrite<Block>());
      next_ = blocks_[used_++]->bytes;
      left_ = kBlockBytes;
    }
    left_ -= bytes;
    return reinterpret_cast<T*>(std::exchange(next_, next_ + bytes));
  }

  void Reset() { used_ = left_ = 0; }
  // Also frees what only a long search needs.
  void Trim() {
    Reset();
    if (blocks_.size() > kKeptBlocks) blocks_.resize(kKeptBlocks);
  }
  std::size_t bytes() const { return blocks_.size() * kBlockBytes; }

 private:
  static constexpr std::size_t kAlignment = 64;
  static constexpr std::size_t kKeptBlocks = 32;
  struct alignas(kAlignment) Block {
    std::byte bytes[kBlockBytes];
  };

  std::vector<std::unique_ptr<Block>> blocks_;
  std::size_t used_ = 0;
  std::byte* next_ = nullptr;
  std::size_t left_ = 0;
};

}  // namespace wayline::server::overlay
