#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "absl/status/statusor.h"

namespace wayline::server {

using TerrainId = std::uint8_t;
inline constexpr int kMaxTerrains = 256;
inline constexpr double kMinCost = 0.01;
inline constexpr double kMaxCost = 10'000;

struct Terrain {
  std::string symbol;  // One Unicode character, in UTF-8.
  double cost = 1;     // Of entering a cell.
  bool blocked = false;
  std::string name;
  std::optional<std::uint32_t> color;  // 0xRRGGBB. The server only keeps it for its clients.

  bool operator==(const Terrain&) const = default;
};

// A terrain as a request names it: by id or by symbol.
using TerrainRef = std::variant<std::uint32_t, std::string>;

// A map's terrains. An id is a position in the list, which always holds "." and a blocked "#".
class Legend {
 public:
  // Appends "." and "#" if they are missing.
  static absl::StatusOr<Legend> Create(std::vector<Terrain> terrains);

  const std::vector<Terrain>& terrains() const { return terrains_; }
  int size() const { return static_cast<int>(terrains_.size()); }
  const Terrain& operator[](TerrainId id) const { return terrains_[id]; }

  // The id of "#".
  TerrainId wall() const { return wall_; }

  // Text that is no terrain's symbol may be one terrain's name. The error lists the legend.
  absl::StatusOr<TerrainId> Find(const TerrainRef& terrain) const;

  bool operator==(const Legend&) const = default;

 private:
  Legend() = default;

  std::vector<Terrain> terrains_;
  TerrainId wall_ = 0;
};

absl::Status CheckCost(std::string_view symbol, double cost);

}  // namespace wayline::server
