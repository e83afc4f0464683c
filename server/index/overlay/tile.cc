#include "server/index/overlay/tile.h"

#include <array>
#include <utility>

namespace wayline::server::overlay {

template <typename Cost>
Tile<Cost>::Tile(Ring ring, Ports ports)
    : ring_(ring),
      ports_(std::move(ports)),
      lanes_((nodes() + kSegmentLanes - 1) / kSegmentLanes * kSegmentLanes),
      matrix_(lanes_ * lanes_, kInfinite<Cost>) {
  charge_.Resize(sizeof(Tile) + matrix_.size() * sizeof(Cost));
}

// A tile's ways are closed under joining, so an entry that another has matched lowers nothing.
template <typename Cost>
void Tile<Cost>::RelaxCheapestFirst(std::span<Entry<Cost>> entries, Cost* out) const {
  std::ranges::sort(entries, {}, &Entry<Cost>::cost);
  std::array<Entry<Cost>, kRowsAtOnce> group;
  std::size_t count = 0;
  for (const Entry<Cost>& entry : entries) {
    if (out[entry.lane] > entry.cost) group[count++] = entry;
    if (count < group.size()) continue;
    Relax(group, out);
    count = 0;
  }
  Relax({group.data(), count}, out);
}

// A way through two tiles stays in one, or goes to their common edge (the seam), along any way
// between cells of the seam, and on to its end.
template <typename Cost>
class Tile<Cost>::Joiner {
 public:
  Joiner(const Tile& first, const Tile& second, Cell offset, Tile& joined)
      : joined_(joined), halves_{{{first, {}}, {second, offset}}} {
    const Cell along = offset.x != 0 ? Cell{0, 1} : Cell{1, 0};
    seam_size_ = (offset.x != 0 ? first.ring().height : first.ring().width) + 1;
    for (Half& half : halves_) {
      for (int i = 0; i < seam_size_; ++i) {
        half.seam.push_back(half.tile.ring().LaneOf(offset + along * i - half.corner));
      }
      for (int lane = 0; lane < half.tile.nodes(); ++lane) {
        const Cell cell = half.corner + half.tile.CellOf(lane);
        if (half.tile.IsPort(lane)) {
          half.kept.push_back({lane, joined.LaneOfPort(cell)});
        } else if (joined.ring().Contains(cell)) {
          half.kept.push_back({lane, joined.ring().LaneOf(cell)});
        }
      }
    }
  }

  void Run() {
    const LargeVector<Cost> from_seam = WaysFromSeam();
    for (const Half& half : halves_) {
      for (const auto [own, joined] : half.kept) {
        const Cost* row = half.tile.Row(own);
        Cost* out = joined_.MutableRow(joined);
        CopyWithin(half, row, out);
        RelaxBySeam([&](int i) { return row[half.seam[i]]; }, from_seam, out);
      }
    }
  }

 private:
  struct KeptLane {
    int own;
    int joined;
  };
  struct Half {
    const Tile& tile;
    Cell corner;
    std::vector<int> seam;  // The lanes of its cells.
    std::vector<KeptLane> kept;
  };

  static void CopyWithin(const Half& half, const Cost* row, Cost* out) {
    for (const auto [own, joined] : half.kept) out[joined] = std::min(out[joined], row[own]);
  }

  // `rows` has one for each cell of the seam.
  template <typename CostTo>
  void RelaxBySeam(CostTo cost_to, const LargeVector<Cost>& rows, Cost* out) {
    entries_.clear();
    for (int i = 0; i < seam_size_; ++i) {
      if (const Cost cost = cost_to(i); cost < kInfinite<Cost>) entries_.push_back({cost, i});
    }
    kernels_.relax(rows.data(), joined_.lanes(), entries_.data(), entries_.size(), out);
  }

  // Between cells of the seam, through both halves (Floyd and Warshall). Rows are `stride` apart.
  LargeVector<Cost> WaysAlongSeam(int stride) const {
    LargeVector<Cost> along(seam_size_ * stride, kInfinite<Cost>);
    for (const Half& half : halves_) {
      for (int from = 0; from < seam_size_; ++from) {
        for (int to = 0; to < seam_size_; ++to) {
          Cost& cost = along[from * stride + to];
          cost = std::min(cost, half.tile.Row(half.seam[from])[half.seam[to]]);
        }
      }
    }
    for (int via = 0; via < seam_size_; ++via) {
      for (int from = 0; from < seam_size_; ++from) {
        const Entry<Cost> entry = {along[from * stride + via], via};
        if (entry.cost == kInfinite<Cost>) continue;
        kernels_.relax(along.data(), stride, &entry, 1, &along[from * stride]);
      }
    }
    return along;
  }

