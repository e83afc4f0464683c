#pragma once

#include <optional>
#include <string>

#include "viewer/model/connection.h"
#include "viewer/model/query_form.h"
#include "viewer/model/raster.h"

namespace wayline::viewer {

// The cost and the first step from every cell to the nearest goal.
class FlowField {
 public:
  static absl::StatusOr<FlowField> From(v1::GetFlowFieldResponse response);

  // Unset off the map and where no goal can be reached.
  std::optional<double> CostAt(Cell cell) const;
  // {0, 0} there, and at a goal.
  Cell StepAt(Cell cell) const;
  double max_cost() const { return max_cost_; }
  const CellImage& image() const { return image_; }

 private:
  v1::GetFlowFieldResponse response_;
  double max_cost_ = 0;
  CellImage image_;
};

// Keeps a flow field in step with a form and a map.
class FlowFieldModel {
 public:
  explicit FlowFieldModel(const Connection& connection) : connection_(connection) {}

  void Update(const QueryForm& form, const v1::MapInfo& map);

  bool busy() const { return job_.running(); }
  // Null if none is wanted, or none has arrived.
  const FlowField* field() const { return field_ ? &*field_ : nullptr; }
  const absl::Status& status() const { return status_; }

 private:
  const Connection& connection_;
  std::string asked_;
  Job<absl::StatusOr<FlowField>> job_;
  std::optional<FlowField> field_;
  absl::Status status_;
};

}  // namespace wayline::viewer
