#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "client/studies/chase/course.h"
#include "client/studies/common/seeker_names.h"
#include "client/studies/common/variant.h"
#include "client/studies/report/summary.h"

namespace wayline::studies {

// The paper's. Speeds are in cells a second, on terrain of cost 1.
struct ChaseRules {
  double seeker_speed = 30;
  double target_speed = 15;
  double replan_seconds = 0.5;
  double time_limit_seconds = 200;
};

// In place of a variant's algorithm: the seeker knows the target's round, and intercepts it.
inline constexpr std::string_view kIntercept = "intercept";

// One algorithm's seeker, after its own copy of the target.
struct Chase {
  Cell seeker() const { return route.back(); }

  std::size_t variant = 0;  // Positions in the simulation's lists.
  std::size_t course = 0;
  std::string seeker_id;

  std::vector<Cell> route;  // Every cell that the seeker has stood on.
  std::vector<Cell> plan;   // Its latest path, of which it has reached `plan[plan_step]`.
  std::size_t plan_step = 0;
  Cell target;
  std::size_t target_steps = 0;

  bool caught = false;
  bool over = false;
  double seconds = 0;
  double walked = 0;
  double first_us = kNoValue;  // The server's compute times.
  Summary replan_us;
  Summary replan_expanded;

  // Distance earned and not yet walked, and the time of the next plan.
  double seeker_credit = 0;
  double target_credit = 0;
  double next_plan_seconds = 0;
};

// Every variant on every course at once, as a game would run them: one batch for each tick.
//
//   ChaseSimulation simulation(client, board, {{"astar"}, {"aco"}}, *courses);
//   while (!simulation.done() && simulation.Step().ok()) Draw(simulation.chases());
class ChaseSimulation {
 public:
  static constexpr double kTickSeconds = 1.0 / 60;

  ChaseSimulation(Client client, BoardPtr board, std::vector<Variant> variants,
                  std::vector<Course> courses, const ChaseRules& rules = {},
                  std::uint64_t seed = 1);

  // From now on, the variant's seekers share this colony.
  void SetColony(std::size_t variant, std::string name) { colonies_[variant] = std::move(name); }

  // One tick. Waits for the server if any seeker is due to plan.
  absl::Status Step();

  bool done() const { return running_ == 0; }
  std::size_t running() const { return running_; }
  double seconds() const { return ticks_ * kTickSeconds; }
  const Board& board() const { return *board_; }
  const std::vector<Variant>& variants() const { return variants_; }
  const std::vector<Course>& courses() const { return courses_; }
  // By variant, then by course.
  const std::vector<Chase>& chases() const { return chases_; }

 private:
  absl::Status Replan();
  void AddPlan(const Chase& chase, v1::Group& group) const;
  void Move(Chase& chase) const;

  Client client_;
  BoardPtr board_;
  std::vector<Variant> variants_;
  std::vector<std::string> colonies_;  // By variant.
  std::vector<Course> courses_;
  ChaseRules rules_;
  std::uint64_t seed_;
  SeekerNames names_;
  std::vector<Chase> chases_;
  std::size_t running_ = 0;
  std::int64_t ticks_ = 0;
};

}  // namespace wayline::studies
