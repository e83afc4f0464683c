#pragma once

#include <cstdint>
#include <vector>

#include "viewer/model/connection.h"

namespace wayline::viewer {

// A grid's obstacles and hazards, which its copy shows only as terrain. They are listed anew when
// the map changes, a few times a second at most.
class ObstacleList {
 public:
  explicit ObstacleList(const Connection& connection) : connection_(connection) {}

  void Update(const v1::MapInfo& map);

  // The list may be of an older version.
  bool busy() const { return job_.running() || stale_; }
  const std::vector<v1::Obstacle>& obstacles() const { return obstacles_; }
  // Those that cover the cell.
  std::vector<const v1::Obstacle*> At(Cell cell) const;
  const absl::Status& status() const { return status_; }

 private:
  const Connection& connection_;
  int epoch_ = 0;
  std::uint64_t uid_ = 0;
  std::uint64_t version_ = 0;
  bool stale_ = false;
  double next_list_ = 0;
  Job<absl::StatusOr<std::vector<v1::Obstacle>>> job_;
  std::vector<v1::Obstacle> obstacles_;
  absl::Status status_;
};

}  // namespace wayline::viewer
