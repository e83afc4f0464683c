#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string_view>

#include "absl/status/statusor.h"
#include "maps/formats/source.h"

// Each reader refuses the options that its format lacks, and gives the map by the format's own
// rule. ReadMap then applies the options that all formats share. See also symbol_grid.h.
namespace wayline::maps {

// Any of the formats that are written in JSON.
bool LooksLikeJson(std::string_view text);
absl::StatusOr<ImportedMap> ReadJsonMap(const Source& source);

bool LooksLikeXml(std::string_view text);
absl::StatusOr<ImportedMap> ReadTmx(const Source& source);
absl::StatusOr<ImportedMap> ReadTiled(const Source& source, const nlohmann::json& root);

absl::StatusOr<ImportedMap> ReadLdtk(const Source& source, const nlohmann::json& root);

bool LooksLikeRos(std::string_view text);
absl::StatusOr<ImportedMap> ReadRos(const Source& source);

// PNG or Netpbm.
absl::StatusOr<ImportedMap> ReadImageMap(const Source& source);

bool LooksLikeCsv(std::string_view text, int skipped_lines);
absl::StatusOr<ImportedMap> ReadCsv(const Source& source);

}  // namespace wayline::maps
