#pragma once

#include <fmt/format.h>

#include "tests/unit/formats/reading.h"

// Writes small Tiled maps for tests.
namespace wayline::maps {

// 4 x 3 cells of 10 pixels.
inline std::string Tmx(std::string_view body, std::string_view attributes = R"(tilewidth="10")") {
  return fmt::format("<map width=\"4\" height=\"3\" tileheight=\"10\" {}>\n{}</map>", attributes,
                     body);
}

inline std::string TileLayer(std::string_view name, std::string_view tiles,
                             std::string_view more = "") {
  return fmt::format(R"(<layer name="{}" {}><data encoding="csv">{}</data></layer>)", name, more,
                     tiles);
}

inline std::string CollisionObjects(std::string_view objects) {
  return fmt::format(R"(<objectgroup name="Collisions">{}</objectgroup>)", objects);
}

inline absl::StatusOr<ImportedMap> ReadObjects(std::string_view objects, const Files& files = {}) {
  return Read(Tmx(CollisionObjects(objects)), {}, files);
}

}  // namespace wayline::maps
