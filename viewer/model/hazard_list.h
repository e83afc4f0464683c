#pragma once

#include <cstdint>
#include <tuple>
#include <vector>

#include "viewer/model/connection.h"

namespace wayline::viewer {

// A map's hazards, which its copy shows only as terrain. They are listed anew for each version.
class HazardList {
 public:
  explicit HazardList(const Connection& connection) : connection_(connection) {}

  void Update(const v1::MapInfo& map);

  bool busy() const { return job_.running(); }
  const std::vector<v1::Obstacle>& hazards() const { return hazards_; }
  // One of those that cover the cell, or null.
  const v1::Obstacle* At(Cell cell) const;
  const absl::Status& status() const { return status_; }

 private:
  const Connection& connection_;
  std::tuple<int, std::uint64_t, std::uint64_t> asked_;  // The epoch, uid and version.
  Job<absl::StatusOr<std::vector<v1::Obstacle>>> job_;
  std::vector<v1::Obstacle> hazards_;
  absl::Status status_;
};

}  // namespace wayline::viewer
