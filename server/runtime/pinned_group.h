#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "absl/status/status.h"
#include "server/algorithms/armies/goal_field.h"
#include "server/algorithms/pipeline/find_path.h"
#include "server/runtime/batch.h"
#include "server/runtime/mesh_group.h"

namespace wayline::server {

class IndexBuilder;

// A group on the one snapshot that answers it, with all that its queries share worked out.
// Immutable once its queries begin, so any number of workers may ask it at once.
class PinnedGroup {
 public:
  // `snapshot` is null for a group that names no map. An error, its own or one found here, becomes
  // the result of every query. `group` must outlive this.
  PinnedGroup(const Group& group, absl::StatusOr<SnapshotPtr> snapshot, IndexBuilder& indexes);

  const absl::Status& status() const { return status_; }
  const MapSnapshot* snapshot() const { return snapshot_.get(); }
  const Indexes* indexes() const { return indexes_.get(); }

  // Whether there is work that pays to do once for all the queries, and takes a search's time.
  bool has_shared_work() const { return FirstToShareAField() != nullptr; }
  // If the context's budget refuses, each query is left to do its own.
  void DoSharedWork(SearchContext& context);

  // Starts to load what a query that is soon to be asked will read.
  void Prefetch(const Query& query) const;

  // A path is written to `paths` and lent. status() must be OK.
  AnyAnswer Ask(const Query& query, SearchContext& context, PathBuffers& paths) const;

 private:
  absl::Status Prepare(IndexBuilder& indexes);
  absl::Status ChoosePlan();
  absl::Status PrepareGrid(IndexBuilder& indexes);
  absl::Status PrepareMesh(IndexBuilder& indexes);
  absl::Status PlaceSharedCells();
  const PathQuery* FirstToShareAField() const;
  Query WithSharedCells(Query query) const;
  AnyAnswer AskOnGrid(const Query& query, SearchContext& context, SearchResult& path) const;
  AnyAnswer AskOnSheet(const Query& query, SearchContext& context, SearchResult& path) const;
  AnyAnswer Steer(const SteerQuery& query, SearchContext& context) const;

  const Group& group_;
  absl::Status status_;
  SnapshotPtr snapshot_;
  std::shared_ptr<const Indexes> indexes_;
  std::optional<MeshGroup> mesh_;  // On a mesh, in place of all that follows.
  std::optional<MapView> view_;
  Plan plan_;
  Goals goals_;  // These two are the group's, on the sheet.
  std::vector<Cell> avoid_;
  std::unique_ptr<const GoalField> goal_field_;
};

}  // namespace wayline::server
