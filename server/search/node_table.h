#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "server/world/cell_tiles.h"

namespace wayline::server {

// One Node for each cell that a search reaches. A tile of the map borrows a page from a pool when
// it is first reached, and stamps tell this search's entries from older ones. So nothing is cleared
// between searches, and memory follows the largest search, not the size or number of maps.
//
// Node needs a member `std::uint32_t stamp = 0`, which is the table's.
template <typename Node>
class NodeTable {
 public:
  // Forgets every node, in constant time.
  void Reset(const Tiling& tiling) {
    if (++generation_ == 0) *this = {};
    across_ = tiling.across();
    if (directory_.size() < static_cast<std::size_t>(tiling.count())) {
      directory_.resize(tiling.count());
    }
    pages_lent_ = 0;
  }

  // The cell's node, which is Node{} when first met. References last until Reset or Trim.
  Node& operator[](Cell cell) {
    Loan& loan = directory_[TileOf(cell)];
    if (loan.stamp != generation_) [[unlikely]] {
      loan = {LendPage(), generation_};
    }
    Node& node = (*loan.page)[Tiling::OffsetOf(cell)];
    if (node.stamp != generation_) {
      node = Node{};
      node.stamp = generation_;
    }
    return node;
  }

  // Null if this search has not met the cell.
  const Node* Find(Cell cell) const {
    const Loan& loan = directory_[TileOf(cell)];
    if (loan.stamp != generation_) return nullptr;
    const Node& node = (*loan.page)[Tiling::OffsetOf(cell)];
    return node.stamp == generation_ ? &node : nullptr;
  }

  // Frees the pages past kKeptBytes. The next call must be Reset.
  void Trim() {
    if (bytes() > kKeptBytes) pool_.resize(kKeptBytes / sizeof(Page));
  }
  std::size_t bytes() const { return pool_.size() * sizeof(Page); }

  static constexpr std::size_t kKeptBytes = std::size_t{16} << 20;

 private:
  using Page = std::array<Node, kTileCells>;
  struct Loan {
    Page* page = nullptr;
    std::uint32_t stamp = 0;
  };

  int TileOf(Cell cell) const { return (cell.y >> 5) * across_ + (cell.x >> 5); }

  Page* LendPage() {
    if (pages_lent_ == pool_.size()) pool_.push_back(std::make_unique<Page>());
    return pool_[pages_lent_++].get();
  }

  std::vector<Loan> directory_;  // By tile.
  std::vector<std::unique_ptr<Page>> pool_;
  std::size_t pages_lent_ = 0;
  int across_ = 0;
  std::uint32_t generation_ = 1;
};

}  // namespace wayline::server
