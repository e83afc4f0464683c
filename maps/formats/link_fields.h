#pragma once

#include <set>
#include <string>

#include "absl/status/status.h"
#include "maps/formats/source.h"

// What Tiled and LDtk share: which of the references between their objects become links.
namespace wayline::maps {

// By --link-field and --no-links; without either, any is.
bool IsLinkField(const ReadOptions& options, const std::string& name);

// Refuses bad links, and a --link-field that is not among the `names` of the file's references.
absl::Status CheckLinks(const Source& source, const GridMap& map,
                        const std::set<std::string>& names);

absl::Status CheckLinkCount(const Source& source, size_t links);

}  // namespace wayline::maps
