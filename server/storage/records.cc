#include "server/storage/records.h"

#include <fmt/core.h>
#include <zlib.h>
#include <zstd.h>

#include <algorithm>
#include <bit>
#include <climits>
#include <memory>
#include <mutex>

namespace wayline::server {
namespace {

// The numbers in these three are part of the format.
enum class RecordKind : char { kLayout = 'L', kCells = 'C', kCheckpoint = 'K', kEdit = 'E' };
enum ChangeTag : std::uint8_t { kPaintTag = 1, kPlaceTag = 2, kRemoveTag = 3 };
enum TerrainTag : std::uint8_t { kIdTag = 1, kSymbolTag = 2 };

// Twice the largest map. A damaged header may claim any size.
constexpr std::size_t kLargestRecord = std::size_t{2} * kLargestMapSide * kLargestMapSide;

// Making a context costs more than an edit's record does, so small records take turns at one.
template <typename Context, typename Work>
std::size_t WithZstd(std::size_t bytes, Context* (*create)(), std::size_t (*destroy)(Context*),
                     Work work) {
  constexpr std::size_t kSmallRecordBytes = 4096;
  using Owned = std::unique_ptr<Context, decltype(destroy)>;
  const auto make = [&] {
    Owned context(create(), destroy);
    if (!context) throw std::bad_alloc();
    return context;
  };
  if (bytes > kSmallRecordBytes) return work(make().get());
  static std::mutex mutex;
  static const Owned shared = make();
  const std::lock_guard lock(mutex);
  return work(shared.get());
}

class RecordWriter {
 public:
  explicit RecordWriter(RecordKind kind) : bytes_(1, static_cast<char>(kind)) {}

  void Number(std::uint64_t value) {
    for (; value >= 0x80; value >>= 7) bytes_ += static_cast<char>(value | 0x80);
    bytes_ += static_cast<char>(value);
  }
  void Real(double value) { Number(std::bit_cast<std::uint64_t>(value)); }
  void Text(std::string_view text) {
    Number(text.size());
    bytes_ += text;
  }
  void Cells(std::span<const TerrainId> cells) {
    bytes_.append(reinterpret_cast<const char*>(cells.data()), cells.size());
  }

  void Area(const TerrainRef& terrain, const std::vector<Rect>& rects) {
    if (const auto* id = std::get_if<std::uint32_t>(&terrain)) {
      Number(kIdTag);
      Number(*id);
    } else {
      Number(kSymbolTag);
      Text(std::get<std::string>(terrain));
    }
    Number(rects.size());
    for (const Rect& rect : rects) {
      for (const int value : {rect.x, rect.y, rect.width, rect.height}) Number(value);
    }
  }

  void NamedArea(const Obstacle& obstacle) {
    Text(obstacle.name);
    Area(obstacle.terrain, obstacle.rects);
  }

  const std::string& bytes() const { return bytes_; }

  std::string Seal() const {
    std::string frame(ZSTD_compressBound(bytes_.size()), '\0');
    const std::size_t size =
        WithZstd(bytes_.size(), ZSTD_createCCtx, ZSTD_freeCCtx, [&](auto* zstd) {
          ZSTD_CCtx_setParameter(zstd, ZSTD_c_checksumFlag, 1);
          return ZSTD_compress2(zstd, frame.data(), frame.size(), bytes_.data(), bytes_.size());
        });
    if (ZSTD_isError(size) != 0) throw std::bad_alloc();  // With that bound, nothing else fails.
    return frame.substr(0, size);
  }

 private:
  std::string bytes_;
};

// After the first fault every read gives zero or nothing, and Finish reports it.
class RecordReader {
 public:
  RecordReader(RecordKind kind, std::string_view what, std::string_view frame) : what_(what) {
    const std::uint64_t size = ZSTD_getFrameContentSize(frame.data(), frame.size());
    if (frame.empty()) {
      Fail("is missing");
    } else if (size == 0 || size > kLargestRecord) {
      Fail("has a broken header");
    } else {
      bytes_.resize(size);
      rest_ = bytes_;
      const auto decompress = [&](ZSTD_DCtx* zstd) {
        return ZSTD_decompressDCtx(zstd, bytes_.data(), size, frame.data(), frame.size());
      };
      if (WithZstd(size, ZSTD_createDCtx, ZSTD_freeDCtx, decompress) != size) {
        Fail("fails its checksum");
      }
    }
    if (!Take(1).starts_with(static_cast<char>(kind))) Fail("is of another kind");
  }

