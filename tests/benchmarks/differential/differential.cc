#include "tests/benchmarks/differential/differential.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <vector>

#include "server/algorithms/paths/auto/auto.h"
#include "server/algorithms/pipeline/find_path.h"
#include "server/algorithms/queries/queries.h"
#include "server/index/indexes.h"
#include "tests/benchmarks/differential/random_world.h"
#include "tests/benchmarks/differential/reference.h"

namespace wayline::server {
namespace {

// Searches add up prices that are rounded, so of two nearly equal paths they may take the dearer.
bool IsClose(double found, double exact) {
  return found == exact || std::abs(found - exact) <= 1e-8 * exact + 1e-7;
}

std::string Spell(Cell cell) { return fmt::format("{},{}", cell.x, cell.y); }

// One version or fork, with its tiers as the builder might have left them.
struct WorldState {
  MapView view;
  Indexes indexes;
  std::vector<std::string_view> histories;  // By tier.
};

class Comparison {
 public:
  Comparison(std::uint64_t seed, const DifferentialSize& size, AnswerCounts& counts)
      : seed_(seed), size_(size), world_(seed, size.max_side), counts_(counts) {}

  absl::Status Run() {
    states_.reserve(size_.edits + 1);
    Derive(world_.OneIn(2) ? world_.Edit(world_.first()) : world_.first(), nullptr);
    for (int edit = 0; edit <= size_.edits; ++edit) {
      if (edit > 0) {
        // Mostly the next version; otherwise a fork, or a state that inherits from a distant one.
        const WorldState& parent = states_[world_.OneIn(4) ? world_.Below(edit) : edit - 1];
        const WorldState& basis = world_.OneIn(6) ? states_[world_.Below(edit)] : parent;
        Derive(world_.Edit(parent.view.snapshot()->content), &basis);
      }
      // Labels answer only where they were built, so such a state gets more queries.
      const Tier* best = states_.back().indexes.Best();
      const int times = best != nullptr && !best->can_follow() ? 3 : 1;
      for (int start = 0; start < size_.starts_per_state * times; ++start) {
        if (const std::string fault = AskFromOneStart(states_.back()); !fault.empty()) {
          return absl::InternalError(
              fmt::format("seed {} ({}), edit {}: {}", seed_, world_.Describe(), edit, fault));
        }
      }
    }
    return absl::OkStatus();
  }

 private:
  void Derive(const ContentPtr& content, const WorldState* basis) {
    WorldState state = {world_.ViewOf(content), Indexes()};
    Indexes& indexes = state.indexes;
    const bool quiet = basis == nullptr || world_.OneIn(30);
    state.histories.resize(indexes.tiers.size());
    for (std::size_t i = 0; i < indexes.tiers.size(); ++i) {
      BuildBudget budget(std::size_t{1} << 30, std::chrono::hours(1));
      const Tier& tier = indexes.tiers[i];
      if (basis != nullptr && tier.can_follow() && basis->indexes.tiers[i].index) {
        indexes.Follow(i, state.view, basis->indexes.tiers[i].index);
        state.histories[i] = ", updated";
      }
      if (tier.state == Tier::State::kBehind ||
          (tier.wants_upkeep() && (quiet || world_.OneIn(3)))) {
        indexes.Repair(i, state.view, budget);
        state.histories[i] = ", repaired";
      }
      const bool wanted = quiet || tier.accelerator->follows == Follows::kEdits;
      if (wanted && !tier.index && !tier.settled() && indexes.Admit(i, state.view)) {
        indexes.Build(i, state.view, budget);
        state.histories[i] = "";
      }
    }
    indexes.LendLabelsToGround(state.view);
    states_.push_back(std::move(state));
  }

  // These return what is wrong, if anything is.

  std::string AskFromOneStart(const WorldState& state) {
    const MapView view = world_.OneIn(8) ? world_.WithExtraCosts(state.view) : state.view;
    Cell start = world_.AnyCell();
    for (int tries = 0; !view.open().Test(start); ++tries, start = world_.AnyCell()) {
      if (tries == 100) return {};
    }
    const std::vector<Cell> avoid = DrawAvoidedCells(start);
    const Reference reference(view, start, avoid, reference_workspace_);
    if (avoid.empty() && world_.OneIn(8)) {
      if (std::string fault = CheckField(view, start, reference); !fault.empty()) return fault;
    }
    // The tiers from `left_out` up are left out.
    Indexes indexes = state.indexes;
    const std::size_t left_out =
        world_.OneIn(3) ? world_.Below(indexes.tiers.size()) : indexes.tiers.size();
    for (std::size_t i = left_out; i < indexes.tiers.size(); ++i) indexes.tiers[i].index = nullptr;
    // Searches of the cells are slow, and a walled-in start has little to show.
    const int queries = std::min<int>(size_.queries_per_start / (indexes.Best() != nullptr ? 1 : 8),
                                      4 + reference.reached().size() / 4);
    for (int asked = 0; asked < queries; ++asked) {
      const PathQuery query = DrawQuery(start, reference);
      const Plan& plan = world_.OneIn(avoid.empty() ? 40 : 8) ? partial_ : whole_;
      PrefetchQuery(view, indexes, query);
      SearchContext context = {workspace_, Budget(), nullptr, &indexes};
      const absl::Status status = FindPath(view, plan, query, avoid, context, result_);
      if (!status.ok()) return status.ToString();
      Count(state);
      const Reference::Expected expected = reference.Expect(query, plan.options);
      const double walked = reference.CostOf(result_.path);
      const bool is_path = result_.outcome != Outcome::kNone;
      if (result_.outcome != expected.outcome || !IsClose(result_.cost, expected.cost) ||
          !IsClose(walked, expected.cost) || (is_path && !Joins(query))) {
        return fmt::format(
            "{} to {} of {} goals, range {}, {} avoided: {} gives outcome {} at {} by a path that "
            "costs {}, not outcome {} at {}",
            Spell(start), Spell(query.goals[0]), query.goals.size(), query.range, avoid.size(),
            result_.algorithm, static_cast<int>(result_.outcome), result_.cost, walked,
            static_cast<int>(expected.outcome), expected.cost);
      }
    }
    return {};
  }

