#pragma once

#include <optional>
#include <string>

#include "viewer/model/connection.h"
#include "viewer/model/query_form.h"
#include "viewer/model/raster.h"

namespace wayline::viewer {

// The cost and the first step to the nearest goal, from each cell of a part of one floor.
class FlowField {
 public:
  // `field` must have costs.
  explicit FlowField(CompactField field);
  // From a server of release 1, which has no compact form.
  static absl::StatusOr<FlowField> From(const v1::GetFlowFieldResponse& response);

  // Unset outside the part and where no goal can be reached.
  std::optional<double> CostAt(Cell cell) const;
  // {0, 0} there, at a goal, and where the first step is a link.
  Cell StepAt(Cell cell) const;
  const std::vector<v1::FieldLink>& links() const { return field_.links; }
  // The ends of the image's scale.
  double min_cost() const { return min_cost_; }
  double max_cost() const { return max_cost_; }
  const CellImage& image() const { return image_; }

 private:
  CompactField field_;
  double min_cost_ = 0;
  double max_cost_ = 0;
  CellImage image_;
};

// Keeps a flow field in step with a form, a map and the part of it that is in view.
class FlowFieldModel {
 public:
  explicit FlowFieldModel(const Connection& connection) : connection_(connection) {}

  // Nothing is asked for until some cells are in view.
  void SetView(Rect cells) { view_ = cells; }
  void Update(const QueryForm& form, const v1::MapInfo& map);

  bool busy() const { return job_.running(); }
  // Null if none is wanted, or none has arrived.
  const FlowField* field() const { return field_ ? &*field_ : nullptr; }
  const absl::Status& status() const { return status_; }

 private:
  const Connection& connection_;
  Rect view_{0, 0, 0, 0};
  std::string asked_;
  Job<absl::StatusOr<FlowField>> job_;
  std::optional<FlowField> field_;
  absl::Status status_;
};

// The view rounded out to blocks, so that a small pan or zoom needs no new field.
Rect FieldWindow(Rect view, const v1::Layout& layout);

}  // namespace wayline::viewer
