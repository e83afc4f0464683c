#include "server/index/corner_labels/corner_graph.h"

#include <algorithm>
#include <array>
#include <bit>
#include <limits>
#include <utility>

#include "server/spaces/profile.h"

namespace wayline::server {
namespace {

// Finds what every cell sees in two passes over the map, one for the corners above each cell and
// one for those below.
//
// The cells seen from a cell lie in wedges. A wedge is swept by stepping one way (diagonally, or
// without diagonals vertically) and casting a ray to the side from each step, never longer than the
// ray before it. So a cell's wedge is its own ray and the next step's wedge, cut to that length.
class CornerFinder {
 public:
  CornerFinder(const BitGrid& open, bool diagonals, BuildBudget& budget)
      : open_(open), diagonals_(diagonals), budget_(budget), width_(open.width()) {}

  std::optional<CornerGraph> Run() {
    if (!ListCorners()) return std::nullopt;
    graph_.edges.resize(graph_.corners.size());
    graph_.blocks = Blocks(open_);
    graph_.sightings.resize(graph_.blocks.count());
    seen_from_.resize(graph_.corners.size());
    strip_.resize(graph_.blocks.across);
    if (!Pass(-1) || !Pass(1)) return std::nullopt;
    return std::move(graph_);
  }

 private:
  static constexpr CornerId kNoCorner = std::numeric_limits<CornerId>::max();

  struct Ray {
    int clear = 0;  // The open cells before a corner or a wall.
    CornerId corner = kNoCorner;
  };
  // A wedge is a chain of these, ever shorter in reach. Chains share their tails; 0 ends one.
  struct Link {
    CornerId corner;
    int reach;
    std::uint32_t next;
  };
  struct Wedge {
    Cell step;
    const std::vector<Ray>* rays;
    bool sees_corner_ahead;  // Set in one of the two wedges that share a step.
    std::vector<std::uint32_t> heads;
    std::vector<std::uint32_t> earlier_heads;
  };

  bool ListCorners() {
    for (int y = 0; y < open_.height(); ++y) {
      first_in_row_.push_back(graph_.corners.size());
      const std::uint64_t* row = open_.Row(y);
      for (int word = 0; word * 64 < width_; ++word) {
        const auto west = [&](const std::uint64_t* r) { return r[word] << 1 | r[word - 1] >> 63; };
        const auto east = [&](const std::uint64_t* r) { return r[word] >> 1 | r[word + 1] << 63; };
        std::uint64_t found = 0;
        for (const std::uint64_t* beside : {open_.Row(y - 1), open_.Row(y + 1)}) {
          found |= beside[word] & ((west(row) & ~west(beside)) | (east(row) & ~east(beside)));
        }
        for (found &= row[word]; found != 0; found &= found - 1) {
          graph_.corners.emplace_back(Cell{word * 64 + std::countr_zero(found), y});
        }
      }
      if (!budget_.Fits(graph_.corners.size() * kLeastBytesPerCorner)) return false;
    }
    first_in_row_.push_back(graph_.corners.size());
    return true;
  }

  // The ray that enters `next`, whose own ray that way is `onward`.
  Ray Into(Cell next, CornerId corner, Ray onward) const {
    if (!open_.Test(next)) return {};
    return corner != kNoCorner ? Ray{0, corner} : Ray{onward.clear + 1, onward.corner};
  }

  // Lists the corners on the `dy` side of each cell. Rows are vectors with a margin: x is at x + 1.
  [[gnu::flatten]] bool Pass(int dy) {
    const std::size_t size = width_ + 2;
    std::vector<Ray> west(size), east(size), vertical(size);
    std::vector<CornerId> ids(size, kNoCorner), earlier_ids(size);
    std::vector<Wedge> wedges = {{{diagonals_ ? -1 : 0, dy}, &west, true},
                                 {{diagonals_ ? 1 : 0, dy}, &east, diagonals_}};
    if (diagonals_) {
      wedges.push_back({{-1, dy}, &vertical, false});
      wedges.push_back({{1, dy}, &vertical, false});
    }
    for (Wedge& wedge : wedges) wedge.heads = wedge.earlier_heads = std::vector(size, 0U);
    links_.assign(1, {kNoCorner, 0, 0});

    for (int row = 0; row < open_.height(); ++row) {
      const int y = dy < 0 ? row : open_.height() - 1 - row;
      ids.swap(earlier_ids);
      std::ranges::fill(ids, kNoCorner);
      for (CornerId id = first_in_row_[y]; id < first_in_row_[y + 1]; ++id) {
        ids[graph_.corners[id].Unpack().x + 1] = id;
      }
      for (int x = 0, back = width_ - 1; x < width_; ++x, --back) {
        west[x + 1] = Into({x - 1, y}, ids[x], west[x]);
        east[back + 1] = Into({back + 1, y}, ids[back + 2], east[back + 2]);
        vertical[x + 1] = Into({x, y + dy}, earlier_ids[x + 1], vertical[x + 1]);
      }
      for (Wedge& wedge : wedges) wedge.heads.swap(wedge.earlier_heads);
      for (int x = 0; x < width_; ++x) {
        if (!open_.Test({x, y})) continue;
        seen_.clear();
        for (Wedge& wedge : wedges) Extend(wedge, {x, y}, earlier_ids);
        See(dy < 0 ? west[x + 1].corner : east[x + 1].corner);
        if (diagonals_) See(vertical[x + 1].corner);
        Record({x, y}, ids[x + 1]);
        if (!budget_.Work(10 + seen_.size())) return false;
      }
      if (row == open_.height() - 1 || y % Blocks::kSide == (dy < 0 ? Blocks::kSide - 1 : 0)) {
        FileStrip(y / Blocks::kSide);
      }
      graph_.charge.Resize(bytes_ + links_.size() * sizeof(Link));
      if (!budget_.Fits(graph_.charge.bytes())) return false;
    }
    return true;
  }

