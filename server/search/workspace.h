#pragma once

#include <atomic>
#include <cstddef>
#include <memory>
#include <vector>

namespace wayline::server {

// A worker's scratch, kept from one query to the next: one object of each type, made on first use.
// It serves one query at a time, on any map. A scratch that can grow has a `bytes()`, by which a
// running search is charged to the memory budget each time that it polls.
class Workspace {
 public:
  template <typename Scratch>
  Scratch& Get() {
    static const std::size_t kSlot = next_slot++;
    if (kSlot >= slots_.size()) slots_.resize(kSlot + 1);
    Slot& slot = slots_[kSlot];
    if (!slot.scratch) {
      slot.scratch = std::make_shared<Scratch>();
      if constexpr (requires(Scratch & scratch) { scratch.Trim(); }) {
        slot.trim = [](void* scratch) { static_cast<Scratch*>(scratch)->Trim(); };
      }
      if constexpr (requires(const Scratch& scratch) { scratch.bytes(); }) {
        slot.bytes = [](const void* scratch) -> std::size_t {
          return static_cast<const Scratch*>(scratch)->bytes();
        };
      }
    }
    return *static_cast<Scratch*>(slot.scratch.get());
  }

  // Between queries: lets each scratch that has a Trim() give back what a large search took.
  void Trim() {
    for (const Slot& slot : slots_) {
      if (slot.trim != nullptr) slot.trim(slot.scratch.get());
    }
  }

  std::size_t bytes() const {
    std::size_t sum = 0;
    for (const Slot& slot : slots_) {
      if (slot.bytes != nullptr) sum += slot.bytes(slot.scratch.get());
    }
    return sum;
  }

 private:
  struct Slot {
    std::shared_ptr<void> scratch;
    void (*trim)(void*) = nullptr;
    std::size_t (*bytes)(const void*) = nullptr;
  };

  static inline std::atomic<std::size_t> next_slot = 0;

  std::vector<Slot> slots_;
};

// The memory that these vectors hold.
template <typename... Lists>
std::size_t BytesOf(const Lists&... lists) {
  return (... + (lists.capacity() * sizeof(typename Lists::value_type)));
}

// Frees a scratch list that has grown past what ordinary queries need.
template <typename T>
void TrimList(std::vector<T>& list) {
  constexpr std::size_t kKeptBytes = std::size_t{4} << 20;
  if (list.capacity() * sizeof(T) > kKeptBytes) list = std::vector<T>();
}

}  // namespace wayline::server
