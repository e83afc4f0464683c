#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "server/spaces/hops.h"
#include "server/world/cell_tiles.h"

namespace wayline::server {

// The cost and the first move from each position of an area of the sheet toward its nearest goal.
// Only tiles that hold a cost take memory.
class FlowField {
 public:
  // A move is one of these, or 1 + a position in kSteps.
  static constexpr std::uint8_t kAtGoal = 0;
  static constexpr std::uint8_t kByLink = 9;
  static constexpr std::uint8_t kNoWay = 255;

  // One tile of the area, row by row.
  struct Page {
    std::array<double, kTileCells> costs;
    std::array<std::uint8_t, kTileCells> moves;
  };

  // No position has a way yet.
  explicit FlowField(Rect area);

  const Rect& area() const { return area_; }
  std::size_t bytes() const { return bytes_ + links.capacity() * sizeof(Hop); }

  // In all that follows, positions must lie in the area.

  // How much more memory Set would take.
  std::size_t BytesToSet(Cell position) const { return PageAt(position) ? 0 : sizeof(Page); }
  void Set(Cell position, double cost, std::uint8_t move) {
    Page& page = PageToWrite(position);
    page.costs[Offset(position)] = cost;
    page.moves[Offset(position)] = move;
  }
  Page& PageToWrite(Cell position) {
    std::unique_ptr<Page>& page = pages_[tiling_.TileOf(InArea(position))];
    if (!page) [[unlikely]] {
      page = NewPage();
    }
    return *page;
  }

  // Infinite where there is no way.
  double CostAt(Cell position) const { return Read(position).costs[Offset(position)]; }
  std::uint8_t MoveAt(Cell position) const { return Read(position).moves[Offset(position)]; }

  // Calls visit(costs, moves) with spans that make up `count` positions from `first` rightward.
  template <typename Visit>
  void ReadRow(Cell first, int count, Visit visit) const {
    for (int run = 0; count > 0; count -= run, first.x += run) {
      const int offset = Offset(first);
      run = std::min(count, kTileSide - offset % kTileSide);
      const Page& page = Read(first);
      visit(std::span(page.costs).subspan(offset, run), std::span(page.moves).subspan(offset, run));
    }
  }

  // Calls visit(position) for each that has a way.
  template <typename Visit>
  void ForEachWithAWay(Visit visit) const {
    for (int tile = 0; tile < tiling_.count(); ++tile) {
      if (!pages_[tile]) continue;
      const Rect part = tiling_.Area(tile);
      for (int i = 0; i < kTileCells; ++i) {
        if (pages_[tile]->moves[i] == kNoWay) continue;
        visit(Cell{area_.x + part.x + i % kTileSide, area_.y + part.y + i / kTileSide});
      }
    }
  }

  std::vector<Hop> links;  // One for each position whose move is kByLink.

 private:
  static const Page& BlankPage();
  std::unique_ptr<Page> NewPage();

  Cell InArea(Cell position) const { return {position.x - area_.x, position.y - area_.y}; }
  int Offset(Cell position) const { return Tiling::OffsetOf(InArea(position)); }
  const Page* PageAt(Cell position) const { return pages_[tiling_.TileOf(InArea(position))].get(); }
  const Page& Read(Cell position) const {
    const Page* page = PageAt(position);
    return page != nullptr ? *page : BlankPage();
  }

  Rect area_;
  Tiling tiling_;  // Of the area, from its own corner.
  std::vector<std::unique_ptr<Page>> pages_;
  std::size_t bytes_;
};

}  // namespace wayline::server
