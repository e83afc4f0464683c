#include "viewer/model/describe.h"

#include <fmt/format.h>

#include <algorithm>
#include <initializer_list>

#include "wayline/results.h"

namespace wayline::viewer {
namespace {

// Three significant digits, in the first of `units` that keeps the number under 1,000.
std::string InUnits(double number, double step, std::initializer_list<const char*> units) {
  const auto* unit = units.begin();
  for (; number >= 999.5 && unit + 1 != units.end(); ++unit) number /= step;
  return number >= 999.5 ? fmt::format("{:.0f}{}", number, *unit)
                         : fmt::format("{:.3g}{}", number, *unit);
}

}  // namespace

std::string FormatCount(std::uint64_t count) {
  std::string text = std::to_string(count);
  for (auto at = std::ssize(text) - 3; at > 0; at -= 3) text.insert(text.begin() + at, ',');
  return text;
}

std::string FormatShort(double number) { return InUnits(number, 1000, {"", "k", "M", "G"}); }

std::string FormatDuration(double nanoseconds) {
  return InUnits(nanoseconds, 1000, {" ns", " µs", " ms", " s"});
}

std::string FormatBytes(std::uint64_t bytes) {
  return InUnits(bytes, 1024, {" B", " KiB", " MiB", " GiB"});
}

std::string FormatCell(Cell cell) {
  return cell.floor == 0 ? fmt::format("{},{}", cell.x, cell.y)
                         : fmt::format("{},{}@{}", cell.x, cell.y, cell.floor);
}

std::string FormatPoint(Point point) {
  return fmt::format("{:.2f},{:.2f},{:.2f}", point.x, point.height, point.y);
}

std::string FormatCost(double cost) { return fmt::format("{:.{}f}", cost, cost < 1e4 ? 2 : 0); }

std::string TerrainName(const v1::Terrain& terrain) {
  if (!terrain.name().empty()) return terrain.name();
  if (terrain.symbol() == ".") return "ground";
  return terrain.symbol() == "#" ? "wall" : fmt::format("'{}'", terrain.symbol());
}

std::string TerrainCost(const v1::Terrain& terrain) {
  return terrain.blocked() ? "blocked" : fmt::format("cost {:g}", terrain.cost());
}

std::string LinkLabel(const v1::Link& link, int floor) {
  if (link.from().floor() == link.to().floor()) return link.name();
  if (floor == link.from().floor())
    return fmt::format("{}: to floor {}", link.name(), link.to().floor());
  return fmt::format("{}: {} floor {}", link.name(), link.two_way() ? "to" : "from",
                     link.from().floor());
}

std::string DescribeLink(const v1::Link& link) {
  std::string text = fmt::format(
      "{}: {} {} {}, cost {:g}", link.name(), FormatCell(ToCell(link.from())),
      link.two_way() ? "to and from" : "to", FormatCell(ToCell(link.to())), link.cost());
  if (!link.kind().empty()) text += ", " + link.kind();
  if (link.max_size_cells() > 0) text += fmt::format(", up to size {}", link.max_size_cells());
  return text;
}

std::string DescribeLink(const v1::MeshLink& link) {
  return fmt::format("{}: {}, cost {:g}{}{}", link.name(), link.two_way() ? "two-way" : "one-way",
                     link.cost(), link.kind().empty() ? "" : ", ", link.kind());
}

std::string InWords(std::string_view name) {
  std::string words(name);
  std::replace(words.begin(), words.end(), '_', ' ');
  return words;
}

std::string DescribeMeeting(const v1::PathAnswer& path) {
  return fmt::format("at {} after {:.1f} s", FormatCell(ToCell(path.meet_cell())),
                     path.meet_seconds());
}

std::string DescribeOutcome(const v1::Result& result) {
  if (result.has_error()) return result.error().reason();
  if (result.has_sight()) return result.sight().clear() ? "clear" : "blocked";
  if (result.has_reachable()) return result.reachable().reachable() ? "reachable" : "unreachable";
  if (result.has_validate()) return result.validate().valid() ? "valid" : "invalid";
  if (result.has_matrix()) return result.matrix().assignment().empty() ? "priced" : "assigned";
  if (result.has_mesh_raycast()) return result.mesh_raycast().clear() ? "clear" : "blocked";
  if (result.has_mesh_validate()) return result.mesh_validate().valid() ? "valid" : "invalid";
  if (result.has_plan()) return InWords(wayline::NameOf(result.plan().outcome()));
  if (result.has_squad() || result.has_crowd()) {
    const int faults = result.squad().faults_size() + result.crowd().faults_size();
    return faults == 0 ? "moved" : fmt::format("{} at fault", faults);
  }
  if (result.steer().escaping()) return "escaping";
  if (result.steer().brake()) return "braking";
  if (!result.has_path()) return "answered";
  const v1::PathAnswer& path = result.path();
  return InWords(path.outcome() == v1::OUTCOME_NONE ? wayline::NameOf(path.reason())
                                                    : wayline::NameOf(path.outcome()));
}

const google::protobuf::FieldDescriptor* KindField(const google::protobuf::Message& message) {
  return message.GetReflection()->GetOneofFieldDescriptor(
      message, message.GetDescriptor()->FindOneofByName("kind"));
}

std::string DescribeMethod(const v1::QueryRecord& record) {
  const v1::Group& request = record.request();
  if (request.queries_size() > 0 && !request.queries(0).has_path() &&
      !request.queries(0).has_mesh_path()) {
    const auto* field = KindField(request.queries(0));
    return field != nullptr ? field->name() : "unknown";
  }
  if (!record.result().path().algorithm().empty()) return record.result().path().algorithm();
  return request.algorithm().empty() ? "auto" : request.algorithm();
}

std::string ExplainOutcome(const v1::Result& result) {
  if (result.has_error()) return result.error().message();
  if (result.plan().outcome() == v1::PLAN_OUTCOME_IMPOSSIBLE) {
    return "It is proved that the units cannot all reach their goals.";
  }
  if (result.plan().outcome() == v1::PLAN_OUTCOME_OUT_OF_BUDGET) {
    return "The budget ran out before a plan was found; one may exist.";
  }
  switch (result.path().reason()) {
    case v1::REASON_OUT_OF_BOUNDS:
      return "The start or the goal is off the map.";
    case v1::REASON_START_BLOCKED:
      return "The unit cannot stand at the start.";
    case v1::REASON_GOAL_BLOCKED:
      return "The unit cannot stand at the goal.";
    case v1::REASON_UNREACHABLE:
      return "No way leads from the start to the goal for this unit.";
    case v1::REASON_BUDGET:
      return "The search ran out of its budget of nodes.";
    case v1::REASON_GAVE_UP:
      return "The method gave up; a path may still exist.";
    case v1::REASON_MAX_COST:
      return "The path costs more than the most allowed.";
    default:
      return {};
  }
}

}  // namespace wayline::viewer
