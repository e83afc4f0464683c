#include "maps/formats/link_fields.h"

#include <fmt/format.h>

#include <algorithm>

#include "maps/formats/text.h"

namespace wayline::maps {

bool IsLinkField(const ReadOptions& options, const std::string& name) {
  const std::vector<std::string>& wanted = options.link_fields;
  return !options.no_links && (wanted.empty() || std::ranges::find(wanted, name) != wanted.end());
}

absl::Status CheckLinks(const Source& source, const GridMap& map,
                        const std::set<std::string>& names) {
  if (const absl::Status valid = ValidateLinks(map); !valid.ok()) {
    return source.Refuse(MessageOf(valid) + "; if it is no link, give --link-field or --no-links");
  }
  for (const std::string& wanted : source.options().link_fields) {
    if (names.contains(wanted)) continue;
    return source.Refuse(fmt::format("--link-field: no reference is named {} (names: {})",
                                     Quoted(wanted), QuotedList({names.begin(), names.end()})));
  }
  return absl::OkStatus();
}

absl::Status CheckLinkCount(const Source& source, size_t links) {
  if (links <= kMaxLinks) return absl::OkStatus();
  return source.Refuse(fmt::format("past the limit of {} links", kMaxLinks));
}

}  // namespace wayline::maps
