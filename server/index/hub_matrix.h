#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <vector>

namespace wayline::server {

// The cost between a position and one hub of its label, in the index's own unit.
struct HubCost {
  std::uint32_t hub;
  std::int64_t cost;
};

// Costs from any start to many goals through hub labels. The goals' labels are turned into a list
// for each hub, so a start reads only the hubs that it shares with some goal.
class HubMatrix {
 public:
  static constexpr std::int64_t kNoHub = std::numeric_limits<std::int64_t>::max();

  // Hubs are numbered below `hubs`. label_of(goal, label) fills an empty label.
  template <typename LabelOf>
  HubMatrix(std::size_t hubs, std::size_t goals, LabelOf label_of)
      : first_of_hub_(hubs + 2), row_(goals) {
    std::vector<std::vector<HubCost>> labels(goals);
    for (std::size_t goal = 0; goal < goals; ++goal) label_of(goal, labels[goal]);
    Invert(labels);
  }

  // By goal: the least cost through a hub of both, or kNoHub. It lasts until the next call.
  std::span<const std::int64_t> Row(std::span<const HubCost> start);

 private:
  struct GoalCost {
    std::size_t goal;
    std::int64_t cost;
  };

  void Invert(const std::vector<std::vector<HubCost>>& labels);

  std::vector<std::uint32_t> first_of_hub_;
  std::vector<GoalCost> by_hub_;
  std::vector<std::int64_t> row_;
};

}  // namespace wayline::server
