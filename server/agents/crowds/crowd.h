#pragma once

#include <span>

#include "absl/status/statusor.h"
#include "server/agents/crowds/crowd_query.h"
#include "server/search/context.h"
#include "server/spaces/costs/extra_costs.h"
#include "server/spaces/map_view.h"

namespace wayline::server {

class MeshView;

// One tick of a crowd on squares or hexes. Routes are kept in the context's seeker; without one
// they are found again on every tick. They come from `auto`, which uses the context's indexes of
// `view`. `avoid` holds cells of the sheet, which are walls for this tick. `extra_costs` are those
// that `view` was given, and are needed again for the views of larger discs.
//
// Fails with kInvalidArgument for too many units, for `seconds` out of range, and for a profile
// whose size is not 1, since radii say how large the units are. Fails with the budget's
// interruption if there was one; the routes found until then are kept.
absl::StatusOr<CrowdAnswer> MoveCrowd(const MapView& view, const CrowdQuery& query, Avoid avoid,
                                      std::span<const ExtraCost> extra_costs,
                                      SearchContext& context);

// The same on a mesh, which is where the discs' centres may be. Discs on different storeys do not
// meet.
absl::StatusOr<CrowdAnswer> MoveCrowd(const MeshView& view, const CrowdQuery& query,
                                      SearchContext& context);

}  // namespace wayline::server
