// What the uploads of grids and of meshes share.
#pragma once

#include <cstddef>

#include "client/sdk/call.h"
#include "wayline/v1/maps.pb.h"

namespace wayline::internal {

inline constexpr std::size_t kChunkBytes = std::size_t{1} << 20;

// Sends them in messages of about a chunk. False once the call has ended.
bool WriteFurnishings(Call& call, const v1::Furnishings& furnishings);

}  // namespace wayline::internal
