#include "server/storage/records.h"

#include <algorithm>
#include <utility>

namespace wayline::server {
namespace {

// The numbers in these three are part of the format.
enum ChangeTag : std::uint8_t {
  kPaintTag = 1,
  kPlaceTag = 2,
  kRemoveTag = 3,
  kLinkTag = 4,
  kUnlinkTag = 5,
  kMeshPlaceTag = 6,
  kMeshLinkTag = 7
};
enum TerrainTag : std::uint8_t { kIdTag = 1, kSymbolTag = 2 };
enum ShapeTag : std::uint8_t { kBoxTag = 1, kCylinderTag = 2 };

StoreFormat FormatOfRects(const std::vector<FloorRect>& rects) {
  const bool upstairs =
      std::ranges::any_of(rects, [](const FloorRect& rect) { return rect.floor != 0; });
  return upstairs ? kLinksFormat : kFirstFormat;
}

StoreFormat FormatOfChange(const Change& change) {
  if (const auto* paint = std::get_if<Paint>(&change)) return FormatOfRects(paint->rects);
  if (const auto* obstacle = std::get_if<Obstacle>(&change)) return FormatOf(*obstacle);
  if (std::holds_alternative<MeshObstacle>(change) || std::holds_alternative<MeshLink>(change))
    return kMeshFormat;
  return std::holds_alternative<RemoveObstacle>(change) ? kFirstFormat : kLinksFormat;
}

void WriteArea(const TerrainRef& terrain, const std::vector<FloorRect>& rects, RecordWriter& out) {
  if (const auto* id = std::get_if<std::uint32_t>(&terrain)) {
    out.Number(kIdTag);
    out.Number(*id);
  } else {
    out.Number(kSymbolTag);
    out.Text(std::get<std::string>(terrain));
  }
  out.Number(rects.size());
  for (const FloorRect& rect : rects) {
    for (const int value : {rect.x, rect.y, rect.width, rect.height}) out.Number(value);
    if (out.format() >= kLinksFormat) out.Number(rect.floor);
  }
}

Paint ReadArea(RecordReader& in) {
  Paint area;
  const std::uint64_t tag = in.Number();
  if (tag == kIdTag) {
    area.terrain = static_cast<std::uint32_t>(in.Int());
  } else if (tag == kSymbolTag) {
    area.terrain = in.Text();
  } else {
    in.FailAsNewer("names a terrain in an unknown way");
  }
  const bool has_floors = in.format() >= kLinksFormat;
  for (std::size_t left = in.Count(); left > 0 && in.ok(); --left) {
    area.rects.push_back({in.Int(), in.Int(), in.Int(), in.Int(), has_floors ? in.Int() : 0});
  }
  return area;
}

void WriteShape(const ObstacleShape& shape, RecordWriter& out) {
  if (const auto* box = std::get_if<Box3>(&shape)) {
    out.Number(kBoxTag);
    WritePoint(box->min, out);
    WritePoint(box->max, out);
    return;
  }
  const auto& cylinder = std::get<Cylinder>(shape);
  out.Number(kCylinderTag);
  WritePoint(cylinder.base, out);
  out.Real(cylinder.radius);
  out.Real(cylinder.height);
}

ObstacleShape ReadShape(RecordReader& in) {
  const std::uint64_t tag = in.Number();
  if (tag == kBoxTag) return Box3{ReadPoint(in), ReadPoint(in)};
  if (tag != kCylinderTag) in.FailAsNewer("holds an obstacle of an unknown shape");
  return Cylinder{ReadPoint(in), in.Real(), in.Real()};
}

template <typename Position, typename WriteEnd>
void WriteAnyLink(const BasicLink<Position>& link, WriteEnd write_end, RecordWriter& out) {
  out.Text(link.name);
  write_end(link.from, out);
  write_end(link.to, out);
  out.Real(link.cost);
  out.Text(link.kind);
  out.Number(link.max_size);
  out.Flag(link.two_way);
}

template <typename Position>
BasicLink<Position> ReadAnyLink(Position (*read_end)(RecordReader&), RecordReader& in) {
  return {in.Text(), read_end(in), read_end(in), in.Real(), in.Text(), in.Int(), in.Flag()};
}

void WritePlace(Place place, RecordWriter& out) {
  for (const int value : {place.cell.x, place.cell.y, place.floor}) out.Number(value);
}

Place ReadPlace(RecordReader& in) { return {{in.Int(), in.Int()}, in.Int()}; }

struct ChangeWriter {
  void operator()(const Paint& paint) const {
    out.Number(kPaintTag);
    WriteArea(paint.terrain, paint.rects, out);
  }
  void operator()(const Obstacle& obstacle) const {
    out.Number(kPlaceTag);
    WriteObstacle(obstacle, out);
  }
  void operator()(const RemoveObstacle& removal) const {
    out.Number(kRemoveTag);
    out.Text(removal.name);
  }
  void operator()(const PlacedLink& link) const {
    out.Number(kLinkTag);
    WriteLink(link, out);
  }
  void operator()(const RemoveLink& removal) const {
    out.Number(kUnlinkTag);
    out.Text(removal.name);
  }
  void operator()(const MeshObstacle& obstacle) const {
    out.Number(kMeshPlaceTag);
    out.Text(obstacle.name);
    WriteShape(obstacle.shape, out);
  }
  void operator()(const MeshLink& link) const {
    out.Number(kMeshLinkTag);
    WriteAnyLink(link, WritePoint, out);
  }

