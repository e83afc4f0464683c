#pragma once

// The kernels of kernels.h, under the rules of vector_ops.h.

#include "server/index/overlay/kernels/kernels.h"
#include "server/search/vectors/vector_ops.h"

namespace wayline::server::overlay {
namespace {  // NOLINT(google-build-namespaces)

template <typename Cost>
struct Body : VectorOps<Cost> {
  using Ops = VectorOps<Cost>;
  using Ops::All, Ops::Bits, Ops::kWidth, Ops::Load, Ops::Max, Ops::Min, Ops::Store;
  using typename Ops::Vector;
  static constexpr int kPerSegment = kSegmentLanes / kWidth;
  static constexpr Cost kNever = kInfinite<Cost>;

  [[gnu::always_inline]] static Cost Least(Vector vector) {
    Cost least = vector[0];
#pragma GCC unroll 8
    for (int i = 1; i < kWidth; ++i) least = vector[i] < least ? vector[i] : least;
    return least;
  }

  // As many lanes as the registers hold, through every entry's row.
  template <int kVectors>
  static void RelaxColumns(const Cost* matrix, int lanes, const Entry<Cost>* entries, int count,
                           Cost* out) {
    Vector least[kVectors];
#pragma GCC unroll 8
    for (int v = 0; v < kVectors; ++v) least[v] = Load(out + v * kWidth);
    for (int i = 0; i < count; ++i) {
      const Cost* row = matrix + entries[i].lane * lanes;
      const Vector so_far = All(entries[i].cost);
#pragma GCC unroll 8
      for (int v = 0; v < kVectors; ++v) least[v] = Min(least[v], so_far + Load(row + v * kWidth));
    }
#pragma GCC unroll 8
    for (int v = 0; v < kVectors; ++v) Store(out + v * kWidth, least[v]);
  }

  // A few whole rows at a time. Long rows come from memory, which is quickest read straight on.
  static void RelaxRows(const Cost* matrix, int lanes, const Entry<Cost>* entries, int count,
                        Cost* out) {
    for (int first = 0; first < count; first += kRowsAtOnce) {
      const Cost* rows[kRowsAtOnce];
      Vector so_far[kRowsAtOnce];
#pragma GCC unroll 4
      for (int i = 0; i < kRowsAtOnce; ++i) {
        const Entry<Cost> entry = entries[first + i < count ? first + i : first];
        rows[i] = matrix + entry.lane * lanes;
        so_far[i] = All(entry.cost);
      }
      for (int lane = 0; lane < lanes; lane += kWidth) {
        Vector least = Load(out + lane);
#pragma GCC unroll 4
        for (int i = 0; i < kRowsAtOnce; ++i) least = Min(least, so_far[i] + Load(rows[i] + lane));
        Store(out + lane, least);
      }
    }
  }

  static void Relax(const Cost* matrix, int lanes, const Entry<Cost>* entries, int count,
                    Cost* out) {
    constexpr int kLongRow = 256;
    if (lanes >= kLongRow) return RelaxRows(matrix, lanes, entries, count, out);
    int lane = 0;
    for (; lane + 8 * kWidth <= lanes; lane += 8 * kWidth) {
      RelaxColumns<8>(matrix + lane, lanes, entries, count, out + lane);
    }
    for (; lane < lanes; lane += kSegmentLanes) {
      RelaxColumns<kPerSegment>(matrix + lane, lanes, entries, count, out + lane);
    }
  }

  // Returns which elements fell.
  [[gnu::always_inline]] static auto Lower(Vector offer, Cost move, Reached<Cost> reached, int at) {
    const Vector known = Load(reached.costs + at);
    const auto lowered = offer < known;
    Store(reached.costs + at, lowered ? offer : known);
    Store(reached.moves + at, lowered ? All(move) : Load(reached.moves + at));
    return lowered;
  }

