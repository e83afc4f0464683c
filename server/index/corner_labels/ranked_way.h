#pragma once

#include <compare>
#include <cstdint>

namespace wayline::server {

// A way through a label, packed so that the better of two is the smaller number. A lookup compares
// hundreds, and so needs no branch. Its parts add up one by one, and rank in this order:
//
//   round    which lookup found it. Rounds count down, so whatever an earlier lookup left in the
//            scratch loses to anything new, and nothing need be cleared.
//   length   in step lengths
//   entry    the label's entry that it goes through
class RankedWay {
 public:
  static constexpr int kEntryBits = 20;
  static constexpr int kLengthBits = 33;  // For the sum of two entries and two hops.
  // Before every lookup's round. The few above it leave room for UnusableIf to be added.
  static constexpr int kNoRound = (1 << (64 - kLengthBits - kEntryBits)) - 4;

  static constexpr RankedWay Round(int round) {
    return RankedWay(static_cast<std::uint64_t>(round) << (kLengthBits + kEntryBits));
  }
  static constexpr RankedWay Length(std::uint32_t length) {
    return RankedWay(std::uint64_t{length} << kEntryBits);
  }
  static constexpr RankedWay Entry(std::uint32_t entry) { return RankedWay(entry); }
  // Added to a way, it makes it look like an earlier round's.
  static constexpr RankedWay UnusableIf(bool unusable) { return Round(unusable ? 1 : 0); }

  // Worse than any way that a lookup finds.
  constexpr RankedWay() : RankedWay(Round(kNoRound)) {}

  constexpr int round() const { return static_cast<int>(bits_ >> (kLengthBits + kEntryBits)); }
  constexpr std::uint32_t entry() const { return bits_ % (1 << kEntryBits); }
  constexpr RankedWay WithoutEntry() const { return RankedWay(bits_ - entry()); }

  friend constexpr RankedWay operator+(RankedWay a, RankedWay b) {
    return RankedWay(a.bits_ + b.bits_);
  }
  friend constexpr RankedWay Better(RankedWay a, RankedWay b) {
    return RankedWay(a.bits_ < b.bits_ ? a.bits_ : b.bits_);
  }
  // NOLINTNEXTLINE(modernize-use-nullptr): it mistakes the 0 that an ordering is compared with.
  friend constexpr std::strong_ordering operator<=>(RankedWay, RankedWay) = default;

 private:
  constexpr explicit RankedWay(std::uint64_t bits) : bits_(bits) {}

  std::uint64_t bits_;
};

}  // namespace wayline::server
