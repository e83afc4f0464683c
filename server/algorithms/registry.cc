#include "server/algorithms/registry.h"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "server/agents/specs.h"
#include "server/algorithms/specs.h"

namespace wayline::server {

std::span<const AlgorithmSpec> AllAlgorithms() {
  // Never destroyed, since workers may still be searching when the process exits.
  // clang-format off
  static const auto* const kAll = new std::vector<AlgorithmSpec>{
      AutoSpec(),
      JpsSpec(),
      AStarSpec(),
      DijkstraSpec(),
      BreadthFirstSpec(),
      DepthFirstSpec(),
      IterativeDeepeningSpec(),
      BidirectionalBfsSpec(),
      BidirectionalDijkstraSpec(),
      BidirectionalAStarSpec(),
      GreedySpec(),
      WeightedAStarSpec(),
      AStarMaxFSpec(),
      AStarRandomFSpec(),
      ThetaStarSpec(),
      AntColonySpec(),
      ParticleSwarmSpec(),
      PotentialFieldSpec(),
  };
  // clang-format on
  return *kAll;
}

const AlgorithmSpec& DefaultAlgorithm() {
  return *std::ranges::find_if(AllAlgorithms(), &AlgorithmSpec::chooses_method);
}

const AlgorithmSpec& DefaultSteeringAlgorithm() {
  return *std::ranges::find_if(AllAlgorithms(),
                               [](const AlgorithmSpec& spec) { return spec.steer != nullptr; });
}

absl::StatusOr<const AlgorithmSpec*> FindAlgorithm(std::string_view name) {
  for (const AlgorithmSpec& spec : AllAlgorithms()) {
    if (spec.name == name) return &spec;
  }
  std::vector<std::string_view> names;
  for (const AlgorithmSpec& spec : AllAlgorithms()) names.push_back(spec.name);
  return absl::InvalidArgumentError(fmt::format("there is no algorithm {:?}; choose from {}",
                                                name.substr(0, 64), fmt::join(names, ", ")));
}

}  // namespace wayline::server
