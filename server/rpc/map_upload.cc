#include "server/rpc/map_upload.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "server/rpc/convert.h"
#include "server/rpc/map_convert.h"
#include "server/world/memory_budget.h"

namespace wayline::server {
namespace {

absl::Status CheckUploadHeader(const v1::PutMapRequest& first, const Catalog::Options& options) {
  if (absl::Status status = RefuseUnknownFields(first); !status.ok()) return status;
  if (!first.has_header()) {
    return absl::InvalidArgumentError("the first message of an upload must be its header");
  }
  const Floors floors = FloorsOf(first.header().layout());
  absl::Status status = CheckMapName(first.header().name());
  if (status.ok()) status = floors.Check(options.max_map_side);
  if (!status.ok() || std::cmp_less_equal(floors.cells(), options.max_upload_bytes)) return status;
  return absl::InvalidArgumentError(
      fmt::format("the map has {} cells, more than this server's limit of {} bytes for uploads",
                  floors.cells(), options.max_upload_bytes));
}

// What has come of one map. It is charged, before it grows, to the memory budget and to the share
// that all uploads have.
class Upload {
 public:
  Upload(const Floors& floors, const Catalog::Options& options, std::atomic<std::size_t>& all_bytes)
      : floors_(floors), options_(options), all_bytes_(all_bytes) {}
  Upload(const Upload&) = delete;
  Upload& operator=(const Upload&) = delete;
  ~Upload() { all_bytes_ -= bytes_; }

  absl::Status Add(const v1::PutMapRequest& message) {
    if (absl::Status status = RefuseUnknownFields(message); !status.ok()) return status;
    if (message.has_furnishings()) return AddFurnishings(message.furnishings());
    if (!message.cells().empty()) return AddCells(message.cells());
    return absl::InvalidArgumentError(
        "after its header, each message of an upload must hold cells or furnishings");
  }

  std::vector<TerrainId> TakeCells() { return std::move(cells_); }
  std::vector<Change> TakeFurnishings() { return std::move(furnishings_); }

 private:
  absl::Status AddCells(std::string_view more) {
    const std::size_t expected = floors_.cells();
    const std::size_t size = cells_.size() + more.size();
    if (size > expected) {
      return absl::InvalidArgumentError(
          fmt::format("a {} has {} cells, but more came", floors_.DescribeMap(), expected));
    }
    if (size > cells_.capacity()) {
      const std::size_t capacity = std::min(std::max(size, 2 * cells_.capacity()), expected);
      if (absl::Status status = Charge(capacity - cells_.capacity()); !status.ok()) return status;
      cells_.reserve(capacity);
    }
    cells_.insert(cells_.end(), more.begin(), more.end());
    return absl::OkStatus();
  }

  absl::Status AddFurnishings(const v1::Furnishings& more) {
    links_ += more.links_size();
    obstacles_ += more.obstacles_size();
    if (links_ > kMaxLinks) return TooMany("links", kMaxLinks);
    if (obstacles_ > options_.max_obstacles) return TooMany("obstacles", options_.max_obstacles);
    // No item is larger as a Change than as a parsed message.
    if (absl::Status status = Charge(more.SpaceUsedLong()); !status.ok()) return status;
    return AppendFromProto(more, furnishings_);
  }

  static absl::Status TooMany(std::string_view what, std::size_t limit) {
    return absl::InvalidArgumentError(
        fmt::format("the map has more {} than the limit of {}", what, limit));
  }

  absl::Status Charge(std::size_t more) {
    bytes_ += more;
    if ((all_bytes_ += more) > options_.max_upload_bytes) {
      return absl::ResourceExhaustedError(
          "the uploads in progress fill the server's memory for them; try again shortly");
    }
    const absl::StatusOr<MemoryCharge> reserved =
        MemoryBudget::Reserve(MemoryUse::kWork, more, "the upload");
    if (reserved.ok()) charge_.Resize(bytes_);
    return reserved.status();
  }

  const Floors floors_;
  const Catalog::Options& options_;
  std::atomic<std::size_t>& all_bytes_;
  std::size_t bytes_ = 0;
  MemoryCharge charge_{MemoryUse::kWork};

  std::vector<TerrainId> cells_;
  std::vector<Change> furnishings_;
  std::size_t links_ = 0;
  std::size_t obstacles_ = 0;
};

}  // namespace

absl::StatusOr<MapInfo> MapUploads::Receive(absl::FunctionRef<bool(v1::PutMapRequest&)> read,
                                            absl::FunctionRef<absl::Status()> check) {
  v1::PutMapRequest first;
  if (!read(first)) return absl::InvalidArgumentError("the upload ended before its header");
  if (absl::Status status = CheckUploadHeader(first, catalog_.options()); !status.ok())
    return status;
  const v1::PutMapHeader& header = first.header();
  const v1::Layout& layout = header.layout();
  absl::StatusOr<Legend> legend = LegendOf(layout);
  if (!legend.ok()) return legend.status();

  Upload upload(FloorsOf(layout), catalog_.options(), bytes_in_progress_);
  for (v1::PutMapRequest next; read(next);) {
    if (absl::Status status = check(); !status.ok()) return status;
    if (absl::Status status = upload.Add(next); !status.ok()) return status;
  }
  if (absl::Status status = check(); !status.ok()) return status;

  absl::StatusOr<ContentPtr> content =
      MapContent::Create(TopologyOf(layout), FloorsOf(layout), *std::move(legend),
                         upload.TakeCells(), FromProto(layout.placement()));
  if (!content.ok()) return content.status();
  return catalog_.Put(header.name(), *std::move(content),
                      {FromProto(header.lifetime()), header.replace(), upload.TakeFurnishings()});
}

}  // namespace wayline::server
