#include <fmt/format.h>

#include <algorithm>

#include "maps/formats/image/image.h"
#include "maps/formats/status_macros.h"
#include "maps/formats/text.h"

namespace wayline::maps {
namespace {

constexpr std::string_view kNetpbmBlanks = " \t\r\n\v\f";

void SkipComment(std::string_view& rest) {
  if (rest.starts_with('#')) rest.remove_prefix(std::min(rest.find_first_of("\r\n"), rest.size()));
}

void SkipBlanks(std::string_view& rest) {
  for (SkipComment(rest); !rest.empty() && kNetpbmBlanks.find(rest[0]) != std::string_view::npos;
       SkipComment(rest)) {
    rest.remove_prefix(1);
  }
}

// The next decimal number of at most `digits` digits, or -1.
std::int64_t TakeDecimal(std::string_view& rest, size_t digits = std::string_view::npos) {
  SkipBlanks(rest);
  const std::string_view word = rest.substr(0, digits);
  const std::string_view number = word.substr(0, word.find_first_not_of("0123456789"));
  rest.remove_prefix(number.size());
  return ParseInteger(number).value_or(-1);
}

// The samples after the header, in any of the six forms.
struct Raster {
  std::string_view rest;
  bool plain = false;
  bool bitmap = false;  // PBM: one bit a pixel, in which 1 is black.
  std::int64_t width = 0;
  std::int64_t max_value = 1;

  std::int64_t LeastBytesPerRow(int channels) const {
    if (plain) return width * channels;
    return bitmap ? (width + 7) / 8 : width * channels * (max_value > 255 ? 2 : 1);
  }

  // A brightness, or a value outside 0 to `max_value` if the data is bad. In the binary forms the
  // caller has checked that there are enough bytes.
  std::int64_t Take(int x) {
    if (plain && !bitmap) return TakeDecimal(rest);
    if (plain) return 1 - TakeDecimal(rest, 1);
    int value = rest[0] & 0xFF;
    if (bitmap) {
      if (x % 8 == 7 || x + 1 == width) rest.remove_prefix(1);
      return 1 - (value >> (7 - x % 8) & 1);
    }
    if (max_value > 255) value = value << 8 | (rest[1] & 0xFF);
    rest.remove_prefix(max_value > 255 ? 2 : 1);
    return value;
  }
};

}  // namespace

bool LooksLikeNetpbm(std::string_view bytes) {
  if (bytes.size() < 3 || bytes[0] != 'P' || bytes[1] < '1' || bytes[1] > '6') return false;
  bytes.remove_prefix(2);
  const bool set_apart = kNetpbmBlanks.find(bytes[0]) != std::string_view::npos;
  return set_apart && TakeDecimal(bytes) >= 0;
}

absl::StatusOr<Image> DecodeNetpbm(const Source& source) {
  const std::string_view bytes = source.content();
  const int form = bytes[1] - '0';
  const int channels = form % 3 == 0 ? 3 : 1;
  Raster raster{.rest = bytes.substr(2), .plain = form <= 3, .bitmap = form % 3 == 1};
  raster.width = TakeDecimal(raster.rest);
  const std::int64_t height = TakeDecimal(raster.rest);
  if (!raster.bitmap) raster.max_value = TakeDecimal(raster.rest);
  if (height < 0 || raster.max_value < 1 || raster.max_value > 65'535) {
    return source.Refuse("the image's header needs a width, a height and a maximum of 1 to 65535");
  }
  MAPS_RETURN_IF_ERROR(source.CheckSize(raster.width, height));
  const std::int64_t needed = raster.LeastBytesPerRow(channels) * height;
  // One blank ends the header. A script on Windows writes two, which shows in the length.
  SkipComment(raster.rest);
  const bool crlf = raster.rest.starts_with("\r\n") && std::ssize(raster.rest) >= needed + 2;
  raster.rest.remove_prefix(std::min<size_t>(crlf ? 2 : 1, raster.rest.size()));
  if (std::ssize(raster.rest) < needed) {
    return source.Refuse(fmt::format("the image is cut short: {} bytes cannot hold {} x {} pixels",
                                     raster.rest.size(), raster.width, height));
  }

  Image image{static_cast<int>(raster.width), static_cast<int>(height),
              std::vector<Pixel>(raster.width * height)};
  for (size_t at = 0; at < image.pixels.size(); ++at) {
    const int x = at % image.width;
    std::uint8_t samples[3] = {};
    for (int channel = 0; channel < channels; ++channel) {
      const std::int64_t value = raster.Take(x);
      if (value < 0 || value > raster.max_value) {
        return source.Refuse(raster.plain ? LineAt(bytes, bytes.size() - raster.rest.size()) : 0,
                             fmt::format("pixel {},{} is missing, or is not a number from 0 to {}",
                                         x, at / image.width, raster.max_value));
      }
      samples[channel] = (value * 255 + raster.max_value / 2) / raster.max_value;
    }
    image.pixels[at] = {samples[0], samples[1 % channels], samples[2 % channels]};
  }
  if (raster.plain && TakeDecimal(raster.rest) >= 0) {
    return source.Refuse(
        fmt::format("the image has more pixels than its header's {} x {}", raster.width, height));
  }
  return image;
}

}  // namespace wayline::maps
