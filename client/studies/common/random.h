#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

namespace wayline::studies {

// SplitMix64. The standard's distributions differ between libraries, and a seed must give the same
// table everywhere.
class Random {
 public:
  // The streams of one seed are independent of each other.
  explicit Random(std::uint64_t seed, std::uint64_t stream = 0) : state_(seed) {
    state_ = Next() + stream;
    state_ = Next();
  }

  std::uint64_t Next() {
    std::uint64_t bits = state_ += 0x9E3779B97F4A7C15;
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9;
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EB;
    return bits ^ (bits >> 31);
  }

  // Strictly between 0 and 1.
  double Fraction() { return (static_cast<double>(Next() >> 12) + 0.5) * 0x1p-52; }
  // `limit` must be positive.
  std::size_t Below(std::size_t limit) { return Next() % limit; }

  // `count` different items, or all of them in their own order if there are no more than that.
  template <class T>
  std::vector<T> Sample(std::vector<T> items, std::size_t count) {
    if (count >= items.size()) return items;
    for (std::size_t i = 0; i < count; ++i) std::swap(items[i], items[i + Below(items.size() - i)]);
    items.resize(count);
    return items;
  }

 private:
  std::uint64_t state_;
};

}  // namespace wayline::studies
