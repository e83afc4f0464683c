#include "server/index/overlay/unpacker.h"

#include <optional>

#include "absl/container/inlined_vector.h"

namespace wayline::server::overlay {

// Keeps a search to the children of one tile, and heads it for one of that tile's nodes.
template <typename Cost>
class Unpacker<Cost>::WithinTile : public Guide<Cost> {
 public:
  WithinTile(const Unpacker& unpacker, Node<Cost> end)
      : levels_(unpacker.levels_),
        landmarks_(unpacker.landmarks_),
        parent_(*end.visit),
        end_(end.cell()),
        ends_at_port_(end.is_port()) {
    const Cost* values = landmarks_.AtNode(levels_, end_, ends_at_port_);
    for (const Entry<Cost>& aim : unpacker.aims_) {
      aims_.push_back({values[aim.lane * kSegmentLanes], aim.lane});
    }
  }

  typename Guide<Cost>::Choice TileOver(Cell leaf) override {
    if (AtLevel(leaf, parent_.level) != AtLevel(parent_.leaf, parent_.level)) return {};
    return {levels_.Over(leaf, parent_.level - 1), parent_.level - 1};
  }
  void Estimate(Visit<Cost>& visit) override { landmarks_.Estimate(levels_, aims_, visit); }

  // The end, if it is a node of this child.
  std::optional<Node<Cost>> EndIn(const Visit<Cost>& child) const {
    const Cell within = end_ - child.corner();
    const Ring& ring = child.tile->ring();
    if (ends_at_port_ ? !Rect{0, 0, ring.width, ring.height}.Contains(within)
                      : !ring.Contains(within)) {
      return std::nullopt;
    }
    return Node<Cost>{&child, ends_at_port_ ? child.tile->LaneOfPort(within) : ring.LaneOf(within)};
  }

 private:
  const TileLevels<Cost>& levels_;
  const Landmarks<Cost>& landmarks_;
  const Visit<Cost>& parent_;
  Cell end_;
  bool ends_at_port_;
  absl::InlinedVector<Entry<Cost>, 16> aims_;
};

template <typename Cost>
void Unpacker<Cost>::AppendBackward(Node<Cost> from, Node<Cost> to, std::vector<Cell>& path) {
  const Visit<Cost>& visit = *to.visit;
  if (visit.level == 0) {
    const auto& leaf = static_cast<const Leaf<Cost>&>(*visit.tile);
    return WalkBack(leaf.ways()[from.lane], leaf.CellOf(from.lane), leaf.CellOf(to.lane),
                    visit.corner(), turns_only_, path);
  }

  const Cost cost = visit.tile->Row(from.lane)[to.lane];
  WithinTile guide(*this, to);
  TileWave<Cost>& wave = waves_[visit.level - 1];
  wave.Reset(levels_, guide, {.band = levels_.scale().Steps(kLeafSide)});
  wave.LowerLimit(cost + 1);
  wave.Seed(from.cell(), from.is_port(), 0);
  // The children hold a way of that cost, so the search cannot run dry before it has found one.
  std::optional<Node<Cost>> end;
  while (!end || end->cost() != cost) end = guide.EndIn(*wave.Advance());

  for (Node<Cost> node = *end;;) {
    const Move<Cost>& move = wave.move(wave.MoveInto(node));
    if (move.kind == Move<Cost>::Kind::kSeed) return;
    const Node<Cost> before = wave.Before(move, node);
    AppendBackward(before, wave.InTileOf(move, node), path);
    node = before;
  }
}

template class Unpacker<NarrowCost>;
template class Unpacker<WideCost>;

}  // namespace wayline::server::overlay
