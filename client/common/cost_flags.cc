#include "client/common/cost_flags.h"

#include <fmt/core.h>

#include <string>
#include <string_view>

#include "client/common/positions.h"
#include "client/common/query_flags.h"
#include "wayline/requests.h"

namespace wayline::cli {
namespace {

absl::Status AddExtraCostFlag(std::string_view text, v1::Group& group) {
  const std::size_t equals = text.rfind('=');
  double cost = 0;
  if (equals == text.npos || !ParseValue(text.substr(equals + 1), cost).ok()) {
    return UsageError(fmt::format("'{}' is not CELLS=COST, such as 4,2,3x3=20", text));
  }
  const absl::StatusOr<Rect> rect = ParseRect(text.substr(0, equals));
  if (rect.ok()) AddExtraCost(group, *rect, cost);
  return rect.status();
}

bool ContinuesACharacter(char byte) { return (byte & 0xc0) == 0x80; }

}  // namespace

void AddCostFlags(Command& command, v1::Group* group) {
  v1::Profile* profile = group->mutable_profile();
  command
      .AddParsed("--extra-cost CELLS=COST", "Add to the cost of the cells X,Y or X,Y,WxH",
                 [group](std::string_view text) { return AddExtraCostFlag(text, *group); })
      .Repeatable()
      .OnlyFor(MapKind::kGrid);
  AddField(command, "--wall-cost COST", profile, &v1::Profile::set_wall_cost,
           "Add to the cost of each position near a wall")
      .OnlyFor(MapKind::kGrid);
  AddField(command, "--wall-distance R", profile, &v1::Profile::set_wall_distance_cells,
           "How near, for --wall-cost")
      .Range(1, 16)
      .Default("1.5")
      .OnlyFor(MapKind::kGrid);
  AddField(command, "--pay-dearest", profile, &v1::Profile::set_pay_dearest,
           "A large unit pays for the dearest cell that it covers")
      .OnlyFor(MapKind::kGrid);
}

void AddPathCostFlags(Command& command, v1::PathOptions* options) {
  AddField(command, "--turn-cost COST", options, &v1::PathOptions::set_turn_cost,
           "What each change of direction costs")
      .Default("0")
      .OnlyFor(MapKind::kGrid);
  AddField(command, "--max-cost COST", options, &v1::PathOptions::set_max_cost,
           "A dearer path is no path; with --partial, it is cut there")
      .Range(0.001, 1e15);
}

void AddSeeThroughFlag(Command& command, v1::Profile* profile) {
  const auto add = [profile](std::string_view symbols) {
    for (const char byte : symbols) {
      if (!ContinuesACharacter(byte) || profile->see_through().empty()) profile->add_see_through();
      *profile->mutable_see_through()->rbegin()->mutable_symbol() += byte;
    }
    return symbols.empty() ? UsageError("name at least one symbol") : absl::OkStatus();
  };
  command.AddParsed("--see-through SYMBOLS", "Terrains that do not block sight", add)
      .Repeatable()
      .OnlyFor(MapKind::kGrid);
}

}  // namespace wayline::cli