  void Fail(std::string_view fault) {
    if (status_.ok()) status_ = absl::DataLossError(fmt::format("its {} record {}", what_, fault));
    rest_ = {};
  }

  std::uint64_t Number() {
    std::uint64_t value = 0;
    for (int shift = 0; shift < 64 && !rest_.empty(); shift += 7) {
      const auto byte = static_cast<std::uint8_t>(Take(1)[0]);
      value |= std::uint64_t{byte & 0x7fU} << shift;
      if (byte < 0x80) return value;
    }
    Fail("ends early");
    return 0;
  }
  int Int() { return static_cast<int>(AtMost(INT_MAX)); }
  // Of items that take a byte or more each.
  std::size_t Count() { return AtMost(rest_.size()); }
  double Real() { return std::bit_cast<double>(Number()); }
  std::string Text() { return std::string(Take(Count())); }
  std::span<const TerrainId> Cells(std::size_t count) {
    const std::string_view bytes = Take(count);
    return {reinterpret_cast<const TerrainId*>(bytes.data()), bytes.size()};
  }

  Paint Area() {
    Paint area;
    const std::uint64_t tag = Number();
    if (tag == kIdTag) {
      area.terrain = static_cast<std::uint32_t>(Int());
    } else if (tag == kSymbolTag) {
      area.terrain = Text();
    } else {
      Fail("names a terrain in an unknown way");
    }
    for (std::size_t left = Count(); left > 0 && ok(); --left) {
      area.rects.push_back({Int(), Int(), Int(), Int()});
    }
    return area;
  }

  Obstacle NamedArea() {
    std::string name = Text();
    Paint area = Area();
    return {std::move(name), std::move(area.rects), std::move(area.terrain)};
  }

  bool ok() const { return status_.ok(); }

  template <typename T>
  absl::StatusOr<T> Finish(T value) {
    if (!rest_.empty()) Fail("is too long");
    if (!ok()) return status_;
    return value;
  }

 private:
  std::string_view Take(std::size_t count) {
    if (count > rest_.size()) Fail("ends early");
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(taken.size());
    return taken;
  }

  std::uint64_t AtMost(std::uint64_t limit) {
    const std::uint64_t value = Number();
    if (value <= limit) return value;
    Fail("holds a number out of range");
    return 0;
  }