  RecordWriter& out;
};

RecordWriter EditRecord(std::span<const Change> changes) {
  StoreFormat format = kFirstFormat;
  for (const Change& change : changes) format = std::max(format, FormatOfChange(change));
  RecordWriter out(RecordKind::kEdit, format);
  WriteChanges(changes, out);
  return out;
}

}  // namespace

StoreFormat FormatOf(const Obstacle& obstacle) {
  return obstacle.hazard ? kLinksFormat : FormatOfRects(obstacle.rects);
}

void WriteObstacle(const Obstacle& obstacle, RecordWriter& out) {
  out.Text(obstacle.name);
  WriteArea(obstacle.terrain, obstacle.rects, out);
  if (out.format() >= kLinksFormat) out.Flag(obstacle.hazard);
}

Obstacle ReadObstacle(RecordReader& in) {
  std::string name = in.Text();
  Paint area = ReadArea(in);
  const bool hazard = in.format() >= kLinksFormat && in.Flag();
  return {std::move(name), std::move(area.rects), std::move(area.terrain), hazard};
}

void WriteLink(const PlacedLink& link, RecordWriter& out) { WriteAnyLink(link, WritePlace, out); }

PlacedLink ReadLink(RecordReader& in) { return ReadAnyLink(ReadPlace, in); }

void WritePoint(Point3 point, RecordWriter& out) {
  for (const double value : {point.x, point.y, point.z}) out.Real(value);
}

Point3 ReadPoint(RecordReader& in) { return {in.Real(), in.Real(), in.Real()}; }

StoreFormat FormatOf(std::span<const Terrain> legend) {
  const auto has_color = [](const Terrain& terrain) { return terrain.color.has_value(); };
  return std::ranges::any_of(legend, has_color) ? kMeshFormat : kFirstFormat;
}

void WriteLegend(std::span<const Terrain> legend, RecordWriter& out) {
  out.Number(legend.size());
  for (const Terrain& terrain : legend) {
    out.Text(terrain.symbol);
    out.Real(terrain.cost);
    out.Flag(terrain.blocked);
    out.Text(terrain.name);
    if (out.format() < kMeshFormat) continue;
    out.Flag(terrain.color.has_value());
    if (terrain.color) out.Number(*terrain.color);
  }
}

std::vector<Terrain> ReadLegend(RecordReader& in) {
  std::vector<Terrain> legend;
  for (std::size_t left = in.Count(); left > 0 && in.ok(); --left) {
    legend.push_back({in.Text(), in.Real(), in.Flag(), in.Text()});
    if (in.format() >= kMeshFormat && in.Flag()) legend.back().color = in.Int();
  }
  return legend;
}

void WriteChanges(std::span<const Change> changes, RecordWriter& out) {
  out.Number(changes.size());
  for (const Change& change : changes) std::visit(ChangeWriter{out}, change);
}

std::vector<Change> ReadChanges(RecordReader& in) {
  std::vector<Change> changes;
  for (std::size_t left = in.Count(); left > 0 && in.ok(); --left) {
    switch (in.Number()) {
      case kPaintTag:
        changes.emplace_back(ReadArea(in));
        break;
      case kPlaceTag:
        changes.emplace_back(ReadObstacle(in));
        break;
      case kRemoveTag:
        changes.emplace_back(RemoveObstacle{in.Text()});
        break;
      case kLinkTag:
        changes.emplace_back(ReadLink(in));
        break;
      case kUnlinkTag:
        changes.emplace_back(RemoveLink{in.Text()});
        break;
      case kMeshPlaceTag:
        changes.emplace_back(MeshObstacle{in.Text(), ReadShape(in)});
        break;
      case kMeshLinkTag:
        changes.emplace_back(ReadAnyLink(ReadPoint, in));
        break;
      default:
        in.FailAsNewer("holds an unknown kind of change");
    }
  }
  return changes;
}

std::string EncodeEdit(std::span<const Change> changes) { return EditRecord(changes).Seal(); }

absl::StatusOr<std::vector<Change>> DecodeEdit(std::string_view record) {
  RecordReader in(RecordKind::kEdit, "edit", record);
  return in.Finish(ReadChanges(in));
}

std::uint32_t Fingerprint(std::span<const Change> changes) {
  return EditRecord(changes).Checksum();
}

}  // namespace wayline::server
