#include "server/agents/crowds/crowd.h"

#include <fmt/core.h>

#include "server/agents/crowds/grid_ground.h"
#include "server/agents/crowds/tick.h"

namespace wayline::server {

absl::StatusOr<CrowdAnswer> MoveCrowd(const MapView& view, const CrowdQuery& query, Avoid avoid,
                                      std::span<const ExtraCost> extra_costs,
                                      SearchContext& context) {
  if (view.unit_size() != 1) {
    return absl::InvalidArgumentError(fmt::format(
        "the profile's size is {}, but a crowd takes none: each unit's radius says how large it is",
        view.unit_size()));
  }
  crowds::GridGround ground(view, avoid, extra_costs, context);
  return crowds::RunTick(ground, query, context);
}

}  // namespace wayline::server
