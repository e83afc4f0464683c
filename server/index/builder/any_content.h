#pragma once

#include <memory>

#include "server/spaces/mesh/mesh_content.h"
#include "server/world/snapshot.h"

namespace wayline::server {

// The content of a grid or of a mesh, or neither. Indexes hang from both in the same way.
struct AnyContent {
  static AnyContent Of(const MapSnapshot& snapshot) { return {snapshot.content, snapshot.mesh}; }

  explicit operator bool() const { return grid || mesh; }
  bool operator==(const AnyContent&) const = default;

  const DerivedCache& derived() const { return mesh ? mesh->derived() : grid->derived(); }
  const DerivedCache& family() const { return mesh ? mesh->family() : grid->family(); }
  AnyContent ground() const {
    return mesh ? AnyContent{.mesh = mesh->ground()} : AnyContent{.grid = grid->ground()};
  }

  ContentPtr grid;
  MeshPtr mesh;
};

// Names a content without keeping it alive.
class WeakContent {
 public:
  WeakContent() = default;
  explicit WeakContent(const AnyContent& content) : grid_(content.grid), mesh_(content.mesh) {}

  AnyContent Lock() const { return {grid_.lock(), mesh_.lock()}; }
  bool expired() const { return grid_.expired() && mesh_.expired(); }
  bool operator==(const WeakContent& other) const {
    return Same(grid_, other.grid_) && Same(mesh_, other.mesh_);
  }

 private:
  template <typename T>
  static bool Same(const std::weak_ptr<T>& a, const std::weak_ptr<T>& b) {
    return !a.owner_before(b) && !b.owner_before(a);
  }

  std::weak_ptr<const MapContent> grid_;
  std::weak_ptr<const MeshContent> mesh_;
};

}  // namespace wayline::server
