#include "server/catalog/grid/grid_records.h"

#include <fmt/core.h>

#include <algorithm>

#include "server/catalog/grid/draft.h"
#include "server/storage/records.h"

namespace wayline::server {
namespace {

absl::Status InvalidBase(const absl::Status& status) {
  return absl::DataLossError(fmt::format("its base is invalid: {}", std::string{status.message()}));
}

std::string EncodeGridLayout(const MapLayout& layout) {
  const bool flat = layout.topology == Topology::kSquareGrid && layout.floors == 1;
  RecordWriter out(RecordKind::kLayout,
                   std::max(flat ? kFirstFormat : kLinksFormat, FormatOf(layout.legend)));
  out.Number(static_cast<std::uint64_t>(layout.topology));
  out.Number(layout.width);
  out.Number(layout.height);
  if (out.format() >= kLinksFormat) out.Number(layout.floors);
  out.Real(layout.placement.cell_size);
  out.Real(layout.placement.origin_x);
  out.Real(layout.placement.origin_y);
  out.Flag(layout.placement.y_up);
  WriteLegend(layout.legend, out);
  return out.Seal();
}

std::string EncodeGridCells(const MapContent& content) {
  const Floors& floors = content.floors();
  const Links& links = content.links();
  RecordWriter out(RecordKind::kCells, links.empty() ? kFirstFormat : kLinksFormat);
  for (int y = 0; y < floors.sheet_height(); ++y) {
    if (!floors.IsGutter(y)) out.Bytes(content.cells().Read({0, y, floors.width(), 1}));
  }
  if (!links.empty()) out.Number(links.size());
  links.ForEach([&](const LinkPtr& link) { WriteLink(OnFloors(*link, floors), out); });
  return out.Seal();
}

// Reads a list of any length.
template <typename ReadOne>
void ReadEach(RecordReader& in, ReadOne read_one) {
  for (std::size_t left = in.Count(); left > 0 && in.ok(); --left) read_one();
}

}  // namespace

MapLayout LayoutOf(const MapContent& content) {
  const Floors& floors = content.floors();
  return {content.topology(), floors.width(),      floors.height(),
          floors.count(),     content.placement(), content.legend().terrains()};
}

StoredBase EncodeGrid(const MapContent& content) {
  return {EncodeGridLayout(LayoutOf(content)), EncodeGridCells(content)};
}

absl::StatusOr<MapLayout> DecodeGridLayout(std::string_view record) {
  RecordReader in(RecordKind::kLayout, "layout", record);
  MapLayout layout{static_cast<Topology>(in.Number()), in.Int(), in.Int()};
  if (in.format() >= kLinksFormat) layout.floors = in.Int();
  layout.placement = {in.Real(), in.Real(), in.Real(), in.Flag()};
  layout.legend = ReadLegend(in);
  return in.Finish(std::move(layout));
}

absl::StatusOr<ContentPtr> DecodeGrid(const StoredBase& base) {
  absl::StatusOr<MapLayout> layout = DecodeGridLayout(base.layout);
  if (!layout.ok()) return layout.status();
  const Floors floors(layout->width, layout->height, layout->floors);
  if (absl::Status status = floors.Check(); !status.ok()) return InvalidBase(status);
  absl::StatusOr<Legend> legend = Legend::Create(std::move(layout->legend));
  if (!legend.ok()) return InvalidBase(legend.status());

  RecordReader in(RecordKind::kCells, "cells", base.cells);
  const std::span<const TerrainId> cells = in.Bytes(floors.cells());
  Links::Editor links;
  if (in.format() >= kLinksFormat) {
    ReadEach(in, [&] {
      absl::StatusOr<Link> link = OnSheet(ReadLink(in), floors);
      if (!link.ok()) return in.Fail("has a link off the map");
      links.Put(*std::move(link));
    });
  }
  if (absl::Status status = in.Finish(); !status.ok()) return status;

  const absl::StatusOr<ContentPtr> content =
      MapContent::Create(layout->topology, floors, *std::move(legend), cells, layout->placement);
  if (!content.ok()) return InvalidBase(content.status());
  return (*content)->WithLinks(std::move(links).Finish());
}

std::string EncodeGridCheckpoint(const GridCheckpoint& checkpoint) {
  static_assert(kTileSide == 32, "the format has tiles of 32 x 32 cells");
  const bool has_links = !checkpoint.removed_links.empty() || !checkpoint.placed_links.empty();
  StoreFormat format = has_links ? kLinksFormat : kFirstFormat;
  for (const Obstacle& obstacle : checkpoint.obstacles)
    format = std::max(format, FormatOf(obstacle));

  RecordWriter out(RecordKind::kCheckpoint, format);
  out.Number(checkpoint.tiles.size());
  for (const auto& [number, tile] : checkpoint.tiles) {
    out.Number(number);
    out.Bytes(tile);
  }
  out.Number(checkpoint.obstacles.size());
  for (const Obstacle& obstacle : checkpoint.obstacles) WriteObstacle(obstacle, out);
  if (format >= kLinksFormat) {
    out.Number(checkpoint.removed_links.size());
    for (const RemoveLink& removal : checkpoint.removed_links) out.Text(removal.name);
    out.Number(checkpoint.placed_links.size());
    for (const PlacedLink& link : checkpoint.placed_links) WriteLink(link, out);
  }
  return out.Seal();
}

absl::StatusOr<GridCheckpoint> DecodeGridCheckpoint(std::string_view record) {
  RecordReader in(RecordKind::kCheckpoint, "checkpoint", record);
  GridCheckpoint checkpoint;
  ReadEach(in, [&] {
    auto& [number, tile] = checkpoint.tiles.emplace_back();
    number = in.Int();
    std::ranges::copy(in.Bytes(kTileCells), tile.begin());
  });
  ReadEach(in, [&] { checkpoint.obstacles.push_back(ReadObstacle(in)); });
  if (in.format() >= kLinksFormat) {
    ReadEach(in, [&] { checkpoint.removed_links.push_back({in.Text()}); });
    ReadEach(in, [&] { checkpoint.placed_links.push_back(ReadLink(in)); });
  }
  return in.Finish(std::move(checkpoint));
}

}  // namespace wayline::server
