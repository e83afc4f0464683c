#pragma once

#include <cstddef>
#include <utility>

#include "absl/status/statusor.h"
#include "server/runtime/batch.h"

namespace wayline::server {

// The part of a PinnedGroup that knows meshes. Immutable.
class MeshGroup {
 public:
  // Refuses every option of the group that a mesh cannot honour.
  static absl::StatusOr<MeshGroup> Create(const Group& group, SnapshotPtr snapshot);

  const MeshView& view() const { return view_; }
  // How many of the group's paths an index could answer.
  std::size_t trips() const { return trips_; }

  // A path is written to `path` and lent.
  AnyAnswer Ask(const Query& query, SearchContext& context, MeshPath& path) const;

 private:
  struct Asker;

  explicit MeshGroup(MeshView view) : view_(std::move(view)) {}

  MeshView view_;
  MeshPathOptions options_;
  bool sends_points_ = true;
  std::size_t trips_ = 0;
};

}  // namespace wayline::server
