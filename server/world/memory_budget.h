#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string_view>
#include <utility>

#include "absl/status/statusor.h"

// The process has one memory budget, and there are three ways onto its books:
//
// - MemoryCharge books what already exists. It cannot fail.
// - MemoryBudget::Reserve books what is about to be allocated, or refuses at once.
// - A query calls `context.budget.Reserve(bytes)`, which waits its turn (see MemoryClaim).

namespace wayline::server {

enum class MemoryUse : std::uint8_t {
  kMaps,     // Cells, obstacles, links, history, uploads.
  kDerived,  // Bitmaps, regions and indexes, which can be dropped and built again.
  kSeekers,
  kWork,   // What calls in flight hold: messages, scratch, fields, unread results.
  kOther,  // Resident memory that nobody has booked: code, stacks, the allocator's slack.
};

// Keeps some bytes on the books for as long as it lives. As a member of a shared immutable piece,
// such as a tile, it counts that piece once, however many versions and forks point to it. It costs
// one atomic addition, and may be made or destroyed under any lock.
class MemoryCharge {
 public:
  explicit MemoryCharge(MemoryUse use, std::size_t bytes = 0) : use_(use) { Resize(bytes); }
  // A copy of the owner takes as much again.
  MemoryCharge(const MemoryCharge& other) : MemoryCharge(other.use_, other.bytes_) {}
  MemoryCharge(MemoryCharge&& other) noexcept
      : use_(other.use_), bytes_(std::exchange(other.bytes_, 0)) {}
  MemoryCharge& operator=(MemoryCharge other) noexcept {
    std::swap(use_, other.use_);
    std::swap(bytes_, other.bytes_);
    return *this;
  }
  ~MemoryCharge() { Resize(0); }

  std::size_t bytes() const { return bytes_; }
  void Resize(std::size_t bytes) {
    if (bytes != bytes_) Rebook(bytes);
  }

 private:
  void Rebook(std::size_t bytes);

  MemoryUse use_;
  std::size_t bytes_ = 0;
};

// Thread-safe.
class MemoryBudget {
 public:
  static constexpr std::size_t kUnlimited = std::size_t{1} << 60;

  // It is kUnlimited until it is set.
  static void SetLimit(std::size_t bytes);
  static std::size_t Limit();
  static std::size_t Used();
  static std::size_t Used(MemoryUse use);
  static std::size_t Free();

  // Books `bytes` if they fit once the cache has given way. Otherwise the error is
  // kResourceExhausted, and names `what`: "the upload", say. It never waits.
  static absl::StatusOr<MemoryCharge> Reserve(MemoryUse use, std::size_t bytes,
                                              std::string_view what);
  // Has the cache give way until `bytes` more fit. Returns whether they now do.
  static bool MakeRoom(std::size_t bytes);
  // The error for `what`, which needs `bytes` that do not fit.
  static absl::Status Refusal(std::string_view what, std::size_t bytes);

  // `drop_one` frees the cache's least useful entry, or returns false if it has none to free. It is
  // called under whatever locks the caller of Reserve holds.
  static void SetCache(bool (*drop_one)());
};

// The memory of one query, which may grow as it runs, and its place in the line for more.
//
// The eldest claim may take all that is free, and the cache gives way to it. The others together
// take no more than they leave free, and otherwise wait. So the eldest can nearly always finish;
// when it cannot because waiting claims hold the rest, the youngest of those is refused.
// One thread at a time may use a claim.
class MemoryClaim {
 public:
  MemoryClaim() = default;
  MemoryClaim(const MemoryClaim&) = delete;
  MemoryClaim& operator=(const MemoryClaim&) = delete;
  ~MemoryClaim() { Release(); }

  std::size_t bytes() const { return charge_.bytes(); }

  // Takes `more` bytes if that needs no wait.
  [[nodiscard]] bool TryGrow(std::size_t more);
  // Waits for them. Fails with kResourceExhausted if they cannot come, or with the error of
  // `still_wanted`, which is asked a few times a second.
  absl::Status Grow(std::size_t more, const std::function<absl::Status()>& still_wanted);
  // Gives back the memory and the place in line.
  void Release() {
    if (ticket_ != 0) LeaveLine();
  }

 private:
  struct Line;

  void LeaveLine();

  MemoryCharge charge_{MemoryUse::kWork};
  std::uint64_t ticket_ = 0;  // Lower is older; 0 while it is not in line.
};

}  // namespace wayline::server
