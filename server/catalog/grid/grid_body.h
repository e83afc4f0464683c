#pragma once

#include <memory>
#include <utility>

#include "server/catalog/grid/grid_base.h"
#include "server/catalog/map_body.h"
#include "server/world/snapshot.h"

namespace wayline::server {

// One version of a map of squares or hexes, on any number of floors.
class GridBody final : public MapBody {
 public:
  // A map that is put. The content is its own ground.
  static BodyPtr Create(ContentPtr content);

  // `content` shows `obstacles` on its ground.
  GridBody(std::shared_ptr<const GridBase> base, ContentPtr content,
           std::shared_ptr<const Obstacles> obstacles)
      : base_(std::move(base)), content_(std::move(content)), obstacles_(std::move(obstacles)) {}

  BasePtr base() const override { return base_; }
  const MapLayout& layout() const override { return base_->layout(); }
  std::int64_t BlockedCells() const override { return content_->BlockedCells(); }
  const Obstacles& obstacles() const override { return *obstacles_; }
  std::size_t obstacle_count() const override { return obstacles_->size(); }
  std::size_t link_count() const override { return content_->links().size(); }
  std::vector<PlacedLink> LinksAfter(std::string_view name, std::size_t limit) const override;

  absl::StatusOr<EditedBody> Apply(std::span<const Change> changes,
                                   IfMissing if_missing) const override;
  Delta ChangesSince(const MapBody& before, std::size_t max_bytes) const override;

  std::string EncodeCheckpoint() const override;
  BodyPtr Rebase() const override;

  void ShowIn(MapSnapshot& snapshot) const override { snapshot.content = content_; }
  void PrepareForForks() const override;
  absl::Status CheckConnected(const Connection& connection) const override;

 private:
  std::shared_ptr<const GridBase> base_;
  ContentPtr content_;
  std::shared_ptr<const Obstacles> obstacles_;
};

// Derives what the default profile needs, for later states of the content to start from.
void DeriveDefaultView(ContentPtr content);

}  // namespace wayline::server
