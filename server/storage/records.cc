#include "server/storage/records.h"

#include <algorithm>
#include <utility>

namespace wayline::server {
namespace {

// The numbers in these two are part of the format.
enum ChangeTag : std::uint8_t {
  kPaintTag = 1,
  kPlaceTag = 2,
  kRemoveTag = 3,
  kLinkTag = 4,
  kUnlinkTag = 5
};
enum TerrainTag : std::uint8_t { kIdTag = 1, kSymbolTag = 2 };

StoreFormat FormatOfRects(const std::vector<FloorRect>& rects) {
  const bool upstairs =
      std::ranges::any_of(rects, [](const FloorRect& rect) { return rect.floor != 0; });
  return upstairs ? kLinksFormat : kFirstFormat;
}

StoreFormat FormatOfChange(const Change& change) {
  if (const auto* paint = std::get_if<Paint>(&change)) return FormatOfRects(paint->rects);
  if (const auto* obstacle = std::get_if<Obstacle>(&change)) return FormatOf(*obstacle);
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

  RecordWriter& out;
};

RecordWriter WriteChanges(std::span<const Change> changes) {
  StoreFormat format = kFirstFormat;
  for (const Change& change : changes) format = std::max(format, FormatOfChange(change));
  RecordWriter out(RecordKind::kEdit, format);
  out.Number(changes.size());
  for (const Change& change : changes) std::visit(ChangeWriter{out}, change);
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

void WriteLink(const PlacedLink& link, RecordWriter& out) {
  out.Text(link.name);
  for (const Place& end : {link.from, link.to}) {
    for (const int value : {end.cell.x, end.cell.y, end.floor}) out.Number(value);
  }
  out.Real(link.cost);
  out.Text(link.kind);
  out.Number(link.max_size);
  out.Flag(link.two_way);
}

PlacedLink ReadLink(RecordReader& in) {
  const auto end = [&] { return Place{{in.Int(), in.Int()}, in.Int()}; };
  return {in.Text(), end(), end(), in.Real(), in.Text(), in.Int(), in.Flag()};
}

std::string EncodeEdit(std::span<const Change> changes) { return WriteChanges(changes).Seal(); }

absl::StatusOr<std::vector<Change>> DecodeEdit(std::string_view record) {
  RecordReader in(RecordKind::kEdit, "edit", record);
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
      default:
        in.FailAsNewer("holds an unknown kind of change");
    }
  }
  return in.Finish(std::move(changes));
}

std::uint32_t Fingerprint(std::span<const Change> changes) {
  return WriteChanges(changes).Checksum();
}

}  // namespace wayline::server
