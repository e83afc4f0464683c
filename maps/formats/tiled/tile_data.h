#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"

namespace wayline::maps {

// The tile ids in the text of a Tiled layer or chunk, with their flip bits. Fails unless there
// are exactly `count`, and never decompresses more than that.
absl::StatusOr<std::vector<std::uint32_t>> DecodeTileData(std::string_view text,
                                                          std::string_view encoding,
                                                          std::string_view compression,
                                                          size_t count);

// The error for a layer or chunk that holds `found` tiles.
absl::Status WrongTileCount(size_t found, size_t count);

}  // namespace wayline::maps
