#pragma once

#include <array>
#include <vector>

#include "server/index/overlay/landmarks.h"
#include "server/index/overlay/tile_wave.h"

namespace wayline::server::overlay {

// Finds the cells of a way that a tile's matrix gave only the cost of. A leaf remembers them. An
// upper tile does not, so its children are searched, with the cost as a tight limit.
template <typename Cost>
class Unpacker {
 public:
  // One for each level above the leaves.
  using Waves = std::array<TileWave<Cost>, kMaxLevel>;

  // The searches use the potentials of `aims`. `turns_only` is as for WalkBack.
  Unpacker(const TileLevels<Cost>& levels, const Landmarks<Cost>& landmarks,
           typename Landmarks<Cost>::Aims aims, bool turns_only, Waves& waves)
      : levels_(levels),
        landmarks_(landmarks),
        aims_(aims),
        turns_only_(turns_only),
        waves_(waves) {}

  // For two nodes of one visit: appends the cells before `to`, back to `from`.
  void AppendBackward(Node<Cost> from, Node<Cost> to, std::vector<Cell>& path);

 private:
  class WithinTile;

  const TileLevels<Cost>& levels_;
  const Landmarks<Cost>& landmarks_;
  typename Landmarks<Cost>::Aims aims_;
  bool turns_only_;
  Waves& waves_;
};

}  // namespace wayline::server::overlay
