#pragma once

#include <cstdint>
#include <memory>
#include <mutex>

#include "server/catalog/map_body.h"
#include "server/world/snapshot.h"

namespace wayline::server {

const MapKind& MeshKind();

// The polygons and links that a mesh was put with. Obstacles are never part of it.
class MeshBase final : public BaseMap, public std::enable_shared_from_this<MeshBase> {
 public:
  // `unedited` is what its maps serve for as long as any of them is unedited.
  MeshBase(std::uint64_t id, const MeshPtr& unedited);

  const MapLayout& layout() const { return layout_; }
  const MeshContent& content() const { return *content_; }

  StoredBase Encode() const override;
  absl::StatusOr<EditedBody> Restore(std::string_view checkpoint,
                                     std::span<const std::string> log) const override;

 private:
  MeshPtr Unedited() const;

  const MeshPtr content_;  // Never served, so it keeps no index alive.
  const MapLayout layout_;

  mutable std::mutex mutex_;
  mutable std::weak_ptr<const MeshContent> unedited_;  // One for all, so that they share its index.
};

}  // namespace wayline::server