  static void Absorb(const Cost* offers, const Cost* bounds, int segments, Cost move,
                     Reached<Cost> reached, Gain<Cost>* gains) {
    for (int segment = 0; segment < segments; ++segment) {
      unsigned lowered = 0;
      unsigned matched = 0;
      Vector least_key = All(kNever);
#pragma GCC unroll 8
      for (int lane = 0; lane < kSegmentLanes; lane += kWidth) {
        const int at = segment * kSegmentLanes + lane;
        const Vector offer = Load(offers + at);
        matched |= Bits((offer <= Load(reached.costs + at)) & (offer != All(kNever))) << lane;
        const auto fell = Lower(offer, move, reached, at);
        lowered |= Bits(fell) << lane;
        least_key = Min(least_key, fell ? offer + Load(bounds + at) : All(kNever));
      }
      gains[segment] = {static_cast<LaneSet>(lowered), static_cast<LaneSet>(matched),
                        lowered != 0 ? Least(least_key) : kNever};
    }
  }

  static LaneSet HandOver(const Cost* offers, Cost move, Reached<Cost> reached) {
    const Vector corner = {kNever};
    unsigned lowered = Bits(Lower(Max(Load(offers), corner), move, reached, 0));
#pragma GCC unroll 8
    for (int lane = kWidth; lane < kSegmentLanes; lane += kWidth) {
      lowered |= Bits(Lower(Load(offers + lane), move, reached, lane)) << lane;
    }
    return lowered;
  }

  static void Bound(const Cost* table, const Entry<Cost>* aims, int count, Cost* out) {
#pragma GCC unroll 8
    for (int lane = 0; lane < kSegmentLanes; lane += kWidth) {
      Vector most = {};
      for (int i = 0; i < count; ++i) {
        const Vector value = Load(table + aims[i].lane * kSegmentLanes + lane);
        most = Max(most, Max(All(aims[i].cost), value) - value);
      }
      Store(out + lane, most);
    }
  }

  static Cost LeastSum(const Cost* a, const Cost* b) {
    Vector least = All(kNever);
#pragma GCC unroll 8
    for (int lane = 0; lane < kSegmentLanes; lane += kWidth) {
      least = Min(least, Load(a + lane) + Load(b + lane));
    }
    return Least(least);
  }

  // A field's first cell, as a pointer that may also reach its margins.
  [[gnu::always_inline]] static const Cost* Cells(const Field<Cost>& field) {
    return reinterpret_cast<const Cost*>(&field) + Field<Cost>::kMargin;
  }

  static void LayArcs(const Field<Cost>& steps, const Field<Cost>& straight,
                      const Field<Cost>& diagonal, Flow flow, Arcs<Cost>& arcs) {
    for (int direction = 0; direction < 8; ++direction) {
      const Cost* entered = Cells(direction % 2 == 0 ? straight : diagonal) +
                            (flow == Flow::kForward ? 0 : kCellOffsets[direction]);
      for (int cell = 0; cell < kPaddedCells; cell += kWidth) {
        const auto illegal = (Load(steps.cells + cell) & All(1 << direction)) == Vector{};
        Store(arcs.from[direction] + cell, illegal ? All(kNever) : Load(entered + cell));
      }
    }
  }

  // Takes one step from every cell. Returns whether any cost fell.
  static bool SpreadOnce(const Arcs<Cost>& arcs, const Field<Cost>& from, Field<Cost>& to) {
    Vector changes = {};
    for (int cell = 0; cell < kPaddedCells; cell += kWidth) {
      const Vector known = Load(from.cells + cell);
      Vector least = known;
#pragma GCC unroll 8
      for (int direction = 0; direction < 8; ++direction) {
        least = Min(least, Load(Cells(from) + cell + kCellOffsets[direction]) +
                               Load(arcs.from[direction] + cell));
      }
      changes |= least ^ known;
      Store(to.cells + cell, least);
    }
    return Bits(changes != Vector{}) != 0;
  }

  // Between two copies, since reading a vector that overlaps one just written stalls.
  static void Spread(const Arcs<Cost>& arcs, Field<Cost>& field) {
    Field<Cost> other;
    for (int i = 0; i < Field<Cost>::kMargin; ++i) other.before[i] = other.after[i] = kNever;
    while (SpreadOnce(arcs, field, other) && SpreadOnce(arcs, other, field)) {
    }
  }

