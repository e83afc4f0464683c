#include "server/algorithms/paths/heuristic_param.h"

namespace wayline::server {

ParamSpec HeuristicParam() {
  return {.name = "heuristic",
          .description =
              "The estimate of the cost to go, scaled by the cheapest terrain. auto is "
              "the tightest that never overestimates.",
          .type = ParamSpec::Type::kChoice,
          .default_value = "auto",
          .choices = {"auto", "manhattan", "euclidean", "octile", "chebyshev"}};
}

std::optional<Heuristic> NamedHeuristic(const Params& params) {
  const std::string_view name = params.Choice("heuristic");
  if (name == "manhattan") return Heuristic::kManhattan;
  if (name == "euclidean") return Heuristic::kEuclidean;
  if (name == "octile") return Heuristic::kOctile;
  if (name == "chebyshev") return Heuristic::kChebyshev;
  return std::nullopt;
}

}  // namespace wayline::server
