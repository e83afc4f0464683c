#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "server/search/context.h"
#include "server/search/heuristic.h"
#include "server/search/problem.h"
#include "server/search/result.h"

namespace wayline::server {

struct ParamSpec {
  enum class Type : std::uint8_t { kNumber = 1, kInteger, kChoice };

  std::string_view name;
  std::string_view description;
  Type type = Type::kNumber;
  std::string_view default_value;
  double min = 0;  // Both ends are allowed.
  double max = 0;
  std::vector<std::string_view> choices;
};

// A checked value for each parameter of a schema, which must outlive this.
class Params {
 public:
  // An error lists what is allowed.
  static absl::StatusOr<Params> Parse(std::string_view algorithm, std::span<const ParamSpec> schema,
                                      const std::map<std::string, std::string>& given);

  // `name` must be in the schema.
  double Number(std::string_view name) const;
  std::string_view Choice(std::string_view name) const;

 private:
  std::span<const ParamSpec> schema_;
  std::vector<double> values_;  // For a choice, its position.
};

// The options that not every algorithm honours. A query that needs one that is missing is refused
// as `unsupported` before the algorithm is called.
struct Support {
  bool weighted_terrain = true;
  bool loose_diagonals = true;  // kOneSide and kAlways.
  bool several_goals = true;
  bool range = true;
  bool partial = true;
  bool trace = true;
  bool four_way = true;  // Diagonal::kNone.
  bool hexes = true;
  bool links = true;  // Any that the profile may take. Floors by themselves need no support.
  bool turn_cost = false;
};

// Given a cleared result, sets `outcome`, `reason` and `path`, and where they apply `optimal`,
// `any_angle`, `resumed`, the trace and (for `auto`) `algorithm`. A path's legs may be of any
// length, and a link is just its two ends. When the budget refuses, it stops with Reason::kBudget.
// The caller does the rest: links, cost, goal index, expansions, smoothing and encoding.
using SearchFunction = void (*)(const Problem&, const Params&, SearchContext&, SearchResult&);

// The heuristic that guides an algorithm's flight from threats, or why these parameters cannot.
using FleeFunction = absl::StatusOr<Heuristic> (*)(const Params&);
// `view` is null in open space.
using SteerFunction = absl::StatusOr<SteerAnswer> (*)(const MapView* view, const Params&,
                                                      const SteerQuery&, SearchContext&);

struct AlgorithmSpec {
  std::string_view name;
  std::string_view summary;
  std::string_view guarantee;
  bool complete = true;
  bool optimal = false;  // With its default parameters.
  bool fewest_steps = false;
  bool stateful = false;
  // It picks a method for each query, with the help of the indexes, and results name that method.
  bool chooses_method = false;
  bool has_colonies = false;  // It reads SearchContext::colony.
  Support supports;
  std::vector<ParamSpec> params;
  SearchFunction search = nullptr;
  FleeFunction flee = nullptr;  // These two are null if it cannot answer such queries.
  SteerFunction steer = nullptr;
};

}  // namespace wayline::server
