#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "viewer/model/connection.h"
#include "viewer/model/raster.h"

namespace wayline::viewer {

// Values on cells, coloured from the least to the greatest.
struct HeatMap {
  static HeatMap From(const v1::CellValues& values);

  std::map<int, CellImage> images;  // By floor, for those that have values.
  int cells = 0;
  float least = 0;
  float most = 0;
};

// One seeker's state, ready to draw.
struct SeekerView {
  static SeekerView From(v1::GetSeekerResponse state);

  // The cells that hold all of it, on the floor where its trail begins if it has one.
  Rect Bounds() const;

  v1::GetSeekerResponse state;
  HeatMap pheromones;
  HeatMap crossings;
};

// The seekers of one map, and the state of a chosen one. It only lists and inspects them.
class SeekerModel {
 public:
  SeekerModel(const Connection& connection, std::string map)
      : connection_(connection), map_(std::move(map)) {}

  // Asks the server only while `wanted`.
  void Update(bool wanted);
  // As Update, but leaves the list alone.
  void UpdateChosen(bool wanted);

  // Switches between the map's seekers and those that steer without a map.
  void SetMapless(bool mapless);
  bool mapless() const { return mapless_; }
  const std::vector<v1::SeekerInfo>& seekers() const { return seekers_; }
  const absl::Status& list_status() const { return list_status_; }
  // Something asked for has yet to arrive for the first time.
  bool loading() const { return !listed_ || (!chosen_.empty() && !view_ && view_status_.ok()); }

  // An empty id chooses none.
  void Choose(std::string id);
  const std::string& chosen() const { return chosen_; }
  // The last state seen, which outlives the seeker. Null before the first.
  const SeekerView* view() const { return view_ ? &*view_ : nullptr; }
  const absl::Status& view_status() const { return view_status_; }

 private:
  std::string scope() const { return mapless_ ? "" : map_; }

  const Connection& connection_;
  std::string map_;
  bool mapless_ = false;

  Job<absl::StatusOr<std::vector<v1::SeekerInfo>>> list_job_;
  double next_list_ = 0;
  bool listed_ = false;
  std::vector<v1::SeekerInfo> seekers_;
  absl::Status list_status_;

  std::string chosen_;
  Job<absl::StatusOr<SeekerView>> view_job_;
  double next_view_ = 0;
  std::optional<SeekerView> view_;
  absl::Status view_status_;
};

}  // namespace wayline::viewer
