#pragma once

#include <cstdint>

// A store begins in the first format, and moves to a later one only in the transaction that first
// gives it a record which needs that. Until then an upgrade of the server can be undone.

namespace wayline::server {

using StoreFormat = std::uint64_t;

inline constexpr StoreFormat kFirstFormat = 1;
// Adds floors, hexes, links and hazards.
inline constexpr StoreFormat kLinksFormat = 2;
// Adds meshes, and terrains' colours.
inline constexpr StoreFormat kMeshFormat = 3;
// This release opens this one and every earlier one.
inline constexpr StoreFormat kNewestFormat = kMeshFormat;

}  // namespace wayline::server
