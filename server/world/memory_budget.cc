#include "server/world/memory_budget.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <map>
#include <mutex>

namespace wayline::server {
namespace {

// A claim that leaves wakes the next. Memory that is freed otherwise is noticed this late.
constexpr auto kLookForMemoryEvery = std::chrono::milliseconds(50);
// With no other claim to wait for, only messages and unread results can give memory back, and they
// do so soon or not at all.
constexpr auto kLongestLoneWait = std::chrono::seconds(2);

std::atomic<std::size_t> budget_limit = MemoryBudget::kUnlimited;
std::array<std::atomic<std::size_t>, static_cast<int>(MemoryUse::kOther) + 1> booked_by_use = {};
std::atomic<bool (*)()> drop_from_cache = nullptr;

std::size_t MebibytesRoundedUp(std::size_t bytes) { return (bytes + (1 << 20) - 1) >> 20; }

}  // namespace

void MemoryCharge::Rebook(std::size_t bytes) {
  std::atomic<std::size_t>& booked = booked_by_use[static_cast<int>(use_)];
  if (bytes > bytes_) {
    booked += bytes - bytes_;
  } else {
    booked -= bytes_ - bytes;
  }
  bytes_ = bytes;
}

void MemoryBudget::SetLimit(std::size_t bytes) { budget_limit = bytes; }
void MemoryBudget::SetCache(bool (*drop_one)()) { drop_from_cache = drop_one; }
std::size_t MemoryBudget::Limit() { return budget_limit; }
std::size_t MemoryBudget::Used(MemoryUse use) { return booked_by_use[static_cast<int>(use)]; }

std::size_t MemoryBudget::Used() {
  std::size_t used = 0;
  for (const std::atomic<std::size_t>& booked : booked_by_use) used += booked;
  return used;
}

std::size_t MemoryBudget::Free() {
  const std::size_t limit = Limit();
  return limit - std::min(limit, Used());
}

bool MemoryBudget::MakeRoom(std::size_t bytes) {
  // The cache is not emptied for what would not fit even then.
  if (bytes > Free() + Used(MemoryUse::kDerived)) return false;
  const auto drop_one = drop_from_cache.load();
  while (Used() + bytes > Limit()) {
    if (drop_one == nullptr || !drop_one()) return false;
  }
  return true;
}

absl::StatusOr<MemoryCharge> MemoryBudget::Reserve(MemoryUse use, std::size_t bytes,
                                                   std::string_view what) {
  if (MakeRoom(bytes)) {
    // Booked before it is checked, so that two callers cannot both take the last of it.
    MemoryCharge charge(use, bytes);
    if (Used() <= Limit()) return charge;
  }
  return Refusal(what, bytes);
}

absl::Status MemoryBudget::Refusal(std::string_view what, std::size_t bytes) {
  return absl::ResourceExhaustedError(
      fmt::format("the server is short of memory: {} needs {} MiB, and {} of {} MiB are free "
                  "(--max-memory-mib)",
                  what, MebibytesRoundedUp(bytes), Free() >> 20, Limit() >> 20));
}

// The claims that hold memory or wait for it. All is guarded by `mutex`.
struct MemoryClaim::Line {
  struct Place {
    std::size_t held = 0;
    std::size_t wanted = 0;  // Not 0 while it waits.
    bool refused = false;
    std::condition_variable wake;
  };

  static Line& Get() {
    static auto* line = new Line;  // Outlives every thread.
    return *line;
  }

  Place& PlaceOf(MemoryClaim& claim) {
    if (claim.ticket_ == 0) claim.ticket_ = ++tickets;
    return places[claim.ticket_];
  }

  Place& Eldest() { return places.begin()->second; }

  bool MayTake(const Place& place, std::size_t more) {
    const std::size_t free = MemoryBudget::Free();
    if (more > free) return false;
    if (&place == &Eldest()) return true;
    return Eldest().wanted == 0 && held - Eldest().held + more <= free - more;
  }

  bool Take(MemoryClaim& claim, Place& place, std::size_t more) {
    if (!MayTake(place, more)) return false;
    held += more;
    place.held += more;
    place.wanted = 0;
    claim.charge_.Resize(place.held);
    return true;
  }

  // Whether `more` could fit once all other work had ended and the cache was empty.
  static bool FitsAlone(const Place& place, std::size_t more) {
    const std::size_t lasting =
        MemoryBudget::Used(MemoryUse::kMaps) + MemoryBudget::Used(MemoryUse::kSeekers);
    return lasting + place.held + more <= MemoryBudget::Limit();
  }

  // If every claim that holds memory is waiting, refuses the youngest of them but the eldest.
  void BreakDeadlock() {
    Place* youngest = nullptr;
    for (auto& [ticket, place] : places) {
      if (place.held == 0 || &place == &Eldest()) continue;
      if (place.wanted == 0) return;
      youngest = &place;
    }
    if (youngest == nullptr) return;
    youngest->refused = true;
    youngest->wake.notify_one();
  }

  void WakeNext() {
    for (auto& [ticket, place] : places) {
      if (place.wanted == 0 || (&place != &Eldest() && !MayTake(place, place.wanted))) continue;
      place.wake.notify_one();
      return;
    }
  }

  std::mutex mutex;
  std::map<std::uint64_t, Place> places;  // By ticket.
  std::uint64_t tickets = 0;
  std::size_t held = 0;
};

bool MemoryClaim::TryGrow(std::size_t more) {
  Line& line = Line::Get();
  const std::lock_guard lock(line.mutex);
  return line.Take(*this, line.PlaceOf(*this), more);
}

absl::Status MemoryClaim::Grow(std::size_t more,
                               const std::function<absl::Status()>& still_wanted) {
  Line& line = Line::Get();
  std::unique_lock lock(line.mutex);
  Line::Place& place = line.PlaceOf(*this);
  absl::Status status;
  auto alone_since = std::chrono::steady_clock::now();
  while (status.ok() && !line.Take(*this, place, more)) {
    if (std::exchange(place.refused, false) || !Line::FitsAlone(place, more)) {
      status = MemoryBudget::Refusal("the query", place.held + more);
      break;
    }
    place.wanted = more;
    const auto now = std::chrono::steady_clock::now();
    if (line.held > place.held) alone_since = now;
    if (&place == &line.Eldest()) {
      lock.unlock();
      const bool fits = MemoryBudget::MakeRoom(more);
      lock.lock();
      if (fits) continue;
      const std::size_t could_come = MemoryBudget::Free() + MemoryBudget::Used(MemoryUse::kWork) -
                                     place.held + MemoryBudget::Used(MemoryUse::kDerived);
      place.refused = more > could_come || now - alone_since > kLongestLoneWait;
      if (place.refused) continue;
      line.BreakDeadlock();
    }
    place.wake.wait_for(lock, kLookForMemoryEvery);
    lock.unlock();
    status = still_wanted();
    lock.lock();
  }
  place.wanted = 0;
  place.refused = false;
  line.WakeNext();
  return status;
}

void MemoryClaim::LeaveLine() {
  Line& line = Line::Get();
  const std::lock_guard lock(line.mutex);
  line.held -= charge_.bytes();
  charge_.Resize(0);
  line.places.erase(std::exchange(ticket_, 0));
  line.WakeNext();
}

}  // namespace wayline::server
