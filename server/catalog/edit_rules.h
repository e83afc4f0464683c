#pragma once

#include <cstddef>
#include <string_view>

#include "absl/status/statusor.h"
#include "server/catalog/map_state.h"
#include "server/catalog/types.h"

namespace wayline::server {

inline constexpr std::size_t kMaxLabelBytes = 128;  // Of a request id or an obstacle's name.
inline constexpr std::size_t kMaxObstacleRects = 4096;
inline constexpr std::size_t kMaxConnections = 1024;

// Refuses an edit that is wrong for any map.
absl::Status CheckEdit(const Edit& edit, const CatalogOptions& options);

// `wanted` is 0 for any map of that name.
absl::Status CheckUid(std::string_view name, std::uint64_t uid, std::uint64_t wanted);

// The state after an edit that has passed CheckEdit, or why it is refused. Stores nothing.
absl::StatusOr<MapState> TryEdit(const MapState& state, const Edit& edit,
                                 const CatalogOptions& options);

}  // namespace wayline::server
