#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "server/catalog/types.h"
#include "server/storage/records.h"

namespace wayline::server {

// A map as it was put. It and its forks are stored as their differences from this.
struct Image {
  std::uint64_t id = 0;
  ContentPtr content;  // Never served, so it keeps no index alive.
};

// In order of placing.
using Obstacles = std::vector<std::shared_ptr<const Obstacle>>;

// One version of a map, with what lies under its obstacles. Immutable once shared.
struct MapState {
  SnapshotPtr snapshot;
  CellTiles ground;  // The cells without the obstacles.
  std::shared_ptr<const Obstacles> obstacles;
  std::shared_ptr<const Image> image;
  Lifetime lifetime;
  std::string forked_from;
  std::int64_t logged_cells = 0;  // Painted since the checkpoint: the work of replaying the log.

  // The image itself, with no obstacles. `content` has the image's cells.
  static MapState Unedited(std::shared_ptr<const Image> image, ContentPtr content);

  // Gives it a snapshot of the same content under another identity.
  void Rename(std::string name, std::uint64_t uid, std::uint64_t version);

  std::uint64_t uid() const { return snapshot->uid; }
  std::uint64_t version() const { return snapshot->version; }
  const MapContent& content() const { return *snapshot->content; }

  MapInfo Info() const;
  MapHead Head(std::uint64_t checkpoint_version) const;
  Checkpoint DifferenceFromImage() const;
  // Its memory apart from the tiles, which CellTiles counts.
  std::size_t OverheadBytes() const;
};
using StatePtr = std::shared_ptr<const MapState>;

}  // namespace wayline::server
