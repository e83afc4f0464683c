#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "server/index/overlay/arena.h"
#include "server/index/overlay/tile_levels.h"
#include "server/spaces/hops.h"

namespace wayline::server::overlay {

// A tile as one search has found it so far.
template <typename Cost>
struct Visit {
  Cell leaf;  // Its top-left one.
  int level;
  const Tile<Cost>* tile;
  Reached<Cost> reached;  // By lane. Tiles that share a node each have a copy of it.
  Cost* bounds;           // By lane, on the cost that remains. Null until the tile's first turn.
  LaneSet* pending;       // By segment: lanes reached from outside and not yet taken across.
  Cost key;               // At most the least cost plus bound of those; kInfinite if none.

  Cell corner() const { return leaf * kLeafSide; }
  Cell CellOf(int lane) const { return corner() + tile->CellOf(lane); }
};

template <typename Cost>
struct Node {
  const Visit<Cost>* visit;
  int lane;

  Cell cell() const { return visit->CellOf(lane); }
  Cost cost() const { return visit->reached.costs[lane]; }
  bool is_port() const { return visit->tile->IsPort(lane); }
};

// One thing that a search did, which lowered some costs.
template <typename Cost>
struct Move {
  enum class Kind : std::uint8_t { kSeed, kCrossing, kLink };

  Kind kind;
  const Visit<Cost>* visit;              // The tile that it crossed, or left by a link.
  std::span<const Entry<Cost>> entries;  // Where it set out from, in that tile.
};

// What makes a TileWave one search and not another.
template <typename Cost>
class Guide {
 public:
  struct Choice {
    const Tile<Cost>* tile = nullptr;  // Null keeps the search out.
    int level = 0;
  };

  virtual ~Guide() = default;

  // The tile to search for a leaf. It must be the same for all the leaves of that tile.
  virtual Choice TileOver(Cell leaf) = 0;
  // May lower a new visit's costs from kInfinite. A search must beat them to go on.
  virtual void Open(Visit<Cost>& /*visit*/) {}
  // May raise a visit's bounds from 0.
  virtual void Estimate(Visit<Cost>& /*visit*/) {}
  // Lowers `offers` to the cheapest ways from the entries, for the move of that number.
  virtual void CrossLeaf(const Visit<Cost>& visit, std::span<const Entry<Cost>> entries,
                         int /*move*/, Cost* offers) {
    visit.tile->Relax(entries, offers);
  }
};

// A* over tiles instead of nodes. A tile's turn takes across it, in one pass of vector code, all
// the pending nodes whose keys are within a band of the least. Some of those may be reached more
// cheaply later and go across again, which costs far less than keeping them in strict order.
// Once Advance returns null, each node whose true cost plus bound is below the limit has that cost.
template <typename Cost>
class TileWave {
 public:
  struct Options {
    const Hops* hops = nullptr;  // Null takes no links.
    Flow flow = Flow::kForward;
    Cost band = 0;
  };

  // Forgets the last search. The arguments must outlive this one.
  void Reset(const TileLevels<Cost>& levels, Guide<Cost>& guide, const Options& options);

  // The visit that covers a leaf, made if need be. Null off the map or where the guide says no.
  Visit<Cost>* VisitOver(Cell leaf);

  // Starts from one node: a port, or else a cell of some tile's ring.
  void Seed(Cell cell, bool is_port, Cost cost);
  // Starts from costs for all of a tile's lanes that no way within it can lower.
  void Seed(Visit<Cost>& visit, const Cost* costs);
  // Starts from the costs that the guide gave a visit.
  void Reopen(Visit<Cost>& visit);

  // Gives the next tile its turn, and returns it. Null once no key is below the limit.
  Visit<Cost>* Advance();

  Cost limit() const { return limit_; }
  void LowerLimit(Cost limit) { limit_ = limit; }
  // Of the last turn.
  Cost key() const { return key_; }

  // In order of making.
  std::span<Visit<Cost>* const> visits() const { return visits_; }

  // For tracing a path back from a node that has its true cost: the number of the move that set it.
  static int MoveInto(Node<Cost> node) { return node.visit->reached.moves[node.lane]; }
  std::span<const Move<Cost>> moves() const { return moves_; }
  const Move<Cost>& move(int number) const { return moves_[number]; }
  // The node, as the tile that a crossing crossed numbers it.
  static Node<Cost> InTileOf(const Move<Cost>& crossing, Node<Cost> node);
  // Where a link, or a crossing by the tile's own matrix, came to the node from.
  static Node<Cost> Before(const Move<Cost>& move, Node<Cost> node);

  // Memory that lasts until Reset.
  Arena& arena() { return arena_; }
  void Trim();
  std::size_t bytes() const;

 private:
  struct Slot {
    Visit<Cost>* visit = nullptr;
    std::uint32_t search = 0;
  };
  using Turn = std::pair<Cost, Visit<Cost>*>;

  Visit<Cost>* NewVisit(Cell leaf, typename Guide<Cost>::Choice choice);
  void EnsureBounds(Visit<Cost>& visit);
  int AddMove(const Move<Cost>& move);
  void Queue(Visit<Cost>& visit, Cost key);
  std::span<const Entry<Cost>> TakeBand(Visit<Cost>& visit);
  void Cross(const Visit<Cost>& visit, std::span<const Entry<Cost>> entries, int move);
  void Absorb(Visit<Cost>& visit, const Cost* offers, int move);
  void HandOver(const Visit<Cost>& visit, int segment, const Cost* offers, Gain<Cost> gain,
                int move);
  void FollowLinks(const Visit<Cost>& visit, int lane);
  void OfferOnRings(Cell cell, Cost cost, Cost key, int move);
  void Offer(Visit<Cost>& visit, int lane, Cost cost, Cost key, int move);

  const Kernels<Cost>* kernels_ = nullptr;
  const TileLevels<Cost>* levels_ = nullptr;
  Guide<Cost>* guide_ = nullptr;
  Options options_;
  Cost limit_ = kInfinite<Cost>;
  Cost key_ = 0;

  Arena arena_;
  std::uint32_t search_ = 0;
  std::vector<Slot> slots_;  // By leaf; those of earlier searches are empty.
  std::vector<Visit<Cost>*> visits_;
  std::vector<Move<Cost>> moves_;
  std::vector<Turn> turns_;  // A heap. A turn whose key is no longer its visit's is skipped.
  std::vector<Entry<Cost>> candidates_;
  LargeVector<Cost> offers_;
  std::vector<Gain<Cost>> gains_;
};

}  // namespace wayline::server::overlay
