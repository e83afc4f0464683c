#include <zlib.h>

#include <cstdlib>
#include <iostream>
#include <map>
#include <string>
#include <vector>

#include "maps/formats/image/image.h"
#include "maps/formats/read.h"
#include "maps/formats/readers.h"
#include "maps/formats/scenario.h"
#include "maps/formats/text.h"
#include "maps/formats/text/symbol_grid.h"
#include "maps/formats/write.h"
#include "tests/fuzz/targets.h"

namespace wayline::fuzz {
namespace {

using maps::ReadOptions;

constexpr int kFuzzMaxSide = 64;  // Keeps runs quick, and brings the limits within reach.

struct Reader {
  bool (*recognises)(std::string_view);
  std::vector<ReadOptions> options;  // Each input is read with one of these.
};

const Reader& FindReader(std::string_view name) {
  const auto anything = [](std::string_view) { return true; };
  static const std::vector<ReadOptions> kSymbols = {{}, {.blocked = "1T", .costs = {{"~", 3}}}};
  static const std::vector<ReadOptions> kNumbers = {{.blocked = "1"}, {.numbers_as_costs = true}};
  static const std::vector<ReadOptions> kLayers = {
      {},
      {},
      {.layers = {"Ground"}},
      {.classes = true, .project = "game.tiled-project"},
      {.no_costs = true, .link_fields = {"to"}}};
  static const std::vector<ReadOptions> kColors = {{},
                                                   {.colors = {{0x0000FF, "#"}, {0xFFFF00, "~"}}}};
  static const std::map<std::string_view, Reader> kReaders = {
      {"csv",
       {anything, {kNumbers[0], kNumbers[1], {.blocked = "1,0", .skip_rows = 1, .format = "csv"}}}},
      {"json_array", {maps::LooksLikeJson, kNumbers}},
      {"ldtk",
       {maps::LooksLikeJson,
        {{},
         {.blocked = "stone", .layers = {"Ground"}, .levels = {"Room"}},
         {.arrangement = "floors"},
         {.arrangement = "side-by-side"}}}},
      {"moving_ai", {maps::LooksLikeMovingAi, kSymbols}},
      {"netpbm", {maps::LooksLikeNetpbm, kColors}},
      {"png", {maps::LooksLikePng, kColors}},
      {"ros", {maps::LooksLikeRos, {{}}}},
      {"text", {anything, kSymbols}},
      {"tiled_json", {maps::LooksLikeJson, kLayers}},
      {"tmx", {maps::LooksLikeXml, kLayers}},
      {"wayline_json", {maps::LooksLikeJson, kSymbols}},
  };
  return kReaders.at(name);
}

// A mutated chunk would otherwise never get past its checksum.
void MendPngChecksums(std::string& png) {
  auto* bytes = reinterpret_cast<Bytef*>(png.data());
  for (size_t at = 8, length = 0; at + 12 <= png.size(); at += 12 + length) {
    length = 0;
    for (int i = 0; i < 4; ++i) length = length << 8 | bytes[at + i];
    if (at + 12 + length > png.size()) return;
    const uLong sum = crc32(0, bytes + at + 4, length + 4);
    for (int i = 0; i < 4; ++i) bytes[at + 8 + length + i] = sum >> (24 - 8 * i);
  }
}

// An input is the map, then for each file that it may refer to a line "==> NAME" and its bytes.
constexpr std::string_view kPartMark = "\n==> ";

absl::StatusOr<std::string> FindPart(std::string_view input, const std::string& path) {
  const std::string heading = std::string(kPartMark) + path.substr(path.rfind('/') + 1) + "\n";
  const size_t at = input.find(heading);
  if (at == std::string_view::npos) return absl::NotFoundError("no such part");
  input.remove_prefix(at + heading.size());
  return std::string(input.substr(0, input.find(kPartMark)));
}

void RequireNamedRefusal(const absl::Status& status) {
  Require(maps::MessageOf(status).starts_with("input:"), "a refusal names the file");
}

}  // namespace

void Require(bool holds, std::string_view contract) {
  if (holds) return;
  std::cerr << "broken contract: " << contract << '\n';
  std::abort();
}

void FuzzMapReader(std::string_view reader_name, std::string_view input) {
  const Reader& reader = FindReader(reader_name);
  std::string file(input.substr(0, input.find(kPartMark)));
  if (!reader.recognises(file)) return;
  if (maps::LooksLikePng(file)) MendPngChecksums(file);
  ReadOptions options = reader.options[input.size() % reader.options.size()];
  options.max_side = kFuzzMaxSide;
  const auto imported = maps::ReadMap(
      file, "input", options, [&](const std::string& path) { return FindPart(input, path); });
  if (!imported.ok()) return RequireNamedRefusal(imported.status());

  const maps::GridMap& map = imported->map;
  Require(map.width <= kFuzzMaxSide && map.height <= kFuzzMaxSide, "the size limit holds");
  const auto json = maps::EncodeMap(map, maps::OutputFormat::kJson);
  Require(json.ok(), "a map that was read is valid");
  const auto again = maps::ReadMap(*json, "again");
  Require(again.ok() && again->map == map, "our JSON is lossless");
}

void FuzzTrips(std::string_view input) {
  maps::LineReader lines(input);
  while (const auto line = lines.Next()) {
    const auto trip = maps::ParseTripLine(*line);
    Require(trip.ok() || !maps::MessageOf(trip.status()).empty(), "a refusal gives its cause");
  }
}

}  // namespace wayline::fuzz