  // The costs of one cell from each source of a sweep.
  struct BySource {
    Vector part[kPerSegment];
  };

  // One pass over the cells, down from the top left if `kSense` is 1 and up if it is -1. Each takes
  // the ways through the four neighbours that the pass has left behind.
  template <int kSense>
  static bool SweepOnce(const Arcs<Cost>& arcs, BySource* cells) {
    constexpr int kFirstBehind = kSense > 0 ? 6 : 2;  // West or east, and then clockwise.
    Vector changes = {};
    for (int i = 0, cell = kSense > 0 ? 0 : kPatchCells - 1; i < kPatchCells; ++i, cell += kSense) {
#pragma GCC unroll 8
      for (int v = 0; v < kPerSegment; ++v) {
        Vector least = cells[cell].part[v];
#pragma GCC unroll 4
        for (int turn = 3; turn >= 0; --turn) {
          const int direction = (kFirstBehind + turn) % 8;
          least = Min(least, cells[cell + kCellOffsets[direction]].part[v] +
                                 All(arcs.from[direction][cell]));
        }
        changes |= least ^ cells[cell].part[v];
        cells[cell].part[v] = least;
      }
    }
    return Bits(changes != Vector{}) != 0;
  }

  static void FindWaysBack(const Arcs<Cost>& arcs, const BySource* cells, WaysBack* ways) {
    // The last that fits is kept. A fixed preference makes one turn on open ground, not many.
    constexpr int kLeastWantedFirst[8] = {1, 3, 5, 7, 0, 2, 4, 6};
    for (int v = 0; v < kPerSegment; ++v) {
      for (int word = 0; word < kPaddedCells / 8; ++word) {
        Vector packed = {};
        for (int cell = 8 * word + 7; cell >= 8 * word; --cell) {
          Vector way = {};
#pragma GCC unroll 8
          for (const int direction : kLeastWantedFirst) {
            const Vector through =
                cells[cell + kCellOffsets[direction]].part[v] + All(arcs.from[direction][cell]);
            way = through == cells[cell].part[v] ? All(direction) : way;
          }
          way = cells[cell].part[v] == All(kNever) ? All(WaysBack::kUnreached) : way;
          packed = packed << 4 | way;
        }
        for (int i = 0; i < kWidth; ++i) ways[v * kWidth + i].words[word] = packed[i];
      }
    }
  }

  static void Sweep(const Arcs<Cost>& arcs, const int* sources, const int* targets, int lanes,
                    Cost* costs, WaysBack* ways) {
    constexpr int kMargin = Field<Cost>::kMargin;
    alignas(64) BySource with_margins[kPaddedCells + 2 * kMargin];
    for (BySource& cell : with_margins) {
      for (int v = 0; v < kPerSegment; ++v) cell.part[v] = All(kNever);
    }
    BySource* cells = with_margins + kMargin;
    for (int i = 0; i < kSegmentLanes; ++i) {
      if (sources[i] >= 0) cells[sources[i]].part[i / kWidth][i % kWidth] = 0;
    }
    // After a pass, its four directions hold. So once the next changes nothing, all eight do.
    SweepOnce<1>(arcs, cells);
    while (SweepOnce<-1>(arcs, cells) && SweepOnce<1>(arcs, cells)) {
    }
    for (int lane = 0; lane < lanes; ++lane) {
      // A cell of the margin stands for no target.
      const Cost* by_source = reinterpret_cast<const Cost*>(&cells[targets[lane]]);
      for (int i = 0; i < kSegmentLanes; ++i) costs[i * lanes + lane] = by_source[i];
    }
    FindWaysBack(arcs, cells, ways);
  }

  static constexpr Kernels<Cost> kAll = {Relax,    Absorb,  HandOver, Bound,
                                         LeastSum, LayArcs, Spread,   Sweep};
};

}  // namespace
}  // namespace wayline::server::overlay
