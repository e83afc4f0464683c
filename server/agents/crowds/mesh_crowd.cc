#include "server/agents/crowds/crowd.h"
#include "server/agents/crowds/mesh_ground.h"
#include "server/agents/crowds/tick.h"

namespace wayline::server {

absl::StatusOr<CrowdAnswer> MoveCrowd(const MeshView& view, const CrowdQuery& query,
                                      SearchContext& context) {
  crowds::MeshGround ground(view, context);
  return crowds::RunTick(ground, query, context);
}

}  // namespace wayline::server
