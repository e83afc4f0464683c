#pragma once

#include <map>
#include <memory>
#include <optional>

#include "viewer/model/connection.h"
#include "viewer/model/mesh/scene.h"
#include "viewer/model/raster.h"

namespace wayline::viewer {

// The question why `request`, a group of one query, found no way. Unset if it found one, or failed
// for a reason that speaks for itself.
std::optional<v1::Group> ExplainRequest(const v1::Group& request, const v1::Result& result);

struct Explanation {
  static Explanation From(v1::ExplainAnswer answer);

  v1::ExplainAnswer answer;                      // Without its region.
  std::map<int, CellImage> region;               // By floor.
  std::shared_ptr<const MeshScene> mesh_region;  // In place of that, or null.
};

// Asks the server why a query has no path, one question at a time.
class Explainer {
 public:
  explicit Explainer(const Connection& connection) : connection_(connection) {}

  // The last explanation stays until this one arrives, so that it does not flicker during a drag.
  void Explain(const v1::Group& request, const v1::Result& result);
  void Forget();
  void Update();

  bool busy() const { return next_ || job_.running(); }
  // Null if there is nothing to explain, or nothing has arrived.
  const Explanation* explanation() const { return explanation_ ? &*explanation_ : nullptr; }
  const absl::Status& status() const { return status_; }

 private:
  const Connection& connection_;
  std::optional<v1::Group> next_;
  Job<absl::StatusOr<Explanation>> job_;
  std::optional<Explanation> explanation_;
  absl::Status status_;
};

}  // namespace wayline::viewer
