// The cost from each start to each goal: from labels where they know it, and otherwise by a search
// for each pair or a flow field for each goal, whichever is likely to be quicker.

#include <cstddef>
#include <cstdint>
#include <utility>

#include "server/algorithms/armies/assignment.h"
#include "server/algorithms/queries/queries.h"
#include "server/index/corner_labels/corner_tier.h"
#include "server/index/indexes.h"
#include "server/search/cost_table.h"
#include "server/search/open_cells.h"

namespace wayline::server {
namespace {

// The table, the assignment's copy of it, and the labels of its ends.
constexpr std::size_t kBytesForEachEntry = 2 * sizeof(double);
constexpr std::size_t kBytesForEachEnd = 32 << 10;

class MatrixFiller {
 public:
  MatrixFiller(const MapView& view, Avoid avoid, SearchContext& context, CostTable& table)
      : view_(view), avoid_(avoid), context_(context), table_(table) {}

  absl::Status Run() {
    RuleOut();
    if (context_.indexes != nullptr && avoid_.empty() && view_.extra_costs() == nullptr) {
      for (const Tier& tier : context_.indexes->tiers) {
        if (tier.index) tier.index->FindCosts(view_, context_.budget, table_);
      }
    }
    absl::Status status = context_.budget.interruption();
    for (std::size_t goal = 0; goal < table_.goals().size() && status.ok(); ++goal) {
      status = FillColumn(goal);
    }
    return status;
  }

 private:
  bool IsOpen(Cell position) const { return view_.open().TestAnywhere(position); }

  // What regions tell at once.
  void RuleOut() {
    for (std::size_t i = 0; i < table_.starts().size(); ++i) {
      const Cell start = table_.starts()[i];
      if (!context_.budget.Work(1 + table_.goals().size() / 8)) return;
      for (std::size_t j = 0; j < table_.goals().size(); ++j) {
        const Cell goal = table_.goals()[j];
        if (IsOpen(start) && IsOpen(goal) && view_.Reaches(start, goal)) continue;
        table_.Set(i, j, CostTable::kNoWay);
      }
    }
  }

  // Roughly how many cells a flow field fills in the time of one path.
  std::int64_t CellsForEachSearch() const {
    const Tier* best = context_.indexes != nullptr ? context_.indexes->Best() : nullptr;
    if (IsPlainGround(view_)) return 1'000;
    if (best == nullptr) return std::int64_t{view_.width()} * view_.height();
    return best->accelerator->follows == Follows::kEdits ? 10'000 : 4'000;
  }

  absl::Status FillColumn(std::size_t goal) {
    std::int64_t unknown = 0;
    for (std::size_t i = 0; i < table_.starts().size(); ++i)
      unknown += table_.Knows(i, goal) ? 0 : 1;
    if (unknown * CellsForEachSearch() > std::int64_t{view_.width()} * view_.height()) {
      if (absl::Status status = ReadOffField(goal); !status.ok()) return status;
    }
    for (std::size_t i = 0; i < table_.starts().size(); ++i) {
      if (table_.Knows(i, goal)) continue;
      if (absl::Status status = SearchPair(i, goal); !status.ok()) return status;
    }
    return absl::OkStatus();
  }

  // A start that stands on avoided cells is left out, since it ignores those and the field does
  // not.
  absl::Status ReadOffField(std::size_t goal) {
    const std::size_t reserved = context_.budget.reserved();
    const absl::StatusOr<FlowField> field =
        Answer(view_, FlowFieldQuery{.goals = {table_.goals()[goal]}}, avoid_, context_);
    if (!field.ok()) return field.status();
    const OpenCells open(view_, avoid_, std::nullopt, context_.workspace);
    for (std::size_t i = 0; i < table_.starts().size(); ++i) {
      const Cell start = table_.starts()[i];
      if (!table_.Knows(i, goal) && open.rows().Test(start))
        table_.Set(i, goal, field->CostAt(start));
    }
    context_.budget.Reuse(context_.budget.reserved() - reserved);
    return absl::OkStatus();
  }

  absl::Status SearchPair(std::size_t start, std::size_t goal) {
    static const Plan kCostOnly = Plan::Create("", {}, {.encoding = Encoding::kNone}).value();
    SearchContext& context = context_;
    SeekerMemory* const seeker = std::exchange(context.seeker, nullptr);
    absl::Status status = FindPath(
        view_, kCostOnly, {table_.starts()[start], {table_.goals()[goal]}}, avoid_, context, path_);
    context.seeker = seeker;
    if (status.ok() && context.budget.spent()) {
      return absl::InvalidArgumentError(
          "the group's max_expansions ran out before the matrix was whole; ask for the matrix in a "
          "group without that limit");
    }
    table_.Set(start, goal, path_.outcome == Outcome::kFound ? path_.cost : CostTable::kNoWay);
    return context.budget.Work(16) ? status : context.budget.interruption();
  }

  const MapView& view_;
  Avoid avoid_;
  SearchContext& context_;
  CostTable& table_;
  SearchResult path_;
};

}  // namespace

absl::StatusOr<MatrixAnswer> Answer(const MapView& view, const MatrixQuery& query, Avoid avoid,
                                    SearchContext& context) {
  const std::size_t starts = query.starts.size();
  const std::size_t goals = query.goals.size();
  if (!context.budget.Reserve(starts * goals * kBytesForEachEntry + goals * kBytesForEachEnd)) {
    return context.budget.interruption();
  }
  CostTable table(query.starts, query.goals);
  if (absl::Status status = MatrixFiller(view, avoid, context, table).Run(); !status.ok()) {
    return status;
  }
  MatrixAnswer answer = {.costs = std::move(table).TakeCosts()};
  if (query.assign) answer.assignment = AssignCheapest(answer.costs, starts, goals, context.budget);
  if (!context.budget.interruption().ok()) return context.budget.interruption();
  if (query.omit_costs) answer.costs = {};
  return answer;
}

}  // namespace wayline::server
