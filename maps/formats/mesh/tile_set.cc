// The tile sets of RecastDemo, DotRecast and recast4j. Detour's own loader checks no count against
// a tile's size, and reads only the size of reference that it was built for.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "maps/formats/legend.h"
#include "maps/formats/mesh/byte_reader.h"
#include "maps/formats/mesh/mesh_draft.h"
#include "maps/formats/mesh/mesh_readers.h"
#include "maps/formats/mesh/off_mesh.h"
#include "maps/formats/status_macros.h"
#include "maps/formats/text.h"

namespace wayline::maps {
namespace {

constexpr std::uint32_t kSetMagic = 0x4D534554;    // MSET
constexpr std::uint32_t kCacheMagic = 0x54534554;  // TSET
constexpr std::uint32_t kTileMagic = 0x444E4156;   // DNAV
constexpr std::uint32_t kDemoSet = 1;
constexpr std::uint32_t kFirstManagedSet = 0x8801;  // DotRecast's and recast4j's own layout.
constexpr std::uint32_t kManagedSet = 0x8802;  // Also says how many corners a polygon may have.
constexpr std::uint32_t kDemoTile = 7;
constexpr std::uint32_t kFirstManagedTile = 0x8807;
constexpr std::uint32_t kTileWithWideTree = 0x8809;
constexpr size_t kTileHeaderBytes = 100;
constexpr size_t kVertexBytes = 12;
constexpr size_t kConnectionBytes = 36;

// The file's byte order, if it begins with a known mark.
std::optional<std::endian> OrderOf(std::string_view bytes) {
  for (const std::endian order : {std::endian::little, std::endian::big}) {
    ByteReader file(bytes, order);
    const auto magic = file.Take<std::uint32_t>();
    // A version has zero bytes, which a text grid that begins with these letters has not.
    if ((magic == kSetMagic || magic == kCacheMagic || magic == kTileMagic) &&
        file.Take<std::uint32_t>() <= 0xFFFF && !file.ran_out()) {
      return order;
    }
  }
  return std::nullopt;
}

class TileReader {
 public:
  TileReader(const Source& source, MeshDraft& draft, std::vector<OffMeshConnection>& connections,
             size_t number, size_t max_corners)
      : source_(source),
        draft_(draft),
        connections_(connections),
        number_(number),
        max_corners_(max_corners) {}

  absl::Status Read(ByteReader tile) {
    MAPS_RETURN_IF_ERROR(FindArrays(tile));
    for (size_t i = 0; i < polygons_.count; ++i) MAPS_RETURN_IF_ERROR(ReadPolygon(i));
    for (size_t i = 0; i < off_mesh_.count; ++i) MAPS_RETURN_IF_ERROR(ReadConnection(off_mesh_[i]));
    return absl::OkStatus();
  }

 private:
  struct Array {
    size_t count = 0;
    size_t stride = 0;
    ByteReader bytes{""};

    ByteReader operator[](size_t i) const { return bytes.At(i * stride); }
  };

  struct Traits {
    bool has_flags;
    size_t corners;
    int area;
    bool off_mesh;
  };

  absl::Status Refuse(std::string_view fault) const {
    return source_.Refuse(fmt::format("tile {} {}", number_, fault));
  }

  absl::Status FindArrays(ByteReader tile) {
    const size_t size = tile.left();
    ByteReader header = tile.TakePart(kTileHeaderBytes);
    if (header.Take<std::uint32_t>() != kTileMagic)
      return Refuse("does not begin as a Detour tile");
    const auto version = header.Take<std::uint32_t>();
    const bool demo = version == kDemoTile;
    if (!demo && (version < kFirstManagedTile || version > kTileWithWideTree)) {
      return Refuse(
          fmt::format("has version {}, and only Detour's 7 and DotRecast's are read", version));
    }
    header = header.At(16);  // Its place, layer and user id.
    Array links;
    Array tree;
    for (Array* array : {&polygons_, &vertices_, &links, &details_, &detail_vertices_,
                         &detail_triangles_, &tree, &off_mesh_}) {
      array->count = header.Take<std::uint32_t>();
    }
    climb_ = header.At(12).Take<float>();
    if (!(climb_ >= 0 && climb_ <= kMaxCoordinate)) return Refuse("has a climb that is no height");
    draft_.mesh().join_height = std::max(draft_.mesh().join_height, climb_);

    corners_offset_ = version <= kFirstManagedTile ? 4 : 0;
    vertices_.stride = detail_vertices_.stride = kVertexBytes;
    polygons_.stride = corners_offset_ + 4 * max_corners_ + 4;
    details_.stride = demo ? 12 : 10;
    detail_triangles_.stride = 4;
    tree.stride = version == kTileWithWideTree ? 28 : 16;
    off_mesh_.stride = kConnectionBytes;
    const auto in_order = {&vertices_,        &polygons_,         &links, &details_,
                           &detail_vertices_, &detail_triangles_, &tree,  &off_mesh_};
    size_t needed = kTileHeaderBytes;
    for (const Array* array : in_order) needed += array->count * array->stride;
    // A link holds a reference, and only the tile's size tells whether that has 32 bits or 64.
    if (demo) links.stride = size == needed + 16 * links.count ? 16 : 12;
    needed += links.count * links.stride;
    if (needed != size) {
      return Refuse(
          fmt::format("is inconsistent: it has {} bytes, and its counts need {}", size, needed));
    }
    for (Array* array : in_order) array->bytes = tile.TakePart(array->count * array->stride);
    return absl::OkStatus();
  }

