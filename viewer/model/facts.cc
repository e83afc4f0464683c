#include "viewer/model/facts.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "viewer/model/describe.h"
#include "viewer/model/request_cells.h"

namespace wayline::viewer {
namespace {

template <typename Place>
std::string List(const std::vector<Place>& places, std::string (*format)(Place)) {
  constexpr std::size_t kMaxListed = 4;
  std::string text;
  for (std::size_t i = 0; i < std::min(places.size(), kMaxListed); ++i) {
    text += (i > 0 ? "  " : "") + format(places[i]);
  }
  if (places.size() > kMaxListed) text += fmt::format(" and {} more", places.size() - kMaxListed);
  return text;
}

std::string ListCells(const std::vector<Cell>& cells) { return List(cells, FormatCell); }

std::string ListCosts(const v1::MatrixAnswer& matrix) {
  constexpr int kMaxListed = 8;
  std::string text;
  for (int i = 0; i < std::min(matrix.costs_size(), kMaxListed); ++i) {
    text +=
        (i > 0 ? "  " : "") + (std::isfinite(matrix.costs(i)) ? FormatCost(matrix.costs(i)) : "-");
  }
  return matrix.costs_size() > kMaxListed ? text + " …" : text;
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
  } else if (query.has_mesh_path()) {
    facts.push_back({"Start", FormatPoint(ToPoint(query.mesh_path().start()))});
    facts.push_back({"Goals", List(MeshGoalsOf(request), FormatPoint)});
    if (query.mesh_path().range() > 0) {
      facts.push_back({"Range", fmt::format("{:g}", query.mesh_path().range())});
    }
  } else if (MovesUnits(query)) {
    const int units =
        query.squad().ids_size() + query.crowd().ids_size() + query.plan().units().xy_size() / 2;
    facts.push_back(
        {"Units", fmt::format("{} in a {}", FormatCount(units), KindField(query)->name())});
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
  } else if (result.plan().outcome() == v1::PLAN_OUTCOME_FOUND) {
    const v1::PlanAnswer& plan = result.plan();
    facts.push_back(
        {"Sum of ticks",
         fmt::format("{}{}; {} if each were alone", FormatCount(plan.sum_of_ticks()),
                     plan.optimal() ? ", optimal" : "", FormatCount(plan.lower_bound()))});
  } else if (result.has_explain()) {
    facts.push_back({"Explanation", result.explain().summary()});
  } else if (!result.has_error() && !result.has_squad() && !result.has_plan() &&
             !result.has_crowd()) {
    facts.push_back(KindFact(result));
  }
  facts.push_back({"Queued", FormatDuration(result.queue_ns())});
  facts.push_back({"Computed", FormatDuration(result.compute_ns())});
  if (result.map_version() != 0) {
    facts.push_back({"Map version", std::to_string(result.map_version())});
  }
  return facts;
}

}  // namespace wayline::viewer
