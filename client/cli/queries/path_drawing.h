// Paths drawn over their map, as text or in a picture.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "client/common/query_flags.h"
#include "client/common/query_lines.h"
#include "maps/render/picture.h"

namespace wayline::cli {

// A query and its path.
struct DrawnTrip {
  QueryLine given;  // The start, then the goals or the threats.
  v1::PathAnswer path;
};

// The trips of one run.
struct Sketch {
  std::vector<DrawnTrip> trips;
  std::uint64_t map_version = 0;
};

struct Drawings {
  // If set, the first trip is drawn as text, with this for its goals or threats. Only a small grid
  // is.
  const char* target_mark = nullptr;
  std::string picture;  // If set, all are drawn into this file.
};

// --out.
void AddPictureFlag(Command& command, std::string* picture);

absl::Status DrawTrips(const Target& target, const Sketch& sketch, const Drawings& drawings);

// These two add to the overlay of a grid or a mesh; `convert` gives a position as that takes it.

// A line for each stretch on foot, and a jump for each link.
template <typename Position, typename Convert, typename Overlay>
void AddStretches(const std::vector<Position>& points,
                  const google::protobuf::RepeatedPtrField<v1::LinkUse>& links, Convert convert,
                  Overlay& overlay) {
  overlay.paths.emplace_back();
  auto link = links.begin();
  for (std::size_t index = 0; index < points.size(); ++index) {
    overlay.paths.back().push_back(convert(points[index]));
    if (link != links.end() && link->index() == index && index + 1 < points.size()) {
      overlay.jumps.emplace_back(convert(points[index]), convert(points[index + 1]));
      overlay.paths.emplace_back();
      ++link;
    }
  }
}

// A marker for the start, and one for each position after it.
template <typename Position, typename Convert, typename Overlay>
void AddEnds(const std::vector<Position>& given, Convert convert, Overlay& overlay) {
  for (const Position& goal : std::span(given).subspan(1)) {
    overlay.markers.push_back({convert(goal), maps::kGoalColor, maps::Marker::Shape::kSquare});
  }
  overlay.markers.push_back({convert(given.front())});
}

}  // namespace wayline::cli
