#pragma once

#include <gmock/gmock.h>

#include <cstdlib>
#include <filesystem>
#include <map>
#include <string>
#include <string_view>

#include "maps/formats/read.h"
#include "maps/formats/text.h"

namespace wayline::maps {

using Files = std::map<std::string, std::string>;

inline std::filesystem::path InCheckout(std::string_view path) {
  const char* root = std::getenv("WAYLINE_SOURCE_DIR");
  return std::filesystem::path(root != nullptr ? root : ".") / path;
}

inline std::filesystem::path Fixture(std::string_view path) {
  return InCheckout("tests/fixtures/formats") / path;
}

// Reads `bytes` as a file named "m", beside `files`.
inline absl::StatusOr<ImportedMap> Read(std::string_view bytes, const ReadOptions& options = {},
                                        const Files& files = {}) {
  return ReadMap(bytes, "m", options, [&](const std::string& path) -> absl::StatusOr<std::string> {
    if (!files.contains(path)) return absl::NotFoundError("missing");
    return files.at(path);
  });
}

// The rows between slashes: # for a blocked cell, . for cost 1, and the whole part of any other
// cost. A refusal gives its message.
inline std::string Drawn(const absl::StatusOr<ImportedMap>& imported) {
  if (!imported.ok()) return MessageOf(imported.status());
  const GridMap& map = imported->map;
  std::string drawing;
  for (size_t at = 0; at < map.cells.size(); ++at) {
    if (at > 0 && at % map.width == 0) drawing += '/';
    const Terrain& terrain = map.legend.at(map.cells[at]);
    drawing += terrain.blocked     ? "#"
               : terrain.cost == 1 ? "."
                                   : std::to_string(static_cast<int>(terrain.cost));
  }
  return drawing;
}

MATCHER_P(Draws, drawing, "") {
  *result_listener << "which is " << Drawn(arg);
  return Drawn(arg) == drawing;
}

MATCHER_P(IsRefused, words, "") {
  *result_listener << "which says " << arg.status();
  return !arg.ok() && MessageOf(arg.status()).find(words) != std::string::npos;
}

}  // namespace wayline::maps