  Vec3 TakePosition(ByteReader& bytes) const {
    return Oriented({bytes.Take<float>(), bytes.Take<float>(), bytes.Take<float>()},
                    source_.options().mesh);
  }

  absl::StatusOr<Vec3> VertexOf(const Array& vertices, size_t number) const {
    if (number >= vertices.count) {
      return Refuse(fmt::format("uses vertex {}, but has {}", number, vertices.count));
    }
    ByteReader bytes = vertices[number];
    return TakePosition(bytes);
  }

  Traits TraitsOf(size_t polygon) const {
    ByteReader bytes = polygons_[polygon].At(polygons_.stride - 4);
    const bool has_flags = bytes.Take<std::uint16_t>() != 0;
    const size_t corners = bytes.Take<std::uint8_t>();
    const int area_and_type = bytes.Take<std::uint8_t>();
    return {has_flags, corners, area_and_type & 63, area_and_type >> 6 == 1};
  }

  absl::StatusOr<std::uint8_t> TerrainOf(Traits traits) {
    if (!traits.has_flags) {
      draft_.remarks().Say(
          "polygons without flags, which Detour never walks, are \"no-flags\" and block");
      MAPS_ASSIGN_OR_RETURN(const std::uint8_t id, draft_.TerrainNamed("no-flags", "!"));
      draft_.mesh().legend[id].blocked = true;
      return id;
    }
    if (traits.area == 0) return kFloor;
    draft_.remarks().Say("area N is the terrain \"area-N\", of cost 1");
    return draft_.TerrainNamed(fmt::format("area-{}", traits.area), SymbolForNumber(traits.area));
  }

  absl::StatusOr<std::vector<Facet>> DetailOf(size_t polygon, const Outline& corners) const {
    std::vector<Facet> facets;
    if (polygon >= details_.count) return facets;
    ByteReader detail = details_[polygon];
    const size_t first_vertex = detail.Take<std::uint32_t>();
    const size_t first_triangle = detail.Take<std::uint32_t>();
    facets.resize(detail.At(1).Take<std::uint8_t>());
    if (first_triangle + facets.size() > detail_triangles_.count) {
      return Refuse(fmt::format("uses detail triangle {}, but has {}",
                                first_triangle + facets.size() - 1, detail_triangles_.count));
    }
    for (size_t i = 0; i < facets.size(); ++i) {
      ByteReader triangle = detail_triangles_[first_triangle + i];
      for (Vec3& corner : facets[i]) {
        const size_t number =
            triangle.Take<std::uint8_t>();  // The polygon's own corners come first.
        MAPS_ASSIGN_OR_RETURN(
            corner, number < corners.size()
                        ? corners[number]
                        : VertexOf(detail_vertices_, first_vertex + number - corners.size()));
      }
    }
    return facets;
  }

  absl::Status ReadPolygon(size_t polygon) {
    const Traits traits = TraitsOf(polygon);
    if (traits.off_mesh) return absl::OkStatus();
    if (traits.corners > max_corners_) {
      return Refuse(fmt::format("has a polygon of {} corners, with room for {}", traits.corners,
                                max_corners_));
    }
    Outline corners(traits.corners);
    ByteReader numbers = polygons_[polygon].At(corners_offset_);
    for (Vec3& corner : corners) {
      MAPS_ASSIGN_OR_RETURN(corner, VertexOf(vertices_, numbers.Take<std::uint16_t>()));
    }
    MAPS_ASSIGN_OR_RETURN(const std::vector<Facet> detail, DetailOf(polygon, corners));
    MAPS_ASSIGN_OR_RETURN(const std::uint8_t terrain, TerrainOf(traits));
    return draft_.AddPolygon(std::move(corners), terrain, detail);
  }

