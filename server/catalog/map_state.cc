#include "server/catalog/map_state.h"

#include <utility>

namespace wayline::server {

void MapState::Rename(std::string name, std::uint64_t uid, std::uint64_t version,
                      std::uint64_t digest) {
  MapSnapshot named{.name = std::move(name),
                    .uid = uid,
                    .version = version,
                    .fork = !forked_from.empty(),
                    .digest = digest,
                    .body = body};
  body->ShowIn(named);
  snapshot = std::make_shared<MapSnapshot>(std::move(named));
}

MapState MapState::After(const EditedBody& edited) const {
  MapState next = *this;
  next.body = edited.body;
  next.replay_work += edited.replay_work;
  next.Rename(snapshot->name, uid(), version() + 1);
  return next;
}

MapInfo MapState::Info() const {
  return {.name = snapshot->name,
          .uid = uid(),
          .version = version(),
          .layout = body->layout(),
          .blocked_cells = body->BlockedCells(),
          .links = body->link_count(),
          .lifetime = lifetime,
          .forked_from = forked_from,
          .snapshot = snapshot,
          .body = body};
}

MapHead MapState::Head(std::uint64_t checkpoint_version) const {
  return {.name = snapshot->name,
          .uid = uid(),
          .version = version(),
          .base = base_id(),
          .checkpoint_version = checkpoint_version,
          .blocked_cells = body->BlockedCells(),
          .forked_from = forked_from};
}

absl::Status MapState::CheckFeatures(const Features& features) const {
  return features.Check(snapshot->name, body->layout().topology, body->layout().floors);
}

}  // namespace wayline::server
