#include "viewer/model/describe.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <initializer_list>
#include <map>

#include "viewer/model/request_cells.h"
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

std::string ListCells(const std::vector<Cell>& cells) {
  constexpr std::size_t kMaxListed = 4;
  std::string text;
  for (std::size_t i = 0; i < std::min(cells.size(), kMaxListed); ++i) {
    text += (i > 0 ? "  " : "") + FormatCell(cells[i]);
  }
  if (cells.size() > kMaxListed) text += fmt::format(" and {} more", cells.size() - kMaxListed);
  return text;
}

std::string ListCosts(const v1::MatrixAnswer& matrix) {
  constexpr int kMaxListed = 8;
  std::string text;
  for (int i = 0; i < std::min(matrix.costs_size(), kMaxListed); ++i) {
    text +=
        (i > 0 ? "  " : "") + (std::isfinite(matrix.costs(i)) ? FormatCost(matrix.costs(i)) : "-");
  }
  return matrix.costs_size() > kMaxListed ? text + " …" : text;
}

// The field of `message` that holds its kind, such as "sight".
const google::protobuf::FieldDescriptor* KindField(const google::protobuf::Message& message) {
  return message.GetReflection()->GetOneofFieldDescriptor(
      message, message.GetDescriptor()->FindOneofByName("kind"));
}

Fact KindFact(const google::protobuf::Message& message) {
  constexpr std::size_t kMaxLength = 300;
  const auto* field = KindField(message);
  if (field == nullptr) return {"Kind", "unknown"};
  std::string text = message.GetReflection()->GetMessage(message, field).ShortDebugString();
  if (text.size() > kMaxLength) text = text.substr(0, kMaxLength) + "…";
  return {field->name(), text};
}

void AddProfileFacts(const v1::Profile& profile, std::vector<Fact>& facts) {
  if (profile.diagonal() == v1::DIAGONAL_NONE) facts.push_back({"Diagonals", "none"});
  if (profile.diagonal() == v1::DIAGONAL_ONE_SIDE) facts.push_back({"Diagonals", "one-side"});
  if (profile.diagonal() == v1::DIAGONAL_ALWAYS) facts.push_back({"Diagonals", "always"});
  if (profile.size_cells() > 1) {
    facts.push_back({"Unit size", std::to_string(profile.size_cells())});
  }
  if (!profile.without_link_kinds().empty()) {
    facts.push_back(
        {"Without links", fmt::format("{}", fmt::join(profile.without_link_kinds(), ", "))});
  }
  if (profile.wall_cost() > 0)
    facts.push_back({"Wall cost", fmt::format("{:g}", profile.wall_cost())});
  if (profile.pay_dearest()) facts.push_back({"Pays for", "the dearest cell"});
  const auto name_of = [](const v1::TerrainRef& terrain) {
    return "Terrain " + (terrain.has_id() ? std::to_string(terrain.id()) : terrain.symbol());
  };
  for (const v1::TerrainRef& terrain : profile.see_through())
    facts.push_back({name_of(terrain), "see-through"});
  for (const v1::CostOverride& cost : profile.costs()) {
    facts.push_back({name_of(cost.terrain()),
                     cost.blocked() ? "blocked" : fmt::format("cost {:g}", cost.cost())});
  }
}

void AddOptionFacts(const v1::PathOptions& options, std::vector<Fact>& facts) {
  std::vector<std::string> words;
  if (options.partial()) words.emplace_back("partial");
  if (options.smooth()) words.emplace_back("smooth");
  if (options.snap_radius_cells() > 0) {
    words.push_back(fmt::format("snap within {}", options.snap_radius_cells()));
  }
  if (options.max_expansions() > 0) {
    words.push_back(fmt::format("at most {} nodes", FormatCount(options.max_expansions())));
  }
  if (options.max_steps() > 0) words.push_back(fmt::format("first {} steps", options.max_steps()));
  if (options.turn_cost() > 0) words.push_back(fmt::format("{:g} a turn", options.turn_cost()));
  if (options.max_cost() > 0) words.push_back(fmt::format("cost up to {:g}", options.max_cost()));
  if (options.encoding() == v1::ENCODING_NONE) words.emplace_back("cost only");
  if (!words.empty()) facts.push_back({"Options", fmt::format("{}", fmt::join(words, ", "))});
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
  if (result.steer().escaping()) return "escaping";
  if (result.steer().brake()) return "braking";
  if (!result.has_path()) return "answered";
  const v1::PathAnswer& path = result.path();
  std::string word(path.outcome() == v1::OUTCOME_NONE ? wayline::NameOf(path.reason())
                                                      : wayline::NameOf(path.outcome()));
  std::replace(word.begin(), word.end(), '_', ' ');
  return word;
}

