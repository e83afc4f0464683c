#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "maps/formats/image/palette.h"
#include "maps/formats/source.h"

namespace wayline::maps {

struct Pixel {
  std::uint8_t red = 0;
  std::uint8_t green = 0;
  std::uint8_t blue = 0;
  std::uint8_t alpha = 255;
};

struct Image {
  int width = 0;
  int height = 0;
  std::vector<Pixel> pixels;  // Row by row from the top left.
};

// The decoders give the stored values, scaled to 8 bits, with no gamma correction. They check
// the size against the source's limit before they allocate.
bool LooksLikePng(std::string_view bytes);
absl::StatusOr<Image> DecodePng(const Source& source);

// PGM, and its siblings PBM and PPM, in binary or plain form.
bool LooksLikeNetpbm(std::string_view bytes);
absl::StatusOr<Image> DecodeNetpbm(const Source& source);

// Whichever of the two the content is.
absl::StatusOr<Image> DecodeImage(const Source& source);

absl::StatusOr<std::string> EncodePng(int width, int height, std::span<const Color> pixels);

}  // namespace wayline::maps