  absl::Status ReadConnection(ByteReader bytes) {
    OffMeshConnection connection{.ends = {TakePosition(bytes), TakePosition(bytes)},
                                 .radius = bytes.Take<float>()};
    const size_t polygon = bytes.Take<std::uint16_t>();
    connection.two_way = (bytes.Take<std::uint8_t>() & 1) != 0;
    connection.user_id = bytes.At(1).Take<std::uint32_t>();
    absl::Status valid = ValidatePosition(connection.ends[0]);
    valid.Update(ValidatePosition(connection.ends[1]));
    if (!valid.ok()) return source_.Refuse(MessageOf(valid));
    if (polygon >= polygons_.count ||
        !(connection.radius >= 0 && connection.radius <= kMaxCoordinate)) {
      return Refuse("has an off-mesh connection with a bad radius or polygon");
    }
    const Traits traits = TraitsOf(polygon);
    connection.area = traits.area;
    if (!traits.has_flags) {
      draft_.remarks().LeaveOut("off-mesh connections without flags");
    } else if (connections_.size() < kMaxLinks) {
      connections_.push_back(connection);
    } else {
      return source_.Refuse(fmt::format("past the limit of {} links", kMaxLinks));
    }
    return absl::OkStatus();
  }

  const Source& source_;
  MeshDraft& draft_;
  std::vector<OffMeshConnection>& connections_;
  size_t number_;
  size_t max_corners_;
  size_t corners_offset_ = 0;  // Within a polygon.
  double climb_ = 0;
  Array vertices_;
  Array polygons_;
  Array details_;
  Array detail_vertices_;
  Array detail_triangles_;
  Array off_mesh_;
};

// Before each tile stand a reference of 4 or 8 bytes, its size, and from C++ maybe padding.
struct TilePrefix {
  size_t reference;
  size_t whole;
};

TilePrefix PrefixOf(const ByteReader& first_tile) {
  for (const TilePrefix prefix : {TilePrefix{4, 8}, TilePrefix{8, 16}, TilePrefix{8, 12}}) {
    if (first_tile.At(prefix.whole).Take<std::uint32_t>() == kTileMagic) return prefix;
  }
  return {4, 8};
}

// Gives the tiles, having checked that they fill the file.
absl::StatusOr<std::vector<ByteReader>> SplitTiles(const Source& source, ByteReader file,
                                                   size_t count) {
  const TilePrefix prefix = PrefixOf(file);
  std::vector<ByteReader> tiles;
  while (tiles.size() < count) {
    const size_t size = file.TakePart(prefix.whole).At(prefix.reference).Take<std::uint32_t>();
    tiles.push_back(file.TakePart(size));
    if (file.ran_out()) {
      return source.Refuse(
          fmt::format("the file is cut: it ends in tile {} of {}", tiles.size(), count));
    }
    if (size < kTileHeaderBytes) {
      return source.Refuse(fmt::format("tile {} has only {} bytes", tiles.size(), size));
    }
  }
  if (file.left() > 0) {
    return source.Refuse(
        fmt::format("{} bytes follow the {} tiles that the header counts", file.left(), count));
  }
  return tiles;
}

}  // namespace

bool LooksLikeTileSet(std::string_view bytes) { return OrderOf(bytes).has_value(); }

absl::StatusOr<ImportedMesh> ReadTileSet(const Source& source) {
  ByteReader file(source.content(), OrderOf(source.content()).value_or(std::endian::little));
  std::vector<ByteReader> tiles = {file};  // A lone tile, unless it is a set.
  size_t max_corners = 6;
  const auto magic = file.Take<std::uint32_t>();
  if (magic == kCacheMagic) {
    return source.Refuse(
        "this is a tile cache, which holds no polygons; save the navigation mesh that is built "
        "from it, or --bake the level");
  }
  if (magic == kSetMagic) {
    const auto version = file.Take<std::uint32_t>();
    if (version != kDemoSet && version != kFirstManagedSet && version != kManagedSet) {
      return source.Refuse(fmt::format("the tile set has the unknown version {}", version));
    }
    const size_t count = file.Take<std::uint32_t>();
    file = file.At(28);  // Its origin, tile size and capacities.
    if (version == kManagedSet) max_corners = file.Take<std::uint32_t>();
    if (file.ran_out()) return source.Refuse("the file is cut: it ends in its header");
    if (max_corners < 3 || max_corners > 255) {
      return source.Refuse(fmt::format("polygons cannot have up to {} corners", max_corners));
    }
    MAPS_ASSIGN_OR_RETURN(tiles, SplitTiles(source, file, count));
  }
  MeshDraft draft(source);
  draft.remarks().Say(fmt::format("{} tile{}", tiles.size(), tiles.size() == 1 ? "" : "s"));
  std::vector<OffMeshConnection> connections;
  for (size_t i = 0; i < tiles.size(); ++i) {
    MAPS_RETURN_IF_ERROR(TileReader(source, draft, connections, i + 1, max_corners).Read(tiles[i]));
  }
  AddAsLinks(connections, draft);
  return std::move(draft).Finish("Detour tile set");
}

}  // namespace wayline::maps
