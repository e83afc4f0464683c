#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string_view>

#include "absl/status/statusor.h"
#include "maps/formats/source.h"

// Each reader refuses the options that its format lacks, and gives the map by the format's own
// rule. ReadMap then applies the options that all formats share.
namespace wayline::maps {

// Any of the formats that are written in JSON.
bool LooksLikeJson(std::string_view text);
absl::StatusOr<ImportedMap> ReadJsonMap(const Source& source);

}  // namespace wayline::maps
