// The YAML file and image of ROS's map_server: https://wiki.ros.org/map_server
// The thresholds are inclusive, as in Nav2.
#include <fmt/format.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <cmath>

#include "maps/formats/image/image.h"
#include "maps/formats/legend.h"
#include "maps/formats/readers.h"
#include "maps/formats/status_macros.h"
#include "maps/formats/text.h"

namespace wayline::maps {
namespace {

constexpr size_t kMaxYamlBytes = 64 << 10;
constexpr int kMaxYamlBrackets = 64;

struct RosMetadata {
  std::string image;
  std::string mode = "trinary";
  Placement placement;
  double occupied_thresh = 0;
  double free_thresh = 0;
  bool negate = false;
};

int LineOf(const YAML::Node& node) { return node.Mark().line + 1; }

absl::StatusOr<double> YamlNumber(const Source& source, const YAML::Node& node,
                                  std::string_view key) {
  const std::optional<double> value = ParseNumber(node.Scalar());
  if (value && std::isfinite(*value)) return *value;
  return source.Refuse(LineOf(node),
                       fmt::format("{} must be a number, but is {}", key, Quoted(node.Scalar())));
}

absl::Status ReadRosOrigin(const Source& source, const YAML::Node& origin, Placement& placement) {
  if (!origin.IsSequence() || origin.size() < 2 || origin.size() > 3) {
    return source.Refuse(LineOf(origin), "origin must be [x, y, yaw]");
  }
  MAPS_ASSIGN_OR_RETURN(placement.origin_x, YamlNumber(source, origin[0], "the origin's x"));
  MAPS_ASSIGN_OR_RETURN(placement.origin_y, YamlNumber(source, origin[1], "the origin's y"));
  if (origin.size() == 2 || source.options().origin) return absl::OkStatus();
  // Some versions of map_saver write a yaw of nan.
  const std::string& yaw = origin[2].Scalar();
  if (const auto angle = ParseNumber(yaw); angle && !(std::abs(*angle) > 1e-6)) {
    return absl::OkStatus();
  }
  return source.Refuse(LineOf(origin),
                       fmt::format("the origin's yaw is {}, but a map cannot be rotated; give "
                                   "--origin X,Y to place it unrotated",
                                   Quoted(yaw)));
}

// May throw YAML::Exception.
absl::StatusOr<RosMetadata> ParseRosMetadata(const Source& source) {
  std::string text;  // yaml-cpp does not take a lone CR for a line's end.
  for (LineReader lines(source.content()); const auto line = lines.Next();) {
    text.append(*line).push_back('\n');
  }
  const YAML::Node root = YAML::Load(text);
  if (!root.IsMap()) return source.Refuse("expected the keys of a ROS map");
  for (const char* key : {"image", "resolution", "origin", "occupied_thresh", "free_thresh"}) {
    if (!root[key]) return source.Refuse(fmt::format("a ROS map needs the key \"{}\"", key));
  }
  RosMetadata meta{.image = root["image"].Scalar(), .placement = {.y_up = true}};
  const auto number = [&](const char* key) { return YamlNumber(source, root[key], key); };
  MAPS_ASSIGN_OR_RETURN(meta.placement.cell_size, number("resolution"));
  MAPS_ASSIGN_OR_RETURN(meta.occupied_thresh, number("occupied_thresh"));
  MAPS_ASSIGN_OR_RETURN(meta.free_thresh, number("free_thresh"));
  MAPS_RETURN_IF_ERROR(ReadRosOrigin(source, root["origin"], meta.placement));
  if (meta.placement.cell_size <= 0) {
    return source.Refuse(LineOf(root["resolution"]), "resolution must be above 0");
  }
  if (meta.free_thresh < 0 || meta.free_thresh > meta.occupied_thresh || meta.occupied_thresh > 1) {
    return source.Refuse(LineOf(root["free_thresh"]),
                         "the thresholds must keep 0 <= free_thresh <= occupied_thresh <= 1");
  }
  if (const YAML::Node negate = root["negate"]) {
    const double value = ParseNumber(negate.Scalar()).value_or(-1);
    if (value == 0 || value == 1) {
      meta.negate = value == 1;
    } else if (!YAML::convert<bool>::decode(negate, meta.negate)) {
      return source.Refuse(LineOf(negate), "negate must be 0 or 1");
    }
  }
  if (const YAML::Node mode = root["mode"]) {
    meta.mode = Lowercase(mode.Scalar());
    if (meta.mode != "trinary" && meta.mode != "scale" && meta.mode != "raw") {
      return source.Refuse(LineOf(mode), "mode must be trinary, scale or raw");
    }
  }
  return meta;
}

absl::StatusOr<RosMetadata> ReadRosMetadata(const Source& source) {
  const std::string_view text = source.content();
  if (text.size() > kMaxYamlBytes ||
      std::ranges::count_if(text, [](char c) { return c == '[' || c == '{'; }) > kMaxYamlBrackets) {
    return source.Refuse(
        fmt::format("past the limit of {} KiB and {} brackets for a ROS map's YAML",
                    kMaxYamlBytes >> 10, kMaxYamlBrackets));
  }
  try {
    return ParseRosMetadata(source);
  } catch (const YAML::Exception& error) {
    return source.Refuse(error.mark.line + 1, "not valid YAML: " + Quoted(error.msg));
  }
}

// How likely the pixel's cell is to be occupied, from 0 to 1, if that is known.
std::optional<double> Occupancy(const RosMetadata& meta, Pixel pixel) {
  const double grey = (pixel.red + pixel.green + pixel.blue) / 3.0;
  if (pixel.alpha < 255) return std::nullopt;
  if (meta.mode == "raw") return grey <= 100 ? std::optional(grey / 100) : std::nullopt;
  return (meta.negate ? grey : 255 - grey) / 255;
}

}  // namespace

bool LooksLikeRos(std::string_view text) {
  LineReader lines(text.substr(0, kMaxYamlBytes));
  while (auto line = lines.Next()) {
    if (line->find(':') == std::string_view::npos) continue;
    const std::string_view key = TakeWord(*line, " \t\"'{:");
    if (key == "image" || key == "resolution" || key == "occupied_thresh") return true;
  }
  return false;
}

absl::StatusOr<ImportedMap> ReadRos(const Source& source) {
  constexpr std::string_view kFormat = "ROS map_server";
  MAPS_RETURN_IF_ERROR(source.AcceptOnly(kFormat, {}));
  MAPS_ASSIGN_OR_RETURN(const RosMetadata meta, ReadRosMetadata(source));
  MAPS_ASSIGN_OR_RETURN(const Source file, source.OpenCompanion("image", meta.image));
  MAPS_ASSIGN_OR_RETURN(const Image image, DecodeImage(file));

  GridMap map = OpenMap(image.width, image.height);
  map.placement = meta.placement;
  map.legend[kFloor].name = "free";
  map.legend[kWall].name = "occupied";
  MAPS_ASSIGN_OR_RETURN(const auto unknown,
                        FindOrAddTerrain(source, map, {"?", 1, true, "unknown"}));
  std::uint8_t between = unknown;
  if (meta.mode != "trinary") {
    MAPS_ASSIGN_OR_RETURN(between, FindOrAddTerrain(source, map, {"+", 1, true, "partial"}));
  }
  std::ranges::transform(image.pixels, map.cells.begin(), [&](Pixel pixel) {
    const std::optional<double> occupancy = Occupancy(meta, pixel);
    if (!occupancy) return unknown;
    if (*occupancy >= meta.occupied_thresh) return kWall;
    return *occupancy <= meta.free_thresh ? kFloor : between;
  });
  return ImportedMap{std::move(map), std::string(kFormat),
                     fmt::format("occupancy up to {} is free (.) and from {} occupied (#){}",
                                 meta.free_thresh, meta.occupied_thresh,
                                 source.options().blocked ? "" : "; the rest is blocked too")};
}

}  // namespace wayline::maps
