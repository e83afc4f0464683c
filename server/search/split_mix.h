#pragma once

#include <cstdint>

#include "absl/numeric/int128.h"

namespace wayline::server {

// SplitMix64. Unlike the standard distributions, it gives the same draws on every platform.
class SplitMix {
 public:
  explicit SplitMix(std::uint64_t seed) : state_(seed) {}

  std::uint64_t Next() {
    std::uint64_t bits = state_ += 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits ^ bits >> 31;
  }
  // From 0 to count - 1.
  std::uint64_t Below(std::uint64_t count) {
    return absl::Uint128High64(absl::uint128(Next()) * count);
  }
  // From 0 up to 1.
  double Fraction() { return (Next() >> 11) * 0x1p-53; }

 private:
  std::uint64_t state_;
};

}  // namespace wayline::server
