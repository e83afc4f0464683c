#pragma once

#include <atomic>
#include <cstddef>
#include <memory>
#include <vector>

namespace wayline::server {

// A worker's scratch, kept from one query to the next: one object of each type, made on first use.
// It serves one query at a time, on any map.
class Workspace {
 public:
  template <typename Scratch>
  Scratch& Get() {
    static const std::size_t kSlot = next_slot++;
    if (kSlot >= slots_.size()) slots_.resize(kSlot + 1);
    if (!slots_[kSlot]) slots_[kSlot] = std::make_shared<Scratch>();
    return *static_cast<Scratch*>(slots_[kSlot].get());
  }

 private:
  static inline std::atomic<std::size_t> next_slot = 0;

  std::vector<std::shared_ptr<void>> slots_;
};

}  // namespace wayline::server
