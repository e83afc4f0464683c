#pragma once

#include <filesystem>
#include <string>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "maps/formats/grid_map.h"

namespace wayline::maps {

// All four keep which cells block. Only JSON keeps everything.
enum class OutputFormat { kMovingAi, kText, kPng, kJson };

// By extension: .map, .txt, .png or .json.
absl::StatusOr<OutputFormat> OutputFormatOf(const std::filesystem::path& path);

absl::StatusOr<std::string> EncodeMap(const GridMap& map, OutputFormat format);

// Writes in the format of the path's extension.
absl::Status WriteMapFile(const GridMap& map, const std::filesystem::path& path);

// A sentence on the costs or placement that `format` would drop from `map`, or "" if none.
std::string DescribeLoss(const GridMap& map, OutputFormat format);

// Each cell's own symbol, a row a line.
std::string CellsAsText(const GridMap& map);

}  // namespace wayline::maps
