#include "maps/formats/tiled/tile_data.h"

#include <fmt/format.h>
#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

#include <bit>
#include <cstring>
#include <span>
#include <string>
#include <utility>

#include "absl/strings/escaping.h"
#include "maps/formats/status_macros.h"
#include "maps/formats/text.h"

namespace wayline::maps {
namespace {

static_assert(std::endian::native == std::endian::little, "Tiled's ids are unpacked in place");

absl::Status TooManyTiles(size_t count) {
  return absl::InvalidArgumentError(
      fmt::format("the data holds more than the {} tiles of its width and height", count));
}

absl::StatusOr<std::vector<std::uint32_t>> DecodeCsvTiles(std::string_view text, size_t count) {
  std::vector<std::uint32_t> tiles;
  for (std::string_view word; !(word = TakeWord(text, ", \t\r\n")).empty();) {
    const std::optional<std::int64_t> id = ParseInteger(word);
    if (!id || !std::in_range<std::uint32_t>(*id)) {
      return absl::InvalidArgumentError(Quoted(word) + " is not a tile id");
    }
    if (tiles.size() == count) return TooManyTiles(count);
    tiles.push_back(*id);
  }
  if (tiles.size() != count) return WrongTileCount(tiles.size(), count);
  return tiles;
}

// These two fill `tiles` and give the number of bytes that they wrote.
absl::StatusOr<size_t> Inflate(std::string_view packed, std::span<std::uint32_t> tiles) {
  constexpr int kZlibOrGzip = MAX_WBITS + 32;
  z_stream stream{};
  if (inflateInit2(&stream, kZlibOrGzip) != Z_OK) return absl::InternalError("cannot start zlib");
  stream.next_in = reinterpret_cast<const Bytef*>(packed.data());
  stream.avail_in = packed.size();
  stream.next_out = reinterpret_cast<Bytef*>(tiles.data());
  stream.avail_out = tiles.size_bytes();
  const int outcome = inflate(&stream, Z_FINISH);
  inflateEnd(&stream);
  if (outcome == Z_STREAM_END) return stream.total_out;
  if (outcome == Z_BUF_ERROR && stream.avail_in > 0) return TooManyTiles(tiles.size());
  return absl::InvalidArgumentError("the zlib or gzip data is damaged or cut short");
}

absl::StatusOr<size_t> Unzstd(std::string_view packed, std::span<std::uint32_t> tiles) {
  const size_t size =
      ZSTD_decompress(tiles.data(), tiles.size_bytes(), packed.data(), packed.size());
  if (ZSTD_isError(size) == 0) return size;
  if (ZSTD_getErrorCode(size) == ZSTD_error_dstSize_tooSmall) return TooManyTiles(tiles.size());
  return absl::InvalidArgumentError("the zstd data is damaged or cut short");
}

}  // namespace

absl::Status WrongTileCount(size_t found, size_t count) {
  return absl::InvalidArgumentError(
      fmt::format("the data holds {} tiles, but its width and height make {}", found, count));
}

absl::StatusOr<std::vector<std::uint32_t>> DecodeTileData(std::string_view text,
                                                          std::string_view encoding,
                                                          std::string_view compression,
                                                          size_t count) {
  if (encoding == "csv") return DecodeCsvTiles(text, count);
  if (encoding != "base64") {
    return absl::InvalidArgumentError(
        fmt::format("the encoding is {}; csv and base64 are read", Quoted(encoding)));
  }
  std::string packed;
  text = Trim(text);
  if (!absl::Base64Unescape({text.data(), text.size()}, &packed)) {
    return absl::InvalidArgumentError("the data is not valid base64");
  }
  std::vector<std::uint32_t> tiles(count);
  size_t size = packed.size();
  if (compression == "zlib" || compression == "gzip") {
    MAPS_ASSIGN_OR_RETURN(size, Inflate(packed, tiles));
  } else if (compression == "zstd") {
    MAPS_ASSIGN_OR_RETURN(size, Unzstd(packed, tiles));
  } else if (!compression.empty()) {
    return absl::InvalidArgumentError(
        fmt::format("the compression is {}; zlib, gzip and zstd are read", Quoted(compression)));
  } else if (size > 4 * count) {
    return TooManyTiles(count);
  } else {
    std::memcpy(tiles.data(), packed.data(), size);
  }
  if (size != 4 * count) return WrongTileCount(size / 4, count);
  return tiles;
}

}  // namespace wayline::maps