  // Works out the cell's wedge, and sees its corners other than the one on the cell's own ray.
  void Extend(Wedge& wedge, Cell cell, const std::vector<CornerId>& earlier_ids) {
    const Ray ray = (*wedge.rays)[cell.x + 1];
    const int ahead = cell.x + 1 + wedge.step.x;
    std::uint32_t head = 0;
    if (CanStep(open_, Diagonal::kStrict, cell, wedge.step)) {
      if (earlier_ids[ahead] == kNoCorner) {
        head = wedge.earlier_heads[ahead];
        while (links_[head].reach > ray.clear) head = links_[head].next;
      } else if (wedge.sees_corner_ahead) {
        head = Chain({earlier_ids[ahead], 0, 0});
      }
    }
    for (std::uint32_t link = head; link != 0; link = links_[link].next) See(links_[link].corner);
    wedge.heads[cell.x + 1] =
        ray.corner == kNoCorner ? head : Chain({ray.corner, ray.clear + 1, head});
  }

  std::uint32_t Chain(Link link) {
    links_.push_back(link);
    return links_.size() - 1;
  }

  void See(CornerId corner) {
    if (corner != kNoCorner) seen_.push_back(corner);
  }

  void Record(Cell cell, CornerId corner) {
    if (corner != kNoCorner) {
      for (const CornerId other : seen_) {
        const Cell there = graph_.corners[other].Unpack();
        graph_.edges[corner].push_back(
            {other, diagonals_ ? OpenLength<true>(cell, there) : OpenLength<false>(cell, there)});
      }
      bytes_ += seen_.size() * sizeof(CornerGraph::Edge);
      seen_.assign(1, corner);
    }
    std::vector<CornerId>& notes = strip_[cell.x / Blocks::kSide];
    notes.push_back(Blocks::BitOf(cell));
    notes.push_back(seen_.size());
    notes.insert(notes.end(), seen_.begin(), seen_.end());
  }

  // Turns the notes on a row of blocks into their sightings.
  void FileStrip(int strip) {
    for (int column = 0; column < graph_.blocks.across; ++column) {
      auto& sightings = graph_.sightings[strip * graph_.blocks.across + column];
      for (const auto& sighting : sightings) seen_from_[sighting.corner] = sighting.seen_from;
      std::vector<CornerId>& notes = strip_[column];
      for (auto note = notes.begin(); note != notes.end();) {
        const std::uint64_t bit = std::uint64_t{1} << *note++;
        for (CornerId left = *note++; left > 0; --left, ++note) {
          if (seen_from_[*note] == 0) {
            sightings.push_back({*note, 0});
            bytes_ += sizeof(CornerGraph::Sighting);
          }
          seen_from_[*note] |= bit;
        }
      }
      notes.clear();
      for (auto& sighting : sightings) {
        sighting.seen_from = std::exchange(seen_from_[sighting.corner], 0);
      }
    }
  }

  // With its edges and labels. It lets a map that is nearly all corners be refused at once.
  static constexpr std::size_t kLeastBytesPerCorner = 256;

  const BitGrid& open_;
  const bool diagonals_;
  BuildBudget& budget_;
  const int width_;
  CornerGraph graph_;
  std::vector<CornerId> first_in_row_;
  std::vector<Link> links_;
  std::vector<CornerId> seen_;
  // By block of the current row: for each cell its bit, a count, and that many corners.
  std::vector<std::vector<CornerId>> strip_;
  std::vector<std::uint64_t> seen_from_;  // By corner; zero between blocks.
  std::size_t bytes_ = 0;
};

}  // namespace

std::optional<CornerGraph> CornerGraph::Build(const BitGrid& open, bool diagonals,
                                              BuildBudget& budget) {
  return CornerFinder(open, diagonals, budget).Run();
}

}  // namespace wayline::server
