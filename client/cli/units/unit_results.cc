#include "client/cli/units/unit_results.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <utility>
#include <vector>

#include "client/cli/units/crowd_frame.h"
#include "client/common/points.h"
#include "client/common/query_lines.h"
#include "client/common/text.h"
#include "wayline/results.h"
#include "wayline/units.h"

namespace wayline::cli {
namespace {

using Faults = google::protobuf::RepeatedPtrField<v1::UnitFault>;

Json FaultsJson(const Faults& faults) {
  return Json::ArrayOf(faults, [](const v1::UnitFault& fault) {
    return Json::Object().Set("unit", fault.unit()).Set("reason", NameOf(fault.reason()));
  });
}

template <typename Link>
Json UnitLinkJson(const Link& link) {
  return Json::Object().Set("unit", link.unit()).Set("name", link.name());
}

std::string FaultsText(const Faults& faults) {
  std::string text;
  for (const v1::UnitFault& fault : faults) {
    text += fmt::format("{}unit {} {}", text.empty() ? " (" : ", ", fault.unit(),
                        NameOf(fault.reason()));
  }
  return text.empty() ? text : text + ')';
}

Json VelocitiesJson(const v1::CrowdAnswer& crowd, const v1::CrowdQuery& asked,
                    const Positions& positions) {
  const CrowdFrame frame(positions);
  const std::vector<Vector3> stood = UnpackPoints(asked.xyz());
  Json list = Json::Array();
  int unit = 0;
  for (const Vector2 velocity : VelocitiesOf(crowd)) {
    const auto [x, y] = frame.VelocityToUser(velocity);
    if (positions.on_mesh()) {
      const bool known = unit < crowd.heights_size() && unit < std::ssize(stood);
      list.PushNumbers({x, known ? (crowd.heights(unit) - stood[unit].y) / asked.seconds() : 0, y});
    } else {
      list.PushNumbers({x, y});
    }
    ++unit;
  }
  return list;
}

Json ExitJson(const v1::CrowdLink& link, const Positions& positions) {
  if (link.has_mesh_exit()) return PointJson(link.mesh_exit());
  const auto [x, y] = CrowdFrame(positions).PositionToUser(ToVector(link.exit()));
  Json exit = Json::Pair(x, y);
  if (FloorCount(positions.layout()) > 1) exit.Push(link.exit_floor());
  return exit;
}

}  // namespace

void AddSquadKeys(const v1::Result& result, const Positions& positions, Json& row) {
  const v1::SquadAnswer& squad = result.squad();
  row.Set("cells", result.has_error() ? Json() : positions.ToJson(squad.xy(), squad.floors()))
      .Set("faults", FaultsJson(squad.faults()))
      .Set("links", Json::ArrayOf(squad.links(), UnitLinkJson<v1::UnitLink>))
      .Set("resumed", squad.resumed());
}

void AddPlanKeys(const v1::Result& result, const Positions& positions, Json& row) {
  const v1::PlanAnswer& plan = result.plan();
  const auto route_json = [&](const std::vector<Cell>& route) {
    return Json::ArrayOf(route, [&](Cell cell) { return positions.ToJson(cell); });
  };
  const auto link_json = [](const v1::UnitLink& link) {
    return UnitLinkJson(link).Set("tick", link.tick());
  };
  const bool found = plan.outcome() == v1::PLAN_OUTCOME_FOUND;
  row.Set("paths", Json::ArrayOf(RoutesOf(plan), route_json))
      .Set("sum_of_ticks", found ? plan.sum_of_ticks() : Json())
      .Set("lower_bound", result.has_error() ? Json() : plan.lower_bound())
      .Set("optimal", plan.optimal())
      .Set("faults", FaultsJson(plan.faults()))
      .Set("links", Json::ArrayOf(plan.links(), link_json));
}

void AddCrowdKeys(const v1::Result& result, const v1::Query* query, const Positions& positions,
                  Json& row) {
  const v1::CrowdAnswer& crowd = result.crowd();
  const v1::CrowdQuery& asked = query ? query->crowd() : v1::CrowdQuery::default_instance();
  const auto state_json = [](int state) { return NameOf(static_cast<v1::DiscState>(state)); };
  const auto link_json = [&](const v1::CrowdLink& link) {
    return UnitLinkJson(link).Set("exit", ExitJson(link, positions));
  };
  row.Set("velocities", result.has_error() ? Json() : VelocitiesJson(crowd, asked, positions))
      .Set("states", Json::ArrayOf(crowd.states(), state_json))
      .Set("faults", FaultsJson(crowd.faults()))
      .Set("links", Json::ArrayOf(crowd.links(), link_json))
      .Set("resumed", crowd.resumed());
}

std::string DescribeAnswer(const v1::SquadAnswer& squad) {
  return Count(squad.xy_size() / 2, "unit") + FaultsText(squad.faults());
}

std::string DescribeAnswer(const v1::PlanAnswer& plan) {
  if (plan.outcome() != v1::PLAN_OUTCOME_FOUND) {
    const char* why = plan.outcome() == v1::PLAN_OUTCOME_IMPOSSIBLE
                          ? "no plan: proved impossible"
                          : "no plan: out of budget, though there may be one";
    return why + FaultsText(plan.faults());
  }
  const auto& arrivals = plan.arrival_ticks();
  return fmt::format("found, {} by tick {}, sum of ticks {}, {}{}", Count(arrivals.size(), "unit"),
                     arrivals.empty() ? 0 : *std::max_element(arrivals.begin(), arrivals.end()),
                     plan.sum_of_ticks(),
                     plan.optimal() ? "optimal" : fmt::format("each alone {}", plan.lower_bound()),
                     FaultsText(plan.faults()));
}

std::string DescribeAnswer(const v1::CrowdAnswer& crowd) {
  const auto& states = crowd.states();
  std::string text = fmt::format("{}, {} arrived", Count(states.size(), "unit"),
                                 std::count(states.begin(), states.end(), v1::DISC_STATE_ARRIVED));
  for (const v1::CrowdLink& link : crowd.links()) {
    text += fmt::format(", unit {} takes '{}'", link.unit(), Printable(link.name()));
  }
  return text + FaultsText(crowd.faults());
}

std::string VelocitiesText(const v1::CrowdAnswer& crowd, const Positions& positions) {
  const CrowdFrame frame(positions);
  std::string text;
  for (const Vector2 velocity : VelocitiesOf(crowd)) {
    const auto [x, y] = frame.VelocityToUser(velocity);
    text += text.empty() ? "" : " ";
    text += positions.on_mesh() ? fmt::format("x={:.3f},z={:.3f}", x, y)
                                : fmt::format("{:.3f},{:.3f}", x, y);
  }
  return text;
}

std::string RoutesText(const v1::PlanAnswer& plan, const Positions& positions) {
  std::map<std::pair<std::size_t, std::size_t>, std::string> links;  // By unit and tick.
  for (const v1::UnitLink& link : plan.links()) links[{link.unit(), link.tick()}] = link.name();
  const std::vector<std::vector<Cell>> routes = RoutesOf(plan);
  std::string text;
  for (std::size_t unit = 0; unit < routes.size(); ++unit) {
    text += fmt::format("\nunit {}:", unit);
    for (std::size_t tick = 0; tick < routes[unit].size(); ++tick) {
      text += ' ' + positions.ToText(routes[unit][tick]);
      if (const auto link = links.find({unit, tick}); link != links.end()) {
        text += fmt::format(" {}{}", kLinkPrefix, Printable(link->second));
      }
    }
  }
  return text;
}

}  // namespace wayline::cli
