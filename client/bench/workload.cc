#include "client/bench/workload.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <span>
#include <utility>

#include "wayline/mesh_requests.h"

namespace wayline::bench {
namespace {

class ChaseWorkload final : public Workload {
 public:
  ChaseWorkload(const Region& region, std::vector<std::string> seekers, std::uint64_t seed)
      : region_(region), random_(seed) {
    for (std::string& name : seekers) {
      chases_.push_back({std::move(name), region_.Draw(random_), region_.Draw(random_)});
    }
  }

  std::uint64_t IdOf(std::uint64_t number) override { return number % chases_.size(); }

  v1::Query& Add(v1::Group& group, std::uint64_t id) override {
    const Chase& chase = chases_[id];
    v1::Query& query = AddPath(group, chase.position, chase.target);
    query.set_seeker(chase.seeker);
    query.mutable_path()->set_seed(id);
    return query;
  }

  bool Accept(std::uint64_t id, const v1::Result& result) override {
    Chase& chase = chases_[id];
    const std::vector<Cell> cells = PathCells(region_.layout(), result.path());
    if (!cells.empty()) chase.position = cells[std::min(cells.size() - 1, kSeekerStride)];
    if (chase.position == chase.target) {
      chase.target = region_.Draw(random_);
    } else {
      Wander(chase);
    }
    return true;
  }

 private:
  static constexpr std::size_t kSeekerStride = 15;
  static constexpr int kTargetStride = 7;

  struct Chase {
    std::string seeker;
    Cell position;
    Cell target;
    std::size_t heading = 0;
  };

  // Straight on, turning at walls and now and then. These four steps are legal on hexes too.
  void Wander(Chase& chase) {
    constexpr std::array<Cell, 4> kSteps = {{{1, 0}, {0, 1}, {-1, 0}, {0, -1}}};
    for (int step = 0; step < kTargetStride; ++step) {
      const Cell next{chase.target.x + kSteps[chase.heading].x,
                      chase.target.y + kSteps[chase.heading].y, chase.target.floor};
      const bool open = region_.Contains(next);
      if (open) chase.target = next;
      if (!open || random_() % 32 == 0) chase.heading = random_() % kSteps.size();
    }
  }

  const Region& region_;
  Random random_;
  std::vector<Chase> chases_;
};

class ScenarioWorkload final : public Workload {
 public:
  explicit ScenarioWorkload(std::vector<cli::QueryLine> trips) : trips_(std::move(trips)) {}

  v1::Query& Add(v1::Group& group, std::uint64_t id) override {
    const cli::QueryLine& trip = trips_[id % trips_.size()];
    return trip.points.empty()
               ? AddPathToNearest(group, trip.cells[0], std::span(trip.cells).subspan(1))
               : AddMeshPathToNearest(group, trip.points[0], std::span(trip.points).subspan(1));
  }

  void AddProbes(v1::Group& group) override {
    const std::vector<Vector3>& points = trips_[0].points;
    points.empty() ? AddPath(group, {}, {}) : AddMeshPath(group, points[0], points[0]);
  }

  bool Accept(std::uint64_t id, const v1::Result& result) override {
    const v1::PathAnswer& answer = result.path();
    const cli::QueryLine& trip = trips_[id % trips_.size()];
    if (!trip.scenario) return true;
    const double best = trip.scenario->optimal_cost;
    if (answer.outcome() != v1::OUTCOME_FOUND) {
      // Scenarios give a trip that has no path the cost 0.
      return answer.reason() == v1::REASON_GAVE_UP || (best == 0 && trip.cells[0] != trip.cells[1]);
    }
    // Older scenarios round to two decimals, and some to six digits.
    const double slack = std::max(0.011, 1e-5 * best);
    if (answer.optimal()) return std::abs(answer.cost() - best) <= slack;
    return answer.any_angle() || answer.cost() >= best - slack;
  }

 private:
  const std::vector<cli::QueryLine> trips_;
};

}  // namespace

std::unique_ptr<Workload> Chases(const Region& region, std::vector<std::string> seekers,
                                 std::uint64_t seed) {
  return std::make_unique<ChaseWorkload>(region, std::move(seekers), seed);
}

std::unique_ptr<Workload> Scenario(std::vector<cli::QueryLine> trips) {
  return std::make_unique<ScenarioWorkload>(std::move(trips));
}

}  // namespace wayline::bench
