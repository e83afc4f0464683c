#pragma once

#include <filesystem>
#include <string>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "maps/formats/grid_map.h"

namespace wayline::maps {

// Only JSON keeps everything. The others keep which cells of floor 0 block, obstacles included.
enum class OutputFormat { kMovingAi, kText, kPng, kJson };

// By extension: .map, .txt, .png or .json.
absl::StatusOr<OutputFormat> OutputFormatOf(const std::filesystem::path& path);

absl::StatusOr<std::string> EncodeMap(const GridMap& map, OutputFormat format);

// Writes in the format of the path's extension.
absl::Status WriteMapFile(const GridMap& map, const std::filesystem::path& path);

// A sentence on what `format` would drop from `map`, or "" if none.
std::string DescribeLoss(const GridMap& map, OutputFormat format);

// The symbol that each cell shows, a row a line, with an empty line between floors.
std::string CellsAsText(const GridMap& map);

}  // namespace wayline::maps
