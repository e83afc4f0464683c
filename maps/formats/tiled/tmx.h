#pragma once

#include <string_view>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "maps/formats/json/json.h"
#include "maps/formats/source.h"

namespace wayline::maps {

// A Tiled map, tileset or template, in XML or JSON, as Tiled's JSON. XML is translated so that one
// reader serves both; its CSV layers stay text. Refuses a document that is not of this `type`.
absl::StatusOr<Json> ParseTiled(const Source& source, std::string_view type);

// A refusal that gives the line of `node`, where it came from XML.
absl::Status RefuseAt(const Source& source, const Json& node, std::string_view cause);

}  // namespace wayline::maps
