#include "client/studies/chase/chase_simulation.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace wayline::studies {
namespace {

constexpr std::size_t kMaxStepsAhead = 16'384;  // Of the route that an interceptor is told.

double StepLength(Cell from, Cell to) { return std::hypot(to.x - from.x, to.y - from.y); }

// Pays for the step if the credit covers it. Dear terrain is slow terrain.
bool PayForStep(const Board& board, Cell from, Cell to, double& credit) {
  const double cost = StepLength(from, to) * board.map().TerrainAt(to).cost();
  if (cost > credit) return false;
  credit -= cost;
  return true;
}

}  // namespace

ChaseSimulation::ChaseSimulation(Client client, BoardPtr board, std::vector<Variant> variants,
                                 std::vector<Course> courses, const ChaseRules& rules,
                                 std::uint64_t seed)
    : client_(std::move(client)),
      board_(std::move(board)),
      variants_(std::move(variants)),
      colonies_(variants_.size()),
      courses_(std::move(courses)),
      rules_(rules),
      seed_(seed),
      names_(client_, board_->name(), "chase") {
  for (std::size_t variant = 0; variant < variants_.size(); ++variant) {
    for (std::size_t course = 0; course < courses_.size(); ++course) {
      chases_.push_back({.variant = variant,
                         .course = course,
                         .seeker_id = names_.Next(),
                         .route = {courses_[course].seeker_start},
                         .target = courses_[course].patrol.front()});
    }
  }
  running_ = chases_.size();
}

absl::Status ChaseSimulation::Step() {
  if (absl::Status status = Replan(); !status.ok()) return status;
  ++ticks_;
  for (Chase& chase : chases_) {
    if (chase.over) continue;
    Move(chase);
    chase.seconds = seconds();
    chase.caught = chase.seeker() == chase.target;
    chase.over = chase.caught || seconds() >= rules_.time_limit_seconds;
    if (chase.over) --running_;
  }
  return absl::OkStatus();
}

absl::Status ChaseSimulation::Replan() {
  v1::Batch batch;
  std::vector<Chase*> asking;
  for (Chase& chase : chases_) {
    // A seeker that was given nowhere to go waits for its usual turn.
    const bool at_end = chase.plan.size() > 1 && chase.plan_step + 1 == chase.plan.size();
    if (chase.over || (!at_end && seconds() + kTickSeconds / 2 < chase.next_plan_seconds)) continue;
    if (asking.empty() || asking.back()->variant != chase.variant) {
      v1::Group& group = AddGroup(batch, board_->name());
      variants_[chase.variant].ApplyTo(group);
      if (group.algorithm() == kIntercept) group.clear_algorithm();
      group.set_colony(colonies_[chase.variant]);
      group.mutable_options()->set_partial(true);
    }
    AddPlan(chase, *batch.mutable_groups()->rbegin());
    asking.push_back(&chase);
  }
  if (asking.empty()) return absl::OkStatus();

  const Results results = client_.Answer(std::move(batch));
  for (std::size_t i = 0; i < asking.size(); ++i) {
    if (absl::Status status = CheckAnswer(*board_, results[i]); !status.ok()) return status;
    Chase& chase = *asking[i];
    chase.plan = PathCells(results[i].path());
    chase.plan_step = 0;
    chase.next_plan_seconds = seconds() + rules_.replan_seconds;
    const double compute_us = results[i].compute_ns() / 1e3;
    if (ticks_ == 0) {
      chase.first_us = compute_us;
    } else {
      chase.replan_us.Add(compute_us);
      chase.replan_expanded.Add(results[i].path().expanded());
    }
  }
  return absl::OkStatus();
}

void ChaseSimulation::AddPlan(const Chase& chase, v1::Group& group) const {
  if (variants_[chase.variant].algorithm != kIntercept || rules_.target_speed == 0) {
    v1::Query& query = AddPath(group, chase.seeker(), chase.target);
    query.set_seeker(chase.seeker_id);
    query.mutable_path()->set_seed(seed_ + chase.course);
    return;
  }
  // Once round from where the target is, as turning points.
  const std::vector<Cell>& patrol = courses_[chase.course].patrol;
  const auto ahead = [&](std::size_t steps) {
    return patrol[(chase.target_steps + steps) % patrol.size()];
  };
  const std::size_t steps = std::min(patrol.size(), kMaxStepsAhead);
  std::vector<Cell> route = {ahead(0)};
  for (std::size_t i = 1; i <= steps; ++i) {
    const bool turns = ahead(i - 1).x + ahead(i + 1).x != 2 * ahead(i).x ||
                       ahead(i - 1).y + ahead(i + 1).y != 2 * ahead(i).y;
    if (turns || i == steps) route.push_back(ahead(i));
  }
  AddIntercept(group, chase.seeker(), route, rules_.seeker_speed, rules_.target_speed);
}

// They meet after any single step, so they cannot pass through each other.
void ChaseSimulation::Move(Chase& chase) const {
  if (chase.plan_step + 1 < chase.plan.size()) {
    chase.seeker_credit += rules_.seeker_speed * kTickSeconds;
  }
  while (chase.seeker() != chase.target && chase.plan_step + 1 < chase.plan.size()) {
    const Cell next = chase.plan[chase.plan_step + 1];
    if (!PayForStep(*board_, chase.seeker(), next, chase.seeker_credit)) break;
    chase.walked += StepLength(chase.seeker(), next);
    chase.route.push_back(next);
    ++chase.plan_step;
  }

  const std::vector<Cell>& patrol = courses_[chase.course].patrol;
  chase.target_credit += rules_.target_speed * kTickSeconds;
  while (chase.seeker() != chase.target && patrol.size() > 1) {
    const Cell next = patrol[(chase.target_steps + 1) % patrol.size()];
    if (!PayForStep(*board_, chase.target, next, chase.target_credit)) break;
    chase.target = next;
    ++chase.target_steps;
  }
}

}  // namespace wayline::studies
