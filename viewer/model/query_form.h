#pragma once

#include <limits>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "wayline/cells.h"

namespace wayline::viewer {

// An algorithm to run, with the parameters that differ from its defaults.
struct Contender {
  std::string algorithm = "auto";
  std::map<std::string, std::string> params;

  friend bool operator==(const Contender&, const Contender&) = default;
};

// The user's question.
struct QueryForm {
  static constexpr double kBlocked = std::numeric_limits<double>::infinity();

  bool complete() const { return start && !goals.empty(); }

  // Groups are read-only, so they leave nothing on the server. The form must be complete.
  v1::Group ToGroup(const v1::MapInfo& map, const Contender& contender) const;
  v1::GetFlowFieldRequest ToFlowFieldRequest(const v1::MapInfo& map) const;

  std::optional<Cell> start;
  std::vector<Cell> goals;

  std::vector<Contender> contenders = {Contender{}};  // Never empty.
  int selected = 0;                                   // The one that is traced.

  v1::Diagonal diagonal = v1::DIAGONAL_STRICT;
  int unit_size = 1;
  std::map<std::string, double> costs;  // Overrides by symbol: a cost or kBlocked.
  std::set<std::string> without_link_kinds;

  float range = 0;
  bool partial = false;
  bool smooth = false;
  int max_expansions = 0;
  int seed = 0;

  bool show_search = true;
  bool show_flow_field = false;

  friend bool operator==(const QueryForm&, const QueryForm&) = default;
};

}  // namespace wayline::viewer
