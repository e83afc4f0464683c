#pragma once

#include "absl/status/status.h"
#include "maps/formats/ldtk/levels.h"
#include "maps/formats/remarks.h"

namespace wayline::maps {

// Makes a link of each reference from one entity to another, if --levels or --link-field asks for
// that, and counts what is left out.
absl::Status AddEntityLinks(const Source& source, const LdtkPlan& plan, GridMap& map,
                            Remarks& remarks);

}  // namespace wayline::maps
