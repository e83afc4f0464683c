#pragma once

// SweepPage, under the rules of vector_ops.h.

#include <cstdint>

#include "server/search/field/page_sweep.h"
#include "server/search/vectors/vector_ops.h"

namespace wayline::server {
namespace {  // NOLINT(google-build-namespaces)

// For each set of so many bits, as many words: all ones where its bit is set.
template <typename Word, int Count>
struct MasksByBits {
  constexpr MasksByBits() {
    for (int bits = 0; bits < 1 << Count; ++bits) {
      for (int i = 0; i < Count; ++i) of[bits][i] = (bits >> i & 1) != 0 ? ~Word{0} : 0;
    }
  }

  alignas(32) Word of[1 << Count][Count] = {};
};

// Goes down and up the page, and gives a turn to each row in which a cost has fallen. A turn offers
// the row's ways along it, and then to the rows on either side.
class RowSweeper : VectorOps<double> {
 public:
  explicit RowSweeper(PageSweep& page) : page_(page) {}

  [[gnu::flatten]] void Run() {
    for (int y = 0; y < kSide; ++y) Lowered(y, page_.fallen[y]);
    while (waiting_rows_ != 0) {
      for (CellSet ahead = kAll; (ahead &= waiting_rows_) != 0;) {
        const int y = __builtin_ctz(ahead);
        TakeTurn(y);
        ahead = kAll << y << 1;
      }
      for (CellSet ahead = kAll; (ahead &= waiting_rows_) != 0;) {
        const int y = kSide - 1 - __builtin_clz(ahead);
        TakeTurn(y);
        ahead = ~(kAll << y);
      }
    }
  }

 private:
  using CellSet = PageSweep::CellSet;
  static constexpr int kSide = PageSweep::kSide;
  static constexpr CellSet kAll = ~CellSet{0};
  static constexpr double kNever = __builtin_inf();
  static constexpr MasksByBits<std::int64_t, kWidth> kLaneMasks = {};
  static constexpr MasksByBits<std::uint8_t, 8> kByteMasks = {};

  // As in kSteps.
  enum Direction { kNorth, kNorthEast, kEast, kSouthEast, kSouth, kSouthWest, kWest, kNorthWest };
  static constexpr int Rightward(Direction step) { return step % 4 == 0 ? 0 : step < 4 ? 1 : -1; }
  // Of a cell that gained by such a step: it goes back the same way.
  static constexpr std::uint8_t MoveAgainst(Direction step) { return 1 + (step ^ 4); }

  // What a way costs from a neighbour of each cell of a row. The margins are read but never used.
  struct Offers {
    double* cells() { return with_margins + kWidth; }
    alignas(32) double with_margins[kSide + 2 * kWidth] = {};
  };

  void Lowered(int y, CellSet cells) {
    waiting_[y] |= cells;
    page_.fallen[y] |= cells;
    waiting_rows_ |= static_cast<CellSet>(cells != 0) << y;
  }

  void TakeTurn(int y) {
    Price(y);
    const CellSet eastward = Gains<kEast>(y, y);
    const CellSet westward = Gains<kWest>(y, y);
    if ((eastward | westward) != 0) {
      RunAlong<kEast>(y, eastward);
      RunAlong<kWest>(y, westward);
      Price(y);
    }
    if (y > 0) {
      Offer<kNorth>(y, y - 1);
      Offer<kNorthEast>(y, y - 1);
      Offer<kNorthWest>(y, y - 1);
    }
    if (y + 1 < kSide) {
      Offer<kSouth>(y, y + 1);
      Offer<kSouthEast>(y, y + 1);
      Offer<kSouthWest>(y, y + 1);
    }
    waiting_[y] = 0;
    waiting_rows_ &= ~(CellSet{1} << y);
  }

