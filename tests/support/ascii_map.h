#pragma once

#include <map>
#include <string>
#include <vector>

#include "server/spaces/map_view.h"
#include "server/world/snapshot.h"

namespace wayline::server {

// A map drawn in a test. '#' is blocked, 'r' is a road of cost 0.25, '~' a swamp of cost 9, and '.'
// costs 1. Any other character is a '.' with a name: map['S'].
class AsciiMap {
 public:
  // Terrain ids.
  static constexpr TerrainId kGround = 0;
  static constexpr TerrainId kWall = 1;
  static constexpr TerrainId kRoad = 2;
  static constexpr TerrainId kSwamp = 3;

  using Rows = std::vector<std::string>;

  // Hexes are drawn in their columns and rows, with no shift. Names give cells of the sheet.
  AsciiMap(Topology topology, const std::vector<Rows>& floors);
  explicit AsciiMap(const Rows& rows) : AsciiMap(Topology::kSquareGrid, {rows}) {}
  AsciiMap(std::initializer_list<std::string> rows) : AsciiMap(std::vector<std::string>(rows)) {}

  Cell operator[](char name) const { return named_.at(name); }
  const SnapshotPtr& snapshot() const { return snapshot_; }
  const ContentPtr& content() const { return snapshot_->content; }
  MapView View(const Profile& profile = {}) const;

  // These two move on to the next version.
  void Set(Cell cell, TerrainId terrain);
  void PutLinks(const std::vector<Link>& links);

 private:
  void Publish(ContentPtr content);

  std::map<char, Cell> named_;
  SnapshotPtr snapshot_;
};

}  // namespace wayline::server
