#include "server/algorithms/explain/summary.h"

#include <fmt/core.h>

#include <algorithm>

namespace wayline::server {
namespace {

// As in "the links 'a', 'b' and 'c'".
std::string NamesInWords(std::string_view noun, const std::vector<std::string>& names) {
  constexpr std::size_t kMostNamed = 8;
  std::string text = fmt::format("the {}{}", noun, names.size() == 1 ? "" : "s");
  for (std::size_t i = 0; i < std::min(names.size(), kMostNamed); ++i) {
    text += fmt::format("{} '{}'", i == 0 ? "" : i + 1 == names.size() ? " and" : ",", names[i]);
  }
  if (names.size() > kMostNamed) text += fmt::format(" and {} more", names.size() - kMostNamed);
  return text;
}

std::string_view SymptomOf(Reason reason) {
  switch (reason) {
    case Reason::kNone:
      return "There is a path.";
    case Reason::kOutOfBounds:
      return "The start or the goal is off the map.";
    case Reason::kStartBlocked:
      return "The unit cannot stand at the start.";
    case Reason::kGoalBlocked:
      return "The unit cannot stand at the goal.";
    case Reason::kUnreachable:
      return "No way leads to the goal.";
    case Reason::kBudget:
      return "The search ran out of expansions; a path may exist.";
    case Reason::kGaveUp:
      return "The algorithm gave up; a path may exist.";
    case Reason::kMaxCost:
      return "There is no path within the maximum cost.";
  }
  return "";
}

// Empty if it would take no change but to obstacles.
std::string RemedyOf(const ExplainAnswer& answer) {
  switch (answer.cause) {
    case Cause::kAvoidedCells:
      return "There would be a way if no cells were avoided";
    case Cause::kLinksRuledOut:
      return fmt::format("There would be a way if the unit could take {}",
                         NamesInWords("link", answer.links));
    case Cause::kOneWayLinks:
      return fmt::format("There would be a way if {} led both ways",
                         NamesInWords("link", answer.links));
    case Cause::kUnitSize:
      return fmt::format("The unit is too large: there would be a way if its size were {}",
                         answer.size);
    case Cause::kDiagonalRule:
      return "There would be a way if the unit could always step diagonally";
    case Cause::kBlockedTerrain:
      return "There would be a way if the unit's profile blocked no terrain";
    default:
      return "";
  }
}

}  // namespace

std::string SummaryOf(const ExplainAnswer& answer) {
  if (answer.cause == Cause::kOffTheMap) return std::string(SymptomOf(Reason::kOutOfBounds));
  const std::string_view symptom = SymptomOf(answer.reason);
  const std::string obstacles = NamesInWords("obstacle", answer.obstacles);
  if (answer.cause == Cause::kObstacles) {
    return fmt::format("{} Removing {} would open a way.", symptom, obstacles);
  }
  if (answer.cause == Cause::kWalls) {
    return fmt::format("{} The cause is the map's own walls, and no obstacle.", symptom);
  }
  const std::string remedy = RemedyOf(answer);
  if (remedy.empty()) return std::string(symptom);
  if (answer.obstacles.empty()) return fmt::format("{} {}.", symptom, remedy);
  return fmt::format("{} {}, and {} were removed.", symptom, remedy, obstacles);
}

}  // namespace wayline::server
