#pragma once

#include <limits>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "viewer/model/point.h"
#include "wayline/requests.h"

namespace wayline::viewer {

// An algorithm to run, with the parameters that differ from its defaults.
struct Contender {
  std::string algorithm = "auto";
  std::map<std::string, std::string> params;

  friend bool operator==(const Contender&, const Contender&) = default;
};

// Cells that cost more to enter, for the viewer's own queries only.
struct DangerZone {
  Rect area;
  double cost = 0;

  friend bool operator==(const DangerZone&, const DangerZone&) = default;
};

// The user's question.
struct QueryForm {
  static constexpr double kBlocked = std::numeric_limits<double>::infinity();

  bool complete() const { return (start && !goals.empty()) || (mesh_start && !mesh_goals.empty()); }
  // Forgets what was placed on another kind of map than this.
  void FitTo(const v1::Layout& layout);
  double goal_range() const { return intercept ? 0 : range; }

  // With the profile and the danger zones. Groups are read-only, so they leave nothing on the
  // server.
  v1::Group ToEmptyGroup(const v1::MapInfo& map) const;
  // The form must be complete. To intercept, it needs the target's `route`.
  v1::Group ToGroup(const v1::MapInfo& map, const Contender& contender,
                    const v1::PathAnswer& route = {}) const;
  // The legs of the target's route, which JoinLegs makes into one. It does not mind danger.
  v1::Group ToRouteGroup(const v1::MapInfo& map) const;
  v1::GetFlowFieldRequest ToFlowFieldRequest(const v1::MapInfo& map) const;

  std::optional<Cell> start;
  std::vector<Cell> goals;
  // On a mesh, in place of those.
  std::optional<Point> mesh_start;
  std::vector<Point> mesh_goals;
  // A target walks from the first goal through the others, at this many times the unit's speed.
  bool intercept = false;
  double target_speed = 0.8;
  std::vector<DangerZone> danger;

  std::vector<Contender> contenders = {Contender{}};  // Never empty.
  int selected = 0;                                   // The one that is traced.

  v1::Diagonal diagonal = v1::DIAGONAL_STRICT;
  int unit_size = 1;
  std::map<std::string, double> costs;  // Overrides by symbol: a cost or kBlocked.
  std::set<std::string> without_link_kinds;
  std::set<std::string> see_through;  // By symbol.
  double wall_cost = 0;
  float wall_distance = 1.5;
  bool pay_dearest = false;

  float range = 0;
  bool require_sight = false;
  double turn_cost = 0;
  double max_cost = 0;
  bool partial = false;
  bool smooth = false;
  int max_expansions = 0;
  int seed = 0;
  std::string seeker;
  std::string colony;  // For "aco".

  bool show_search = true;
  bool show_flow_field = false;

  friend bool operator==(const QueryForm&, const QueryForm&) = default;
};

// Found paths, each of which begins where the one before ends, as one.
v1::PathAnswer JoinLegs(std::span<const v1::Result> legs);

}  // namespace wayline::viewer