std::string DescribeMethod(const v1::QueryRecord& record) {
  const v1::Group& request = record.request();
  if (request.queries_size() > 0 && !request.queries(0).has_path()) {
    const auto* field = KindField(request.queries(0));
    return field != nullptr ? field->name() : "unknown";
  }
  if (!record.result().path().algorithm().empty()) return record.result().path().algorithm();
  return request.algorithm().empty() ? "auto" : request.algorithm();
}

std::string ExplainOutcome(const v1::Result& result) {
  if (result.has_error()) return result.error().message();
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

std::vector<Fact> RequestFacts(const v1::Group& request) {
  std::vector<Fact> facts = {{"Map", request.map().empty() ? "none" : request.map()}};
  if (request.queries_size() == 0) return facts;
  const v1::Query& query = request.queries(0);
  if (!query.seeker().empty()) facts.push_back({"Seeker", query.seeker()});
  if (query.has_path()) {
    const v1::PathQuery& path = query.path();
    facts.push_back({"Start", FormatCell(ToCell(path.start()))});
    facts.push_back({path.goals().empty()     ? "Shared goals"
                     : path.goals_size() == 1 ? "Goal"
                                              : "Goals",
                     ListCells(GoalsOf(request))});
    if (path.range_cells() > 0) {
      facts.push_back({"Range", fmt::format("{:g}{}", path.range_cells(),
                                            path.require_sight() ? ", in sight" : "")});
    }
    if (path.seed() != 0) facts.push_back({"Seed", std::to_string(path.seed())});
    facts.push_back({"Algorithm", request.algorithm().empty() ? "auto" : request.algorithm()});
  } else if (query.has_intercept()) {
    const v1::InterceptQuery& chase = query.intercept();
    facts.push_back({"Start", FormatCell(ToCell(chase.start()))});
    facts.push_back(
        {"Target's route", ListCells(UnpackCells(chase.route_xy(), chase.route_floors()))});
    facts.push_back({"Speeds", fmt::format("{:g}, the target {:g}", chase.speed_cost_per_second(),
                                           chase.target_speed_cost_per_second())});
  } else if (query.has_matrix()) {
    facts.push_back({"Starts", ListCells(StartsOf(request))});
    facts.push_back({"Goals", ListCells(GoalsOf(request))});
  } else {
    facts.push_back(KindFact(query));
  }
  if (!request.colony().empty()) facts.push_back({"Colony", request.colony()});
  const std::map<std::string, std::string> params(request.params().begin(), request.params().end());
  for (const auto& [name, value] : params) {
    facts.push_back({name, value});
  }
  AddProfileFacts(request.profile(), facts);
  if (const int avoided = (query.avoid_xy_size() + request.avoid_xy_size()) / 2; avoided > 0) {
    facts.push_back({"Avoided cells", FormatCount(avoided)});
  }
  if (!request.extra_costs().empty())
    facts.push_back({"Extra costs", FormatCount(request.extra_costs_size())});
  AddOptionFacts(request.options(), facts);
  return facts;
}

std::vector<Fact> ResultFacts(const v1::Result& result) {
  std::vector<Fact> facts = {{result.has_error() ? "Error" : "Outcome", DescribeOutcome(result)}};
  if (result.has_path()) {
    const v1::PathAnswer& path = result.path();
    if (path.outcome() != v1::OUTCOME_NONE) {
      facts.back().value +=
          ", cost " + FormatCost(path.cost()) + (path.optimal() ? ", optimal" : "");
    }
    facts.push_back(
        {"Search", fmt::format("{}, {} nodes{}", path.algorithm(), FormatCount(path.expanded()),
                               path.resumed() ? ", resumed" : "")});
    if (!path.links().empty()) facts.push_back({"Links taken", FormatCount(path.links_size())});
    if (path.has_meet_cell()) facts.push_back({"Meeting", DescribeMeeting(path)});
  } else if (result.has_matrix()) {
    const v1::MatrixAnswer& matrix = result.matrix();
    if (!matrix.costs().empty()) facts.push_back({"Costs", ListCosts(matrix)});
    if (!matrix.assignment().empty()) {
      const auto left_out = std::count(matrix.assignment().begin(), matrix.assignment().end(), -1);
      facts.push_back({"With a goal", fmt::format("{} of {}", matrix.assignment_size() - left_out,
                                                  matrix.assignment_size())});
    }
  } else if (!result.has_error()) {
    facts.push_back(KindFact(result));
  }
  facts.push_back({"Time", fmt::format("{} queued, {} computing", FormatDuration(result.queue_ns()),
                                       FormatDuration(result.compute_ns()))});
  if (result.map_version() != 0) {
    facts.push_back({"Map version", std::to_string(result.map_version())});
  }
  return facts;
}

}  // namespace wayline::viewer
