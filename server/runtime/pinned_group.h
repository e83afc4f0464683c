#pragma once

#include <memory>
#include <optional>

#include "absl/status/status.h"
#include "server/algorithms/pipeline/find_path.h"
#include "server/runtime/batch.h"

namespace wayline::server {

class IndexBuilder;

// A group on the one snapshot that answers it, with all that its queries share worked out.
// Immutable, so any number of workers may ask it at once.
class PinnedGroup {
 public:
  // `snapshot` is null for a group that names no map. An error, its own or one found here, becomes
  // the result of every query. `group` must outlive this.
  PinnedGroup(const Group& group, absl::StatusOr<SnapshotPtr> snapshot, IndexBuilder& indexes);

  const absl::Status& status() const { return status_; }
  const MapSnapshot* snapshot() const { return snapshot_.get(); }
  const Indexes* indexes() const { return indexes_.get(); }

  // Starts to load what a query that is soon to be asked will read.
  void Prefetch(const Query& query) const;

  // A path is written to `path` and lent. status() must be OK.
  AnyAnswer Ask(const Query& query, SearchContext& context, SearchResult& path) const;

 private:
  absl::Status Prepare(IndexBuilder& indexes);
  AnyAnswer AskOnSheet(const Query& query, SearchContext& context, SearchResult& path) const;
  AnyAnswer Steer(const SteerQuery& query, SearchContext& context) const;

  const Group& group_;
  absl::Status status_;
  SnapshotPtr snapshot_;
  std::optional<MapView> view_;
  Plan plan_;
  std::shared_ptr<const Indexes> indexes_;
};

}  // namespace wayline::server
