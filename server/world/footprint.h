#pragma once

#include <cstddef>
#include <memory>
#include <utility>

namespace wayline::server {

// Counts the memory of a part of a map for as long as it lives. Versions and forks share their
// parts, so only the part itself can say when its memory comes and goes.
class Footprint {
 public:
  explicit Footprint(std::size_t bytes);
  Footprint(const Footprint&) = delete;
  Footprint& operator=(const Footprint&) = delete;
  ~Footprint();

  // Of all the parts in the process.
  static std::size_t Total();

 private:
  std::size_t bytes_;
};

// As make_shared, with a Footprint. `heap_bytes` is what the value holds outside itself.
template <typename T>
std::shared_ptr<T> MakeCounted(T value, std::size_t heap_bytes = 0) {
  struct Counted {
    Counted(T&& moved, std::size_t bytes) : value(std::move(moved)), footprint(bytes) {}
    T value;
    Footprint footprint;
  };
  constexpr std::size_t kAllocationBytes = 32;  // The reference counts and the allocator's header.
  const auto counted =
      std::make_shared<Counted>(std::move(value), sizeof(Counted) + kAllocationBytes + heap_bytes);
  return {counted, &counted->value};
}

}  // namespace wayline::server