  void Price(int y) {
    const Vector limit = All(page_.limit);
    const Vector diagonal_length = All(page_.diagonal_length);
    const double* costs = page_.costs + y * kSide;
#pragma GCC unroll 16
    for (int x = 0; x < kSide; x += kWidth) {
      const Vector terrain = Load(page_.terrain + y * kSide + x);
      const Vector straight = Load(costs + x) + terrain;
      const Vector diagonal = Load(costs + x) + terrain * diagonal_length;
      Store(straight_.cells() + x, straight <= limit ? straight : All(kNever));
      Store(diagonal_.cells() + x, diagonal <= limit ? diagonal : All(kNever));
    }
  }

  // By the cell that they are offered to.
  template <Direction Step>
  const double* OffersFor() {
    return (Step % 2 == 0 ? straight_ : diagonal_).cells() - Rightward(Step);
  }

  // The cells of row `to` that would gain by such a step from row `from`.
  template <Direction Step>
  CellSet Gains(int from, int to) {
    const CellSet sources = waiting_[from] & page_.legal[from][Step];
    if (sources == 0) return 0;
    const double* offers = OffersFor<Step>();
    const double* costs = page_.costs + to * kSide;
    CellSet cheaper = 0;
#pragma GCC unroll 16
    for (int x = 0; x < kSide; x += kWidth) {
      cheaper |= Bits(Load(offers + x) < Load(costs + x) * PageSweep::kClearlyLess) << x;
    }
    return cheaper & (Rightward(Step) < 0 ? sources >> 1 : sources << Rightward(Step));
  }

  template <Direction Step>
  void Offer(int from, int to) {
    const CellSet gains = Gains<Step>(from, to);
    if (gains == 0) return;
    Lowered(to, gains);
    const double* offers = OffersFor<Step>();
    double* costs = page_.costs + to * kSide;
#pragma GCC unroll 16
    for (int x = 0; x < kSide; x += kWidth) {
      const auto mask =
          VectorOps<std::int64_t>::Load(kLaneMasks.of[gains >> x & ((1 << kWidth) - 1)]);
      Store(costs + x, mask < 0 ? Load(offers + x) : Load(costs + x));
    }
    std::uint8_t* moves = page_.moves + to * kSide;
#pragma GCC unroll 4
    for (int x = 0; x < kSide; x += 8) {
      std::uint64_t mask = 0;
      std::uint64_t eight = 0;
      __builtin_memcpy(&mask, kByteMasks.of[gains >> x & 0xff], 8);
      __builtin_memcpy(&eight, moves + x, 8);
      eight ^= (eight ^ MoveAgainst(Step) * std::uint64_t{0x0101'0101'0101'0101}) & mask;
      __builtin_memcpy(moves + x, &eight, 8);
    }
  }

  // Within a row each cell depends on the last, so these go one by one, from each of `firsts` for
  // as long as cells gain.
  template <Direction Step>
  void RunAlong(int y, CellSet firsts) {
    constexpr int kSense = Rightward(Step);
    const CellSet legal = page_.legal[y][Step];
    const CellSet entered = kSense > 0 ? legal << 1 : legal >> 1;
    const double* terrain = page_.terrain + y * kSide;
    double* costs = page_.costs + y * kSide;
    std::uint8_t* moves = page_.moves + y * kSide;
    const double limit = page_.limit;
    CellSet gains = 0;
    while (firsts != 0) {
      int x = kSense > 0 ? __builtin_ctz(firsts) : kSide - 1 - __builtin_clz(firsts);
      CellSet cell = CellSet{1} << x;
      firsts ^= cell;
      for (double cost = costs[x - kSense]; (entered & cell) != 0; x += kSense) {
        cost += terrain[x - kSense];
        if (cost > limit || cost >= costs[x] * PageSweep::kClearlyLess) break;
        costs[x] = cost;
        moves[x] = MoveAgainst(Step);
        gains |= cell;
        cell = kSense > 0 ? cell << 1 : cell >> 1;
      }
      firsts &= ~gains;
    }
    Lowered(y, gains);
  }

  PageSweep& page_;
  CellSet waiting_[kSide] = {};  // Cells that have fallen since their row's last turn.
  CellSet waiting_rows_ = 0;
  Offers straight_;
  Offers diagonal_;
};

}  // namespace
}  // namespace wayline::server
