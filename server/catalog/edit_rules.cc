#include "server/catalog/edit_rules.h"

#include <fmt/core.h>

#include <algorithm>

#include "server/catalog/draft.h"
#include "server/spaces/map_view.h"

namespace wayline::server {
namespace {

// A rectangle larger than any map counts as the largest, and is refused later by its bounds.
std::int64_t CellsIn(const std::vector<Rect>& rects) {
  std::int64_t cells = 0;
  for (const Rect& rect : rects) {
    cells += std::int64_t{std::clamp(rect.width, 0, kLargestMapSide)} *
             std::clamp(rect.height, 0, kLargestMapSide);
  }
  return cells;
}

absl::Status CheckObstacleName(std::string_view name) {
  const auto is_control = [](unsigned char byte) { return byte < ' ' || byte == 0x7f; };
  if (!name.empty() && name.size() <= kMaxLabelBytes && std::ranges::none_of(name, is_control)) {
    return absl::OkStatus();
  }
  return absl::InvalidArgumentError(fmt::format(
      "an obstacle's name must be 1 to {} bytes, with no control characters", kMaxLabelBytes));
}

// Returns the area that it names.
absl::StatusOr<std::int64_t> CheckChange(const Change& change) {
  if (const auto* paint = std::get_if<Paint>(&change)) {
    if (paint->rects.empty()) return absl::InvalidArgumentError("a paint names no cells");
    return CellsIn(paint->rects);
  }
  const auto* obstacle = std::get_if<Obstacle>(&change);
  const std::string& name =
      obstacle != nullptr ? obstacle->name : std::get<RemoveObstacle>(change).name;
  if (absl::Status status = CheckObstacleName(name); !status.ok()) return status;
  if (obstacle == nullptr) return 0;
  if (obstacle->rects.empty() || obstacle->rects.size() > kMaxObstacleRects) {
    return absl::InvalidArgumentError(
        fmt::format("the obstacle '{}' has {} rectangles, but must have 1 to {}", name,
                    obstacle->rects.size(), kMaxObstacleRects));
  }
  return CellsIn(obstacle->rects);
}

absl::Status CheckObstacleLimits(const Obstacles& obstacles, const CatalogOptions& options) {
  if (obstacles.size() > options.max_obstacles) {
    return absl::InvalidArgumentError(
        fmt::format("the map would have {} obstacles, and the limit is {}; paint those that stay",
                    obstacles.size(), options.max_obstacles));
  }
  // So that the largest map's checkpoint stays within the size of a record.
  constexpr std::size_t kMostRects = std::size_t{1} << 22;
  std::size_t rects = 0;
  std::int64_t cells = 0;
  for (const auto& obstacle : obstacles) {
    rects += obstacle->rects.size();
    cells += CellsIn(obstacle->rects);
  }
  if (rects > kMostRects) {
    return absl::InvalidArgumentError(
        fmt::format("the map's obstacles would have {} rectangles in all, and the limit is {}",
                    rects, kMostRects));
  }
  if (cells <= options.max_edit_cells) return absl::OkStatus();
  return absl::InvalidArgumentError(
      fmt::format("the map's obstacles would cover {} cells in all, and the limit is {}", cells,
                  options.max_edit_cells));
}

// Each profile may need a pass over the whole map, while its other edits wait.
absl::Status CheckProfileCount(const std::vector<Connection>& connections) {
  constexpr std::size_t kMostProfiles = 8;
  std::vector<Profile> profiles;
  for (const Connection& connection : connections) {
    if (std::ranges::count(profiles, connection.profile) == 0)
      profiles.push_back(connection.profile);
    if (profiles.size() <= kMostProfiles) continue;
    return absl::InvalidArgumentError(
        fmt::format("the pairs to keep connected may have at most {} profiles", kMostProfiles));
  }
  return absl::OkStatus();
}

absl::Status CheckConnected(const SnapshotPtr& snapshot, const Connection& connection) {
  const absl::StatusOr<MapView> view = MapView::Create(snapshot, connection.profile);
  if (!view.ok()) return view.status();
  const auto& [from, to, profile] = connection;
  for (const Cell end : {from, to}) {
    if (view->Contains(end)) continue;
    return absl::InvalidArgumentError(
        fmt::format("the cell {},{} to keep connected is outside the {} x {} map", end.x, end.y,
                    view->width(), view->height()));
  }
  if (view->open().Test(from) && view->open().Test(to) && view->Reaches(from, to)) {
    return absl::OkStatus();
  }
  return absl::AbortedError(
      fmt::format("after the edit, {},{} would not be connected to {},{}; nothing was changed",
                  from.x, from.y, to.x, to.y));
}

}  // namespace

absl::Status CheckMapName(std::string_view name) {
  constexpr std::size_t kMaxNameBytes = 128;
  const auto allowed = [](char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '.' ||
           c == '_' || c == '-';
  };
  if (!name.empty() && name.size() <= kMaxNameBytes && std::ranges::all_of(name, allowed)) {
    return absl::OkStatus();
  }
  std::string shown(name.substr(0, 40));
  std::ranges::replace_if(
      shown, [](char c) { return c < ' ' || c > '~'; }, '?');
  return absl::InvalidArgumentError(
      fmt::format("'{}{}' is not a map name: use 1 to {} letters, digits, '.', '_' and '-'", shown,
                  name.size() > shown.size() ? "..." : "", kMaxNameBytes));
}

absl::Status CheckEdit(const Edit& edit, const CatalogOptions& options) {
  if (edit.changes.empty()) return absl::InvalidArgumentError("the edit has no changes");
  if (edit.request_id.size() > kMaxLabelBytes) {
    return absl::InvalidArgumentError(
        fmt::format("the request id is longer than {} bytes", kMaxLabelBytes));
  }
  if (edit.keep_connected.size() > kMaxConnections) {
    return absl::InvalidArgumentError(
        fmt::format("the edit has {} pairs to keep connected, and the limit is {}",
                    edit.keep_connected.size(), kMaxConnections));
  }
  std::int64_t total = 0;
  for (const Change& change : edit.changes) {
    const absl::StatusOr<std::int64_t> cells = CheckChange(change);
    if (!cells.ok()) return cells.status();
    total += *cells;
  }
  if (total <= options.max_edit_cells) return absl::OkStatus();
  return absl::InvalidArgumentError(fmt::format(
      "the edit's rectangles cover more than the limit of {} cells", options.max_edit_cells));
}

absl::Status CheckUid(std::string_view name, std::uint64_t uid, std::uint64_t wanted) {
  if (wanted == 0 || wanted == uid) return absl::OkStatus();
  return absl::NotFoundError(fmt::format(
      "the map with uid {} is gone; '{}' is now another one, with uid {}", wanted, name, uid));
}

absl::StatusOr<MapState> TryEdit(const MapState& state, const Edit& edit,
                                 const CatalogOptions& options) {
  if (edit.if_version != 0 && edit.if_version != state.version()) {
    return absl::AbortedError(
        fmt::format("the map '{}' is at version {}, not {}; nothing was changed",
                    state.snapshot->name, state.version(), edit.if_version));
  }
  if (absl::Status status = CheckProfileCount(edit.keep_connected); !status.ok()) return status;
  Draft draft(state);
  if (absl::Status status = draft.Apply(edit.changes); !status.ok()) return status;
  MapState next = std::move(draft).Finish(state.version() + 1);

  // Removals stay possible on a map that is past a limit which has since been lowered.
  const auto places = [](const Change& change) { return std::holds_alternative<Obstacle>(change); };
  if (std::ranges::any_of(edit.changes, places)) {
    if (absl::Status status = CheckObstacleLimits(*next.obstacles, options); !status.ok()) {
      return status;
    }
  }
  for (const Connection& connection : edit.keep_connected) {
    if (absl::Status status = CheckConnected(next.snapshot, connection); !status.ok())
      return status;
  }
  return next;
}

}  // namespace wayline::server
