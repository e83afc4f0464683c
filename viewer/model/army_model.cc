#include "viewer/model/army_model.h"

#include <fmt/core.h>

#include <algorithm>
#include <random>
#include <utility>

#include "viewer/model/raster.h"

namespace wayline::viewer {
namespace {

// Fails if any query does.
absl::StatusOr<Results> AnswerAll(const Client& client, v1::Group group) {
  constexpr std::uint32_t kTimeoutMs = 20'000;
  v1::Batch batch;
  batch.set_timeout_ms(kTimeoutMs);
  *batch.add_groups() = std::move(group);
  Results results = client.Answer(std::move(batch));
  for (const v1::Result& result : results) {
    if (result.has_error()) return StatusOf(result);
  }
  return results;
}

absl::StatusOr<ArmyPlan> PlanArmy(const Client& client, v1::Group group, const ArmyForm& form) {
  const bool assign = form.order == ArmyForm::Order::kAssign;
  ShareGoals(group, form.goals);
  AddMatrix(group, form.units).mutable_matrix()->set_assign(assign);
  const absl::StatusOr<Results> priced = AnswerAll(client, group);
  if (!priced.ok()) return priced.status();
  const v1::MatrixAnswer& matrix = priced->front().matrix();
  ArmyPlan plan{.form = form,
                .costs = {matrix.costs().begin(), matrix.costs().end()},
                .marches = std::vector<ArmyPlan::March>(form.units.size()),
                .matrix_ns = priced->front().compute_ns()};
  const auto past_the_goals = [&](int goal) { return goal >= std::ssize(form.goals); };
  if (plan.costs.size() != form.units.size() * form.goals.size() ||
      (assign && matrix.assignment_size() != std::ssize(form.units)) ||
      std::ranges::any_of(matrix.assignment(), past_the_goals)) {
    return absl::InternalError("the server's matrix does not fit the units and the goals");
  }

  group.clear_queries();
  std::vector<int> sent;
  for (int unit = 0; unit < std::ssize(form.units); ++unit) {
    if (!assign) {
      AddPathToSharedGoals(group, form.units[unit]);
    } else if (matrix.assignment(unit) >= 0) {
      AddPath(group, form.units[unit], form.goals[matrix.assignment(unit)]);
    } else {
      continue;
    }
    sent.push_back(unit);
  }
  if (sent.empty()) return plan;
  const absl::StatusOr<Results> paths = AnswerAll(client, std::move(group));
  if (!paths.ok()) return paths.status();
  for (std::size_t i = 0; i < sent.size(); ++i) {
    const v1::PathAnswer& path = (*paths)[i].path();
    plan.paths_ns += (*paths)[i].compute_ns();
    if (path.outcome() != v1::OUTCOME_FOUND) continue;
    plan.marches[sent[i]] = {
        assign ? matrix.assignment(sent[i]) : static_cast<int>(path.goal_index()), path};
    plan.total_cost += path.cost();
  }
  return plan;
}

}  // namespace

void ArmyModel::Update(const QueryForm& query, const v1::MapInfo& map) {
  if (auto plan = job_.Take()) {
    status_ = plan->status();
    plan_.reset();
    if (plan->ok()) plan_ = **std::move(plan);
  }
  if (form.units.empty() || form.goals.empty()) {
    job_ = {};
    asked_form_ = {};
    plan_.reset();
    status_ = absl::OkStatus();
    return;
  }
  if (job_.running() || !connection_.connected()) return;
  const v1::Group group = query.ToEmptyGroup(map);
  std::string rules =
      fmt::format("{} {} {}", connection_.epoch(), map.uid(), group.SerializeAsString());
  if (form == asked_form_ && rules == asked_rules_) return;
  asked_form_ = form;
  asked_rules_ = std::move(rules);
  job_.Start(connection_.background(), [client = connection_.client(), group, army = form] {
    return PlanArmy(client, group, army);
  });
}

void Scatter(const MapData& map, Rect area, int count, std::uint32_t seed,
             std::vector<Cell>& cells) {
  constexpr int kTriesEach = 100;
  if (IsEmpty(area)) return;
  std::mt19937 random(seed);
  std::uniform_int_distribution column(area.x, area.x + area.width - 1);
  std::uniform_int_distribution row(area.y, area.y + area.height - 1);
  const std::size_t wanted = std::min(cells.size() + count, ArmyForm::kMaxEach);
  for (int tries = kTriesEach * count; tries > 0 && cells.size() < wanted; --tries) {
    const Cell cell{column(random), row(random), area.floor};
    if (map.IsOpen(cell) && std::ranges::count(cells, cell) == 0) cells.push_back(cell);
  }
}

}  // namespace wayline::viewer
