#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "maps/formats/cell.h"
#include "maps/formats/grid_map.h"
#include "maps/formats/image/palette.h"

namespace wayline::maps {

// From the Okabe-Ito palette, which colour-blind people can tell apart.
inline constexpr Color kPathColor{213, 94, 0};
inline constexpr Color kStartColor{0, 158, 115};
inline constexpr Color kGoalColor{204, 121, 167};

inline constexpr Color kLinkColor{20, 150, 235};  // Shows on dark and on light terrain.

struct Marker {
  enum class Shape { kDisc, kSquare };

  Cell cell;
  Color color = kStartColor;
  Shape shape = Shape::kDisc;
};

// What is drawn over the map. Whatever lies off the map is clipped.
struct Overlay {
  std::vector<std::vector<Cell>> paths;  // Every cell or only the turns: joined by straight lines.
  std::vector<Marker> markers;           // By convention a disc starts and a square is a goal.
  std::vector<std::pair<Cell, Cell>> jumps;  // Steps by link, between two of `paths`.
};

// A PNG for people, with small maps enlarged to about 1,024 pixels. Floors stand side by side,
// and links are dashed arrows.
absl::StatusOr<std::string> EncodePicture(const GridMap& map, const Overlay& overlay);

// The same into a file, whose name must end in .png.
absl::Status WritePicture(const GridMap& map, const Overlay& overlay,
                          const std::filesystem::path& path);

}  // namespace wayline::maps
