#include "maps/formats/read.h"

#include <fmt/format.h>

#include "maps/formats/files.h"
#include "maps/formats/floors.h"
#include "maps/formats/image/image.h"
#include "maps/formats/legend.h"
#include "maps/formats/mesh/mesh_readers.h"
#include "maps/formats/readers.h"
#include "maps/formats/source.h"
#include "maps/formats/status_macros.h"
#include "maps/formats/text.h"
#include "maps/formats/text/symbol_grid.h"

namespace wayline::maps {
namespace {

constexpr int kLargestMaxSide = 16'384;
constexpr int kMaxCompanions = 1024;

absl::Status CheckOptions(const Source& source) {
  const ReadOptions& options = source.options();
  if (options.max_side < 1 || options.max_side > kLargestMaxSide) {
    return source.Refuse(fmt::format("--max-side must be 1 to {}", kLargestMaxSide));
  }
  if (options.skip_rows.value_or(0) < 0) return source.Refuse("--skip-rows must be 0 or more");
  if (!IsOneOf(options.arrangement, {"", "floors", "side-by-side"})) {
    return source.Refuse("--levels must be floors or side-by-side");
  }
  if (options.no_links && !options.link_fields.empty()) {
    return source.Refuse("give --link-field or --no-links, not both");
  }
  if (!options.format.empty() && options.format != "text" && options.format != "csv") {
    return source.Refuse("--format must be text or csv; the others are recognised by content");
  }
  return absl::OkStatus();
}

// Names the binary files that people take for maps.
absl::Status RefuseOtherFormats(const Source& source) {
  constexpr std::pair<std::string_view, std::string_view> kAdvice[] = {
      {"PK\x03\x04", "this is a ZIP archive or a workbook; unpack it, or save the sheet as CSV"},
      {"\x1F\x8B", "this is compressed with gzip; unpack it first"},
      {"\xFF\xD8\xFF", "this is a JPEG image; convert it to PNG"},
      {"GIF89a", "this is a GIF image; convert it to PNG"},
      {"Kaydara FBX", "this is an FBX model; export it as OBJ or glTF"},
      {"BLENDER-v", "this is a Blender file; export it as OBJ or glTF"},
      {"\x93NUMPY", "this is a NumPy array; save it with numpy.savetxt"},
      {"version https://git-lfs", "this is a Git LFS pointer; run git lfs pull"},
  };
  for (const auto& [signature, advice] : kAdvice) {
    if (source.content().starts_with(signature)) return source.Refuse(advice);
  }
  return absl::OkStatus();
}

// Names the first lines that hide a file's format, which would else be refused as a text grid.
absl::Status RefuseWrappedText(const Source& source) {
  const std::string_view text = Trim(source.content());
  const std::string_view below = text.substr(std::min(text.find('\n'), text.size()));
  if (text.starts_with("```") && text.ends_with("\n```")) {
    return source.Refuse(1, "this is a Markdown code block; remove its first and last lines");
  }
  if ((text.starts_with("// ") || text.starts_with("/* ")) && LooksLikeJson(below)) {
    return source.Refuse(1, "JSON has no comments; remove this line");
  }
  return absl::OkStatus();
}

absl::StatusOr<ImportedMap> ReadByContent(Source& source) {
  const std::string& format = source.options().format;
  if (format.empty() && (LooksLikePng(source.content()) || LooksLikeNetpbm(source.content()))) {
    return ReadImageMap(source);
  }
  MAPS_RETURN_IF_ERROR(RefuseOtherFormats(source));
  MAPS_RETURN_IF_ERROR(source.DecodeAsText());
  if (!format.empty()) return format == "csv" ? ReadCsv(source) : ReadTextGrid(source);
  const std::string_view text = source.content();
  MAPS_RETURN_IF_ERROR(RefuseWrappedText(source));
  if (LooksLikeNetpbm(text)) return ReadImageMap(source);  // A plain one, saved with a BOM.
  if (LooksLikeJson(text)) return ReadJsonMap(source);
  if (LooksLikeXml(text)) return ReadTmx(source);
  if (LooksLikeMovingAi(text)) return ReadMovingAi(source);
  if (LooksLikeRos(text)) return ReadRos(source);
  if (LooksLikeCsv(text, source.options().skip_rows.value_or(0))) return ReadCsv(source);
  return ReadTextGrid(source);
}

absl::Status CheckMap(const Source& source, const GridMap& map) {
  const absl::Status valid = Validate(map);
  return valid.ok() ? valid : source.Refuse(MessageOf(valid));
}

bool HoldsMesh(const Source& source) {
  return source.options().format.empty() && LooksLikeMesh(source.content());
}

// The map by its format's own rule.
absl::StatusOr<ImportedMap> ReadAsItIs(Source& source) {
  MAPS_RETURN_IF_ERROR(CheckOptions(source));
  if (HoldsMesh(source)) return source.Refuse("this is a mesh, and a grid is needed here");
  MAPS_ASSIGN_OR_RETURN(ImportedMap imported, ReadByContent(source));
  MAPS_RETURN_IF_ERROR(RefuseMeshOptions(source, imported.format));
  if (source.options().mesh.join_height) return source.Refuse("--join-height is for meshes");
  return imported;
}

absl::StatusOr<ImportedMap> Adjust(const Source& source, ImportedMap imported) {
  MAPS_RETURN_IF_ERROR(ApplyOptions(source, imported));
  MAPS_RETURN_IF_ERROR(CheckMap(source, imported.map));
  return imported;
}

// The map chooses these paths, so they are bounded in number and size, and may not be pipes or
// devices, which could hang the reader.
CompanionReader FilesIn(std::filesystem::path folder) {
  return [folder = std::move(folder), count = 0,
          total = size_t{0}](const std::string& relative) mutable -> absl::StatusOr<std::string> {
    const std::filesystem::path path = folder / relative;
    std::error_code error;
    if (!std::filesystem::is_regular_file(path, error)) {
      return absl::NotFoundError("there is no file at " + Quoted(path.lexically_normal().string()));
    }
    total += std::filesystem::file_size(path, error);
    if (++count > kMaxCompanions || total > kMaxFileBytes) {
      return absl::InvalidArgumentError(
          fmt::format("past the limit of {} files or {} MiB for all that a map refers to",
                      kMaxCompanions, kMaxFileBytes >> 20));
    }
    return ReadWholeFile(path);
  };
}

absl::StatusOr<Imported> ReadFiles(std::span<const std::filesystem::path> paths,
                                   const ReadOptions& options, bool mesh_is_welcome) {
  std::vector<Storey> storeys;
  std::int64_t floors = 0;
  for (const std::filesystem::path& path : paths) {
    MAPS_ASSIGN_OR_RETURN(std::string bytes, ReadWholeFile(path));
    const CompanionReader companions = FilesIn(path.parent_path());
    std::error_code error;
    Source source(path.string(), std::move(bytes), options, companions,
                  std::filesystem::absolute(path, error).lexically_normal().parent_path());
    if (mesh_is_welcome && HoldsMesh(source)) return ReadMeshByContent(source);
    MAPS_ASSIGN_OR_RETURN(ImportedMap imported, ReadAsItIs(source));
    const GridMap& map = imported.map;
    floors += map.floors;
    MAPS_RETURN_IF_ERROR(source.CheckFloors(map.width, map.height, floors));
    if (paths.size() > 1) MAPS_RETURN_IF_ERROR(CheckMap(source, map));
    storeys.push_back({path.string(), std::move(imported)});
  }
  MAPS_ASSIGN_OR_RETURN(ImportedMap stacked, StackFloors(std::move(storeys)));
  // Last, since an option may name a terrain that only some floors have.
  const CompanionReader none;
  return Adjust(Source(paths[0].string(), "", options, none), std::move(stacked));
}

}  // namespace

absl::Status ReadOptions::AddCost(std::string_view assignment) {
  const size_t equals = assignment.rfind('=');  // The last, since "=" can be a symbol.
  const std::optional<double> cost = ParseNumber(assignment.substr(equals + 1));
  if (equals == std::string_view::npos || equals == 0 || !cost) {
    return absl::InvalidArgumentError("--cost takes SYMBOL=COST, such as '~=3', not " +
                                      Quoted(assignment));
  }
  const std::string_view symbol = assignment.substr(0, equals);
  if (const auto [entry, added] = costs.emplace(symbol, *cost); !added && entry->second != *cost) {
    return absl::InvalidArgumentError("--cost gives two costs for " + Quoted(symbol));
  }
  return absl::OkStatus();
}

absl::Status ReadOptions::AddColor(std::string_view assignment) {
  const std::string_view text = assignment.substr(assignment.starts_with('#') ? 1 : 0);
  const std::optional<Color> color = ParseColor(text.substr(0, 6));
  if (text.size() < 8 || text[6] != '=' || !IsSymbol(text.substr(7)) || !color) {
    return absl::InvalidArgumentError("--color takes RRGGBB=SYMBOL, such as '0000ff=~', not " +
                                      Quoted(assignment));
  }
  if (colors.emplace(color->Pack(), text.substr(7)).first->second != text.substr(7)) {
    return absl::InvalidArgumentError(
        fmt::format("--color gives two symbols for {:06x}", color->Pack()));
  }
  return absl::OkStatus();
}

absl::Status ReadOptions::AddTerrainColor(std::string_view assignment) {
  const size_t equals = assignment.rfind('=');
  const std::optional<Color> color = ParseColor(assignment.substr(equals + 1));
  if (equals == std::string_view::npos || equals == 0 || !color) {
    return absl::InvalidArgumentError(
        "--terrain-color takes SYMBOL=RRGGBB, such as '~=3070c0', not " + Quoted(assignment));
  }
  const std::string_view symbol = assignment.substr(0, equals);
  if (terrain_colors.emplace(symbol, *color).first->second != *color) {
    return absl::InvalidArgumentError("--terrain-color gives two colours for " + Quoted(symbol));
  }
  return absl::OkStatus();
}

absl::StatusOr<ImportedMesh> ReadMesh(std::string_view bytes, std::string_view name,
                                      const ReadOptions& options,
                                      const CompanionReader& companions) {
  Source source(std::string(name), std::string(bytes), options, companions);
  if (!HoldsMesh(source)) return source.Refuse("this is no tile set, OBJ, glTF or Wayline mesh");
  return ReadMeshByContent(source);
}

absl::StatusOr<ImportedMap> ReadMap(std::string_view bytes, std::string_view name,
                                    const ReadOptions& options, const CompanionReader& companions) {
  Source source(std::string(name), std::string(bytes), options, companions);
  MAPS_ASSIGN_OR_RETURN(ImportedMap imported, ReadAsItIs(source));
  return Adjust(source, std::move(imported));
}

absl::StatusOr<ImportedMap> ReadMapFile(const std::filesystem::path& path,
                                        const ReadOptions& options) {
  return ReadMapFiles({&path, 1}, options);
}

absl::StatusOr<ImportedMap> ReadMapFiles(std::span<const std::filesystem::path> paths,
                                         const ReadOptions& options) {
  MAPS_ASSIGN_OR_RETURN(Imported imported, ReadFiles(paths, options, /*mesh_is_welcome=*/false));
  return std::get<ImportedMap>(std::move(imported));
}

absl::StatusOr<Imported> ReadGridOrMeshFiles(std::span<const std::filesystem::path> paths,
                                             const ReadOptions& options) {
  return ReadFiles(paths, options, /*mesh_is_welcome=*/paths.size() == 1);
}

}  // namespace wayline::maps
