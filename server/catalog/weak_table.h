#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <unordered_map>

namespace wayline::server {

// Finds values that are still in use elsewhere, so that a load can share them rather than keep a
// copy. It keeps none alive. Thread-safe.
template <typename T>
class WeakTable {
 public:
  using Ptr = std::shared_ptr<const T>;

  // Null if there is none.
  Ptr Find(std::uint64_t key) const {
    const std::lock_guard lock(mutex_);
    const auto found = values_.find(key);
    return found == values_.end() ? nullptr : found->second.lock();
  }

  // The key's value if it has one. Otherwise `value`, which it then has.
  Ptr FindOrAdd(std::uint64_t key, Ptr value) {
    const std::lock_guard lock(mutex_);
    if (values_.size() >= prune_at_) {
      std::erase_if(values_, [](const auto& item) { return item.second.expired(); });
      prune_at_ = 2 * values_.size() + 64;
    }
    std::weak_ptr<const T>& known = values_[key];
    if (Ptr earlier = known.lock()) return earlier;
    known = value;
    return value;
  }

  // An equal value that is in use, or else `value`.
  Ptr Intern(std::uint64_t hash, const Ptr& value) {
    Ptr known = FindOrAdd(hash, value);
    return known == value || *known == *value ? known : value;
  }

 private:
  mutable std::mutex mutex_;
  std::unordered_map<std::uint64_t, std::weak_ptr<const T>> values_;
  std::size_t prune_at_ = 0;
};

}  // namespace wayline::server
