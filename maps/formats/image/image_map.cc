// An image as a map, one pixel a cell.
#include <fmt/format.h>

#include <map>

#include "maps/formats/image/image.h"
#include "maps/formats/legend.h"
#include "maps/formats/readers.h"
#include "maps/formats/status_macros.h"

namespace wayline::maps {
namespace {

// Rec. 601 luma, from 0 to 255, as the pixel looks on white paper.
int Brightness(Pixel pixel) {
  const int luma = (299 * pixel.red + 587 * pixel.green + 114 * pixel.blue + 500) / 1000;
  return 255 - (255 - luma) * pixel.alpha / 255;
}

absl::Status PaintByLegend(const Source& source, const Image& image, GridMap& map) {
  std::map<std::uint32_t, std::uint8_t> ids;
  for (const auto& [color, symbol] : source.options().colors) {
    MAPS_ASSIGN_OR_RETURN(ids[color], FindOrAddTerrain(source, map, {symbol}));
  }
  for (size_t at = 0; at < image.pixels.size(); ++at) {
    const Pixel pixel = image.pixels[at];
    if (pixel.alpha == 0) continue;
    const std::uint32_t color = pixel.red << 16 | pixel.green << 8 | pixel.blue;
    const auto id = ids.find(color);
    if (id == ids.end()) {
      return source.Refuse(
          fmt::format("pixel {0},{1} has the colour {2:06x}, which the legend "
                      "lacks; add --color {2:06x}=SYMBOL",
                      at % image.width, at / image.width, color));
    }
    map.cells[at] = id->second;
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<Image> DecodeImage(const Source& source) {
  if (LooksLikePng(source.content())) return DecodePng(source);
  if (LooksLikeNetpbm(source.content())) return DecodeNetpbm(source);
  return source.Refuse("not a PNG or PGM image; convert it to one");
}

absl::StatusOr<ImportedMap> ReadImageMap(const Source& source) {
  constexpr const char* kNetpbmNames[] = {"PPM", "PBM", "PGM"};
  const std::string_view bytes = source.content();
  const std::string format = LooksLikePng(bytes) ? "PNG" : kNetpbmNames[(bytes[1] - '0') % 3];
  MAPS_RETURN_IF_ERROR(source.AcceptOnly(format, {Option::kColor, Option::kThreshold}));
  const ReadOptions& options = source.options();
  if (options.threshold && !options.colors.empty()) {
    return source.Refuse("give either --threshold or --color, not both");
  }
  const int threshold = options.threshold.value_or(128);
  if (threshold < 1 || threshold > 255) return source.Refuse("--threshold must be 1 to 255");
  MAPS_ASSIGN_OR_RETURN(const Image image, DecodeImage(source));
  ImportedMap imported{OpenMap(image.width, image.height), format};
  if (!options.colors.empty()) {
    MAPS_RETURN_IF_ERROR(PaintByLegend(source, image, imported.map));
    imported.rule = "the colour legend, in which # blocks";
    return imported;
  }
  for (size_t at = 0; at < image.pixels.size(); ++at) {
    if (Brightness(image.pixels[at]) < threshold) imported.map.cells[at] = kWall;
  }
  imported.rule = fmt::format("pixels darker than {} of 255 block", threshold);
  return imported;
}

}  // namespace wayline::maps