  std::string_view what_;
  std::string bytes_;
  std::string_view rest_;
  absl::Status status_;
};

RecordWriter WriteChanges(std::span<const Change> changes) {
  RecordWriter out(RecordKind::kEdit);
  out.Number(changes.size());
  for (const Change& change : changes) {
    if (const auto* paint = std::get_if<Paint>(&change)) {
      out.Number(kPaintTag);
      out.Area(paint->terrain, paint->rects);
    } else if (const auto* obstacle = std::get_if<Obstacle>(&change)) {
      out.Number(kPlaceTag);
      out.NamedArea(*obstacle);
    } else {
      out.Number(kRemoveTag);
      out.Text(std::get<RemoveObstacle>(change).name);
    }
  }
  return out;
}

absl::Status AsDamagedImage(const absl::Status& status) {
  return absl::DataLossError(
      fmt::format("its image is invalid: {}", std::string{status.message()}));
}

}  // namespace

StoredImage EncodeImage(const MapContent& content) {
  const CellTiles& tiles = content.cells();
  RecordWriter layout(RecordKind::kLayout);
  layout.Number(static_cast<std::uint64_t>(content.topology()));
  layout.Number(tiles.width());
  layout.Number(tiles.height());
  layout.Real(content.placement().cell_size);
  layout.Real(content.placement().origin_x);
  layout.Real(content.placement().origin_y);
  layout.Number(content.placement().y_up ? 1 : 0);
  layout.Number(content.legend().size());
  for (const Terrain& terrain : content.legend().terrains()) {
    layout.Text(terrain.symbol);
    layout.Real(terrain.cost);
    layout.Number(terrain.blocked ? 1 : 0);
    layout.Text(terrain.name);
  }
  RecordWriter cells(RecordKind::kCells);
  for (int y = 0; y < tiles.height(); ++y) cells.Cells(tiles.Read({0, y, tiles.width(), 1}));
  return {layout.Seal(), cells.Seal()};
}

absl::StatusOr<MapLayout> DecodeLayout(std::string_view record) {
  RecordReader in(RecordKind::kLayout, "layout", record);
  if (in.Number() != static_cast<std::uint64_t>(Topology::kSquareGrid)) {
    in.Fail("has a topology that this server does not know");
  }
  MapLayout layout{in.Int(), in.Int(), {in.Real(), in.Real(), in.Real(), in.Number() != 0}};
  for (std::size_t left = in.Count(); left > 0 && in.ok(); --left) {
    layout.legend.push_back({in.Text(), in.Real(), in.Number() != 0, in.Text()});
  }
  return in.Finish(std::move(layout));
}

absl::StatusOr<ContentPtr> DecodeImage(const StoredImage& image) {
  absl::StatusOr<MapLayout> layout = DecodeLayout(image.layout);
  if (!layout.ok()) return layout.status();
  absl::StatusOr<Legend> legend = Legend::Create(std::move(layout->legend));
  if (!legend.ok()) return AsDamagedImage(legend.status());
  RecordReader in(RecordKind::kCells, "cells", image.cells);
  const auto cells = in.Finish(in.Cells(static_cast<std::size_t>(layout->width) * layout->height));
  if (!cells.ok()) return cells.status();
  absl::StatusOr<ContentPtr> content = MapContent::Create(
      layout->width, layout->height, *std::move(legend), *cells, layout->placement);
  if (!content.ok()) return AsDamagedImage(content.status());
  return content;
}

std::string EncodeCheckpoint(const Checkpoint& checkpoint) {
  static_assert(kTileSide == 32, "the format has tiles of 32 x 32 cells");
  RecordWriter out(RecordKind::kCheckpoint);
  out.Number(checkpoint.tiles.size());
  for (const auto& [number, tile] : checkpoint.tiles) {
    out.Number(number);
    out.Cells(tile);
  }
  out.Number(checkpoint.obstacles.size());
  for (const Obstacle& obstacle : checkpoint.obstacles) out.NamedArea(obstacle);
  return out.Seal();
}

absl::StatusOr<Checkpoint> DecodeCheckpoint(std::string_view record) {
  RecordReader in(RecordKind::kCheckpoint, "checkpoint", record);
  Checkpoint checkpoint;
  for (std::size_t left = in.Count(); left > 0 && in.ok(); --left) {
    auto& [number, tile] = checkpoint.tiles.emplace_back();
    number = in.Int();
    std::ranges::copy(in.Cells(kTileCells), tile.begin());
  }
  for (std::size_t left = in.Count(); left > 0 && in.ok(); --left) {
    checkpoint.obstacles.push_back(in.NamedArea());
  }
  return in.Finish(std::move(checkpoint));
}

std::string EncodeEdit(std::span<const Change> changes) { return WriteChanges(changes).Seal(); }

absl::StatusOr<std::vector<Change>> DecodeEdit(std::string_view record) {
  RecordReader in(RecordKind::kEdit, "edit", record);
  std::vector<Change> changes;
  for (std::size_t left = in.Count(); left > 0 && in.ok(); --left) {
    switch (in.Number()) {
      case kPaintTag:
        changes.emplace_back(in.Area());
        break;
      case kPlaceTag:
        changes.emplace_back(in.NamedArea());
        break;
      case kRemoveTag:
        changes.emplace_back(RemoveObstacle{in.Text()});
        break;
      default:
        in.Fail("holds an unknown kind of change");
    }
  }
  return in.Finish(std::move(changes));
}

std::uint32_t Fingerprint(std::span<const Change> changes) {
  const RecordWriter record = WriteChanges(changes);
  return crc32_z(0, reinterpret_cast<const Bytef*>(record.bytes().data()), record.bytes().size());
}

}  // namespace wayline::server
