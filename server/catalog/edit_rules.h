#pragma once

#include <cstddef>
#include <span>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "server/catalog/map_state.h"
#include "server/catalog/types.h"

namespace wayline::server {

inline constexpr std::size_t kMaxLabelBytes = 128;  // Of a request id or of a name or a kind.
inline constexpr std::size_t kMaxObstacleRects = 4096;
inline constexpr std::size_t kMaxConnections = 1024;

// Refuses an edit that is wrong for any map.
absl::Status CheckEdit(const Edit& edit, const CatalogOptions& options);

// `wanted` is 0 for any map of that name.
absl::Status CheckUid(std::string_view name, std::uint64_t uid, std::uint64_t wanted);

struct AcceptedEdit {
  MapState state;
  std::vector<std::size_t> ignored;  // As in EditedBody.
};

// What an edit that has passed CheckEdit would make, or why it is refused. Stores nothing.
absl::StatusOr<AcceptedEdit> TryEdit(const MapState& state, const Edit& edit,
                                     const CatalogOptions& options);

// A map that is being put, with its obstacles and links. The limits are those of edits, and no name
// may come twice.
absl::StatusOr<BodyPtr> Furnish(BodyPtr body, std::span<const Change> furnishings,
                                const CatalogOptions& options);

}  // namespace wayline::server
