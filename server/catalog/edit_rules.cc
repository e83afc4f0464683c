#include "server/catalog/edit_rules.h"

#include <fmt/core.h>

#include <algorithm>

#include "absl/container/flat_hash_set.h"

namespace wayline::server {
namespace {

// A rectangle larger than any map counts as the largest, and is refused later by its bounds.
std::int64_t CellsIn(const std::vector<FloorRect>& rects) {
  std::int64_t cells = 0;
  for (const FloorRect& rect : rects) {
    cells += std::int64_t{std::clamp(rect.width, 0, kLargestMapSide)} *
             std::clamp(rect.height, 0, kLargestMapSide);
  }
  return cells;
}

bool IsLabel(std::string_view text) {
  const auto is_control = [](unsigned char byte) { return byte < ' ' || byte == 0x7f; };
  return text.size() <= kMaxLabelBytes && std::ranges::none_of(text, is_control);
}

// `whose` is "an obstacle's" or "a link's".
absl::Status CheckLabel(std::string_view whose, std::string_view name) {
  if (!name.empty() && IsLabel(name)) return absl::OkStatus();
  return absl::InvalidArgumentError(fmt::format(
      "{} name must be 1 to {} bytes, with no control characters", whose, kMaxLabelBytes));
}

absl::Status CheckChange(const Paint& paint) {
  return paint.rects.empty() ? absl::InvalidArgumentError("a paint names no cells")
                             : absl::OkStatus();
}

absl::Status CheckChange(const Obstacle& obstacle) {
  if (absl::Status status = CheckLabel("an obstacle's", obstacle.name); !status.ok()) return status;
  if (!obstacle.rects.empty() && obstacle.rects.size() <= kMaxObstacleRects)
    return absl::OkStatus();
  return absl::InvalidArgumentError(
      fmt::format("the obstacle '{}' has {} rectangles, but must have 1 to {}", obstacle.name,
                  obstacle.rects.size(), kMaxObstacleRects));
}

absl::Status CheckChange(const MeshObstacle& obstacle) {
  return CheckLabel("an obstacle's", obstacle.name);
}

template <typename Position>
absl::Status CheckChange(const BasicLink<Position>& link) {
  if (absl::Status status = CheckLabel("a link's", link.name); !status.ok()) return status;
  if (!(link.cost >= 0 && link.cost <= kMaxLinkCost)) {
    return absl::InvalidArgumentError(
        fmt::format("the cost of the link '{}' is {}, but must be 0 to {}", link.name, link.cost,
                    kMaxLinkCost));
  }
  if (IsLabel(link.kind)) return absl::OkStatus();
  return absl::InvalidArgumentError(
      fmt::format("the kind of the link '{}' must be at most {} bytes, with no control characters",
                  link.name, kMaxLabelBytes));
}

absl::Status CheckChange(const RemoveObstacle& removal) {
  return CheckLabel("an obstacle's", removal.name);
}

absl::Status CheckChange(const RemoveLink& removal) { return CheckLabel("a link's", removal.name); }

absl::Status CheckChanges(std::span<const Change> changes, const CatalogOptions& options) {
  std::int64_t cells = 0;
  for (const Change& change : changes) {
    absl::Status status = std::visit([](const auto& each) { return CheckChange(each); }, change);
    if (!status.ok()) return status;
    if (const auto* paint = std::get_if<Paint>(&change)) cells += CellsIn(paint->rects);
    if (const auto* obstacle = std::get_if<Obstacle>(&change)) cells += CellsIn(obstacle->rects);
  }
  if (cells <= options.max_edit_cells) return absl::OkStatus();
  return absl::InvalidArgumentError(fmt::format(
      "the edit's rectangles cover more than the limit of {} cells", options.max_edit_cells));
}

absl::Status CheckObstacleLimits(const MapBody& body, const CatalogOptions& options) {
  if (body.obstacle_count() > options.max_obstacles) {
    return absl::InvalidArgumentError(
        fmt::format("the map would have {} obstacles, and the limit is {}; {} those that stay",
                    body.obstacle_count(), options.max_obstacles,
                    body.layout().topology == Topology::kMesh ? "bake in" : "paint"));
  }
  // So that the largest map's checkpoint stays within the size of a record.
  constexpr std::size_t kMostRects = std::size_t{1} << 22;
  std::size_t rects = 0;
  std::int64_t cells = 0;
  for (const auto& obstacle : body.obstacles()) {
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

absl::StatusOr<EditedBody> ApplyWithinLimits(const MapBody& body, std::span<const Change> changes,
                                             IfMissing if_missing, const CatalogOptions& options) {
  absl::StatusOr<EditedBody> edited = body.Apply(changes, if_missing);
  if (!edited.ok()) return edited;
  if (const std::size_t links = edited->body->link_count(); links > kMaxLinks) {
    return absl::InvalidArgumentError(
        fmt::format("the map would have {} links, and the limit is {}", links, kMaxLinks));
  }
  // Removals stay possible on a map that is past a limit which has since been lowered.
  const auto places = [](const Change& change) {
    return std::holds_alternative<Obstacle>(change) || std::holds_alternative<MeshObstacle>(change);
  };
  if (std::ranges::none_of(changes, places)) return edited;
  if (absl::Status status = CheckObstacleLimits(*edited->body, options); !status.ok())
    return status;
  return edited;
}

// A second would silently take the place of the first.
template <typename Named>
absl::Status CheckNamesDiffer(std::span<const Change> changes, std::string_view what) {
  absl::flat_hash_set<std::string_view> names;
  for (const Change& change : changes) {
    const auto* named = std::get_if<Named>(&change);
    if (named == nullptr || names.insert(named->name).second) continue;
    return absl::InvalidArgumentError(
        fmt::format("the map has two {} named '{}'", what, named->name));
  }
  return absl::OkStatus();
}

absl::Status NothingChanged(const absl::Status& cause) {
  return {cause.code(), fmt::format("{}; nothing was changed", std::string{cause.message()})};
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
  return CheckChanges(edit.changes, options);
}

absl::Status CheckUid(std::string_view name, std::uint64_t uid, std::uint64_t wanted) {
  if (wanted == 0 || wanted == uid) return absl::OkStatus();
  return absl::NotFoundError(fmt::format(
      "the map with uid {} is gone; '{}' is now another one, with uid {}", wanted, name, uid));
}

absl::StatusOr<AcceptedEdit> TryEdit(const MapState& state, const Edit& edit,
                                     const CatalogOptions& options) {
  if (absl::Status status = state.CheckFeatures(edit.features); !status.ok()) return status;
  if (edit.if_version != 0 && edit.if_version != state.version()) {
    return absl::AbortedError(
        fmt::format("the map '{}' is at version {}, not {}; nothing was changed",
                    state.snapshot->name, state.version(), edit.if_version));
  }
  if (absl::Status status = CheckProfileCount(edit.keep_connected); !status.ok()) return status;
  const IfMissing if_missing = edit.ignore_missing ? IfMissing::kIgnore : IfMissing::kRefuse;
  absl::StatusOr<EditedBody> edited =
      ApplyWithinLimits(*state.body, edit.changes, if_missing, options);
  if (!edited.ok()) return NothingChanged(edited.status());
  for (const Connection& connection : edit.keep_connected) {
    if (absl::Status status = edited->body->CheckConnected(connection); !status.ok())
      return NothingChanged(status);
  }
  MapState next = state.After(*edited);
  return AcceptedEdit{std::move(next), std::move(edited->ignored)};
}

absl::StatusOr<BodyPtr> Furnish(BodyPtr body, std::span<const Change> furnishings,
                                const CatalogOptions& options) {
  if (furnishings.empty()) return body;
  absl::Status status = CheckChanges(furnishings, options);
  if (status.ok()) status = CheckNamesDiffer<Obstacle>(furnishings, "obstacles");
  if (status.ok()) status = CheckNamesDiffer<PlacedLink>(furnishings, "links");
  if (status.ok()) status = CheckNamesDiffer<MeshObstacle>(furnishings, "obstacles");
  if (status.ok()) status = CheckNamesDiffer<MeshLink>(furnishings, "links");
  if (!status.ok()) return status;
  const absl::StatusOr<EditedBody> edited =
      ApplyWithinLimits(*body, furnishings, IfMissing::kRefuse, options);
  if (!edited.ok()) return edited.status();
  return edited->body->Rebase();
}

}  // namespace wayline::server