  // A field toward any position must give the start the same cost, and lead it there.
  std::string CheckField(const MapView& view, Cell start, const Reference& reference) {
    const Cell goal = world_.Pick(reference.reached());
    const std::size_t cells = static_cast<std::size_t>(view.width()) * view.height();
    SearchContext context = {workspace_, Budget()};
    const FlowField field = Answer(view, FlowFieldQuery{{goal}}, {}, context).value();
    std::vector<Cell> path = {start};
    while (path.back() != goal && path.size() <= cells) {
      const Cell at = path.back();
      const int move = field.MoveAt(at);
      const auto hop = std::ranges::find(field.links, at, &Hop::from);
      const bool by_step = move >= 1 && move <= 8;
      if (!by_step && hop == field.links.end()) break;
      path.push_back(by_step ? at + kSteps[move - 1] : hop->to);
    }
    const double cost = field.CostAt(start);
    if (path.back() == goal && IsClose(cost, reference.CostTo(goal)) &&
        IsClose(reference.CostOf(path), cost)) {
      return {};
    }
    return fmt::format("the field toward {} is wrong at {}", Spell(goal), Spell(start));
  }

  bool Joins(const PathQuery& query) const {
    return result_.path.front() == query.start &&
           (result_.outcome != Outcome::kFound || query.range > 0 ||
            result_.path.back() == query.goals[result_.goal_index]);
  }

  void Count(const WorldState& state) {
    const Tier* tier = state.indexes.Named(result_.algorithm);
    method_.assign(result_.algorithm);
    if (tier != nullptr) method_ += state.histories[tier - state.indexes.tiers.data()];
    ++counts_[method_];
  }

  // None, a scattering, or a ring that may cut the start off.
  std::vector<Cell> DrawAvoidedCells(Cell start) {
    std::vector<Cell> avoid;
    if (!world_.OneIn(6)) return avoid;
    const int ring = world_.OneIn(3) ? 4 + world_.Below(20) : 0;
    for (int side = -ring; ring > 0 && side <= ring; ++side) {
      for (const Cell offset :
           {Cell{side, ring}, Cell{side, -ring}, Cell{ring, side}, Cell{-ring, side}}) {
        if (world_.first()->floors().OnAFloor(start + offset)) avoid.push_back(start + offset);
      }
    }
    for (int left = 1 + world_.Below(40); left > 0; --left) avoid.push_back(world_.AnyCell());
    return avoid;
  }

  PathQuery DrawQuery(Cell start, const Reference& reference) {
    PathQuery query = {.start = start};
    do {
      // The later half of what is reached is far enough away to need an index.
      const std::vector<Cell>& reached = reference.reached();
      const int choices = world_.OneIn(3) ? reached.size() : (reached.size() + 1) / 2;
      query.goals.push_back(world_.OneIn(20)   ? world_.AnyCell()
                            : world_.OneIn(20) ? world_.CellNear(start, 14)
                                               : reached.rbegin()[world_.Below(choices)]);
    } while (world_.OneIn(query.goals.size() == 1 ? 20 : 2));
    if (world_.OneIn(40)) {
      query.range = world_.Pick(std::array{1.0, 1.5, 2.0, 4.0, 9.3, 25.0, 70.5});
      query.require_sight = query.range < 10 && world_.OneIn(3);
    }
    return query;
  }

  const std::uint64_t seed_;
  const DifferentialSize size_;
  RandomWorld world_;
  AnswerCounts& counts_;
  const Plan whole_ = Plan::Create("auto", {}, {}).value();
  const Plan partial_ = Plan::Create("auto", {}, {.partial = true}).value();
  std::vector<WorldState> states_;
  Workspace workspace_;
  Workspace reference_workspace_;
  SearchResult result_;
  std::string method_;
};

}  // namespace

absl::Status CompareWithDijkstra(std::uint64_t seed, const DifferentialSize& size,
                                 AnswerCounts& counts) {
  return Comparison(seed, size, counts).Run();
}

}  // namespace wayline::server
