#include "server/rpc/map_upload.h"

#include <fmt/core.h>

#include "absl/cleanup/cleanup.h"
#include "server/rpc/convert.h"
#include "server/rpc/map_convert.h"

namespace wayline::server {
namespace {

// Returns the number of cells to expect.
absl::StatusOr<std::size_t> CheckUploadHeader(const v1::PutMapRequest& first,
                                              const Catalog::Options& options) {
  if (absl::Status status = RefuseUnknownFields(first); !status.ok()) return status;
  if (!first.has_header()) {
    return absl::InvalidArgumentError("the first message of an upload must be its header");
  }
  const v1::Layout& layout = first.header().layout();
  absl::Status status = CheckMapName(first.header().name());
  if (status.ok()) status = Floors(layout.width(), layout.height()).Check(options.max_map_side);
  if (!status.ok()) return status;
  const std::size_t cells = static_cast<std::size_t>(layout.width()) * layout.height();
  if (cells <= options.max_upload_bytes) return cells;
  return absl::InvalidArgumentError(
      fmt::format("the map has {} cells, more than this server's limit of {} bytes for uploads",
                  cells, options.max_upload_bytes));
}

}  // namespace

absl::StatusOr<MapInfo> MapUploads::Receive(absl::FunctionRef<bool(v1::PutMapRequest&)> read,
                                            absl::FunctionRef<absl::Status()> check) {
  v1::PutMapRequest first;
  if (!read(first)) return absl::InvalidArgumentError("the upload ended before its header");
  const absl::StatusOr<std::size_t> expected = CheckUploadHeader(first, catalog_.options());
  if (!expected.ok()) return expected.status();
  const v1::PutMapHeader& header = first.header();
  const v1::Layout& layout = header.layout();
  absl::StatusOr<Legend> legend = LegendOf(layout);
  if (!legend.ok()) return legend.status();

  std::size_t charged = 0;
  const absl::Cleanup refund = [&] { bytes_in_progress_ -= charged; };
  std::vector<TerrainId> cells;
  for (v1::PutMapRequest next; read(next);) {
    if (absl::Status status = RefuseUnknownFields(next); !status.ok()) return status;
    if (absl::Status status = check(); !status.ok()) return status;
    if (next.cells().empty()) {
      return absl::InvalidArgumentError(
          "after its header, each message of an upload must hold cells");
    }
    const std::size_t size = cells.size() + next.cells().size();
    if (size > *expected) {
      return absl::InvalidArgumentError(fmt::format("a {} x {} map has {} cells, but more came",
                                                    layout.width(), layout.height(), *expected));
    }
    if (size > charged) {
      const std::size_t more = std::min(std::max(size, 2 * charged), *expected) - charged;
      charged += more;
      if ((bytes_in_progress_ += more) > catalog_.options().max_upload_bytes) {
        return absl::ResourceExhaustedError(
            "the uploads in progress fill the server's memory for them; try again shortly");
      }
      cells.reserve(charged);
    }
    cells.insert(cells.end(), next.cells().begin(), next.cells().end());
  }
  if (absl::Status status = check(); !status.ok()) return status;

  absl::StatusOr<ContentPtr> content = MapContent::Create(
      layout.width(), layout.height(), *std::move(legend), cells, FromProto(layout.placement()));
  if (!content.ok()) return content.status();
  cells = std::vector<TerrainId>();
  return catalog_.Put(header.name(), *std::move(content),
                      {FromProto(header.lifetime()), header.replace()});
}

}  // namespace wayline::server