  // From each cell of the seam to each node of the joined tile.
  LargeVector<Cost> WaysFromSeam() {
    const int lanes = joined_.lanes();
    LargeVector<Cost> direct(seam_size_ * lanes, kInfinite<Cost>);
    for (const Half& half : halves_) {
      for (int i = 0; i < seam_size_; ++i) {
        CopyWithin(half, half.tile.Row(half.seam[i]), &direct[i * lanes]);
      }
    }
    const int stride = seam_size_ - 1 + kSegmentLanes;
    const LargeVector<Cost> along = WaysAlongSeam(stride);
    LargeVector<Cost> ways(direct.size(), kInfinite<Cost>);
    for (int from = 0; from < seam_size_; ++from) {
      RelaxBySeam([&](int i) { return along[from * stride + i]; }, direct, &ways[from * lanes]);
    }
    return ways;
  }

  const Kernels<Cost>& kernels_ = Kernels<Cost>::Chosen();
  Tile& joined_;
  std::array<Half, 2> halves_;
  int seam_size_;
  std::vector<Entry<Cost>> entries_;
};

template <typename Cost>
Tile<Cost> Tile<Cost>::Join(const Tile& first, const Tile& second, Cell offset) {
  Ports ports = first.ports();
  for (const PackedCell port : second.ports()) ports.emplace_back(port.Unpack() + offset);
  std::ranges::sort(ports);
  Tile joined({first.ring().width + offset.x, first.ring().height + offset.y}, std::move(ports));
  Joiner(first, second, offset, joined).Run();
  return joined;
}

template <typename Cost>
Leaf<Cost>::Leaf(Patch<Cost> patch, Ports ports, Flow flow)
    : Tile<Cost>(Ring{}, std::move(ports)), patch_(std::move(patch)), ways_(this->lanes()) {
  const int lanes = this->lanes();
  std::vector<int> cells(lanes, -1);
  for (int lane = 0; lane < this->nodes(); ++lane) {
    const int cell = NumberInPatch(this->CellOf(lane));
    if (patch_.IsOpen(cell)) cells[lane] = cell;
  }
  Arcs<Cost> arcs;
  patch_.LayArcs(flow, arcs);
  for (int first = 0; first < lanes; first += kSegmentLanes) {
    Kernels<Cost>::Chosen().sweep(arcs, &cells[first], cells.data(), lanes, this->MutableRow(first),
                                  &ways_[first]);
  }
  this->charge_.Resize(this->bytes() + sizeof(patch_) + ways_.size() * sizeof(WaysBack));
}

template <typename Cost>
void Leaf<Cost>::ReadNodes(const Field<Cost>& field, Cost* by_lane) const {
  for (const Cell cell : kLeafRing) *by_lane++ = field.cells[NumberInPatch(cell)];
  for (const PackedCell port : this->ports())
    *by_lane++ = field.cells[NumberInPatch(port.Unpack())];
  std::fill_n(by_lane, this->lanes() - this->nodes(), kInfinite<Cost>);
}

void WalkBack(const WaysBack& ways, Cell source, Cell cell, Cell corner, bool turns_only,
              std::vector<Cell>& path) {
  const int end = NumberInPatch(source);
  int here = NumberInPatch(cell);
  cell = corner + cell;
  // A run at a time: within one, the next cell is known before its direction has been read.
  while (here != end) {
    const int direction = WayBack(ways, here);
    int steps = 0;
    do {
      here += kCellOffsets[direction];
      ++steps;
    } while (turns_only && here != end && WayBack(ways, here) == direction);
    path.push_back(cell = cell + kSteps[direction] * steps);
  }
}

template class Tile<NarrowCost>;
template class Tile<WideCost>;
template class Leaf<NarrowCost>;
template class Leaf<WideCost>;

}  // namespace wayline::server::overlay
