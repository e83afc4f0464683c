#include "server/rpc/map_upload.h"

#include <fmt/core.h>

#include <utility>

#include "server/rpc/convert.h"
#include "server/rpc/map_convert.h"
#include "server/rpc/upload_body.h"
#include "server/world/memory_budget.h"

namespace wayline::server {
namespace {

absl::Status CheckUploadHeader(const v1::PutMapRequest& first) {
  if (absl::Status status = RefuseUnknownFields(first); !status.ok()) return status;
  if (!first.has_header()) {
    return absl::InvalidArgumentError("the first message of an upload must be its header");
  }
  return CheckMapName(first.header().name());
}

// What has come of one map. It is charged, before it grows, to the memory budget and to the share
// that all uploads have.
class Upload {
 public:
  Upload(const Catalog::Options& options, std::atomic<std::size_t>& all_bytes)
      : options_(options), all_bytes_(all_bytes) {}
  Upload(const Upload&) = delete;
  Upload& operator=(const Upload&) = delete;
  ~Upload() { all_bytes_ -= bytes_; }

  // `layout` must outlive this.
  absl::Status Begin(const v1::Layout& layout) {
    auto body = UploadBody::Create(layout, options_, [this](auto bytes) { return Charge(bytes); });
    if (!body.ok()) return body.status();
    body_ = *std::move(body);
    return absl::OkStatus();
  }

  absl::Status Add(const v1::PutMapRequest& message) {
    if (absl::Status status = RefuseUnknownFields(message); !status.ok()) return status;
    return message.has_furnishings() ? AddFurnishings(message.furnishings()) : body_->Add(message);
  }

  absl::StatusOr<MapInfo> Put(const v1::PutMapHeader& header, Catalog& catalog) {
    return body_->Put(catalog, header.name(),
                      {FromProto(header.lifetime()), header.replace(), std::move(furnishings_)});
  }

 private:
  absl::Status AddFurnishings(const v1::Furnishings& more) {
    links_ += more.links_size() + more.mesh_links_size();
    obstacles_ += more.obstacles_size() + more.mesh_obstacles_size();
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

  const Catalog::Options& options_;
  std::atomic<std::size_t>& all_bytes_;
  std::size_t bytes_ = 0;
  MemoryCharge charge_{MemoryUse::kWork};

  std::unique_ptr<UploadBody> body_;
  std::vector<Change> furnishings_;
  std::size_t links_ = 0;
  std::size_t obstacles_ = 0;
};

}  // namespace

absl::StatusOr<MapInfo> MapUploads::Receive(absl::FunctionRef<bool(v1::PutMapRequest&)> read,
                                            absl::FunctionRef<absl::Status()> check) {
  v1::PutMapRequest first;
  if (!read(first)) return absl::InvalidArgumentError("the upload ended before its header");
  if (absl::Status status = CheckUploadHeader(first); !status.ok()) return status;
  Upload upload(catalog_.options(), bytes_in_progress_);
  if (absl::Status status = upload.Begin(first.header().layout()); !status.ok()) return status;
  for (v1::PutMapRequest next; read(next);) {
    if (absl::Status status = check(); !status.ok()) return status;
    if (absl::Status status = upload.Add(next); !status.ok()) return status;
  }
  if (absl::Status status = check(); !status.ok()) return status;
  return upload.Put(first.header(), catalog_);
}

}  // namespace wayline::server
