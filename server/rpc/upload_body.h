#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <string_view>

#include "absl/status/statusor.h"
#include "server/catalog/catalog.h"
#include "wayline/v1/maps.pb.h"

namespace wayline::server {

// The cells or the polygons of one upload, as they come.
class UploadBody {
 public:
  // Asked before the body takes that many more bytes.
  using Charge = std::function<absl::Status(std::size_t)>;

  // Checks the layout, and allocates nothing for it. `layout` must outlive the body.
  static absl::StatusOr<std::unique_ptr<UploadBody>> Create(const v1::Layout& layout,
                                                            const Catalog::Options& options,
                                                            Charge charge);
  virtual ~UploadBody() = default;

  // Refuses a message that holds nothing of this kind of map, or more than the layout said.
  virtual absl::Status Add(const v1::PutMapRequest& message) = 0;
  // Refuses a body that is not whole. Call it once.
  virtual absl::StatusOr<MapInfo> Put(Catalog& catalog, std::string_view name,
                                      PutOptions options) = 0;
};

}  // namespace wayline::server
