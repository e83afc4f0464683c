#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>

#include "absl/status/statusor.h"
#include "server/world/cell_tiles.h"
#include "server/world/derived_cache.h"
#include "server/world/floors.h"
#include "server/world/legend.h"
#include "server/world/links.h"
#include "server/world/topology.h"

namespace wayline::server {

// Where the grid lies in the game's world. The server only keeps it for its clients.
struct Placement {
  double cell_size = 1;
  double origin_x = 0;
  double origin_y = 0;
  bool y_up = false;

  bool operator==(const Placement&) const = default;
};

class MapBody;      // In the catalog.
class MeshContent;  // In spaces/mesh.
using MeshPtr = std::shared_ptr<const MeshContent>;

class MapContent;
using ContentPtr = std::shared_ptr<const MapContent>;

// What a map holds at one moment, and what has been derived from that. Immutable. An unedited fork
// shares its template's, and so shares its index.
class MapContent : public std::enable_shared_from_this<MapContent> {
 public:
  // `cells` holds each floor in turn, row by row. Checks that the sizes agree and that each cell is
  // in the legend.
  static absl::StatusOr<ContentPtr> Create(Topology topology, const Floors& floors, Legend legend,
                                           std::span<const TerrainId> cells,
                                           const Placement& placement = {});
  // One floor of squares.
  static absl::StatusOr<ContentPtr> Create(int width, int height, Legend legend,
                                           std::span<const TerrainId> cells,
                                           const Placement& placement = {});

  // The next state, in which obstacles make `bare` look like `shown`. Both come from Editors, and
  // leave the gutters alone. It is this content if nothing differs, and keeps this ground if only
  // `shown` does.
  ContentPtr With(const CellTiles& bare, const CellTiles& shown, const Links& links) const;
  ContentPtr WithLinks(const Links& links) const;
  // A next state without obstacles. It is a new content even if nothing differs.
  ContentPtr WithCells(CellTiles cells) const;
  // The same, but the first of a family of its own, so that this family's caches may hold it.
  ContentPtr Detached(CellTiles cells) const;

  Topology topology() const { return topology_; }
  const Floors& floors() const { return floors_; }
  const Legend& legend() const { return *legend_; }
  const Placement& placement() const { return placement_; }
  // The whole sheet, with the obstacles painted in. Gutters hold "#", but stay closed even to a
  // profile that opens "#".
  const CellTiles& cells() const { return cells_; }
  const Links& links() const { return links_; }
  const DerivedCache& derived() const { return derived_; }
  // Shared by all the versions and forks that descend from one Create. It must hold none of them.
  const DerivedCache& family() const { return *family_; }

  // This content without its named obstacles; itself if they hide nothing. Edits that only place,
  // move or remove obstacles keep the same ground, and so all that was derived from it.
  ContentPtr ground() const { return ground_ ? ground_ : shared_from_this(); }

  // Neither counts the gutters.
  std::int64_t Count(TerrainId terrain) const;
  std::int64_t BlockedCells() const;

 private:
  MapContent(Topology topology, const Floors& floors, std::shared_ptr<const Legend> legend,
             const Placement& placement, CellTiles cells);

  ContentPtr Next(CellTiles cells, Links links, ContentPtr ground) const;

  Topology topology_;
  Floors floors_;
  std::shared_ptr<const Legend> legend_;
  Placement placement_;
  CellTiles cells_;
  Links links_;
  ContentPtr ground_;  // Null if this is its own.
  DerivedCache derived_;
  std::shared_ptr<const DerivedCache> family_ = std::make_shared<const DerivedCache>();
};

// One version of one named map.
struct MapSnapshot {
  std::string name;
  std::uint64_t uid = 0;
  std::uint64_t version = 0;
  ContentPtr content;  // Null for a mesh.
  bool fork = false;
  // Tells apart the two maps that one version can name after a failover. 0 if it is ephemeral.
  std::uint64_t digest = 0;
  MeshPtr mesh;  // Null for a grid.
  // For trying out edits. Null unless the catalog made the snapshot.
  std::shared_ptr<const MapBody> body;
};
using SnapshotPtr = std::shared_ptr<const MapSnapshot>;

}  // namespace wayline::server
