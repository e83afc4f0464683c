#pragma once

#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "server/catalog/map_body.h"
#include "server/catalog/mesh/mesh_base.h"
#include "server/spaces/mesh/mesh_content.h"

namespace wayline::server {

// One version of a navigation mesh.
class MeshBody final : public MapBody {
 public:
  // A map that is put. Its base is the content's ground.
  static BodyPtr Create(MeshPtr content);

  MeshBody(std::shared_ptr<const MeshBase> base, MeshPtr content)
      : base_(std::move(base)), content_(std::move(content)) {}

  BasePtr base() const override { return base_; }
  const MapLayout& layout() const override { return base_->layout(); }
  std::int64_t BlockedCells() const override { return 0; }
  std::size_t link_count() const override { return content_->links().size(); }
  std::size_t obstacle_count() const override { return content_->obstacles().size(); }
  const Obstacles& obstacles() const override;
  std::vector<PlacedLink> LinksAfter(std::string_view, std::size_t) const override { return {}; }

  absl::StatusOr<EditedBody> Apply(std::span<const Change> changes,
                                   IfMissing if_missing) const override;
  Delta ChangesSince(const MapBody& before, std::size_t max_bytes) const override;

  std::string EncodeCheckpoint() const override;
  BodyPtr Rebase() const override { return Create(content_); }

  void ShowIn(MapSnapshot& snapshot) const override { snapshot.mesh = content_; }
  // An edited mesh derives nothing from what an earlier version did.
  void PrepareForForks() const override {}
  absl::Status CheckConnected(const Connection& connection) const override;

 private:
  std::shared_ptr<const MeshBase> base_;
  MeshPtr content_;
};

// Baked files often hold links that reach nothing, which is no reason to refuse the level.
void LeaveOutLinksOffMesh(const MeshContent& content, std::vector<Change>& furnishings,
                          std::vector<std::string>& notes);

}  // namespace wayline::server
