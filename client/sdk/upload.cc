#include "client/sdk/upload.h"

#include <algorithm>

namespace wayline::internal {

bool WriteFurnishings(Call& call, const v1::Furnishings& furnishings) {
  v1::PutMapRequest request;
  std::size_t bytes = 0;
  const auto flush = [&] {
    const bool open = !request.has_furnishings() || call.Write(request);
    request.Clear();
    bytes = 0;
    return open;
  };
  const auto write = [&](const auto& items, auto add) {
    return std::ranges::all_of(items, [&](const auto& item) {
      bytes += (*(request.mutable_furnishings()->*add)() = item).ByteSizeLong();
      return bytes < kChunkBytes || flush();
    });
  };
  return write(furnishings.obstacles(), &v1::Furnishings::add_obstacles) &&
         write(furnishings.links(), &v1::Furnishings::add_links) &&
         write(furnishings.mesh_obstacles(), &v1::Furnishings::add_mesh_obstacles) &&
         write(furnishings.mesh_links(), &v1::Furnishings::add_mesh_links) && flush();
}

}  // namespace wayline::internal
