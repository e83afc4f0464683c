#include "client/cli/queries/query_runner.h"

#include <fmt/core.h>

#include <deque>
#include <utility>

#include "client/cli/queries/result_text.h"
#include "client/common/input_lines.h"
#include "maps/formats/status_macros.h"

namespace wayline::cli {

// One run: gathers queries into batches, keeps two in flight, and prints in the order of the input.
class QueryRunner::Session {
 public:
  Session(QueryRunner& runner, const Client& client, bool json, const Observer& observer)
      : runner_(runner), client_(client), json_(json), observer_(observer) {}

  // Until this succeeds, its failure is the result of each query.
  const absl::Status& OpenTarget() {
    if (runner_.target_) return opened_;
    absl::StatusOr<Target> target = runner_.flags_.Open(client_, /*lasting=*/runner_.file_ == "-");
    if (target.ok() && !runner_.shared_goals_.empty()) {
      const auto goals = target->positions.ParseAll(runner_.shared_goals_);
      if (!goals.ok()) return opened_ = goals.status();
      ShareGoals(target->group, *goals);
    }
    opened_ = target.status();
    if (target.ok() && runner_.shape_.prepare) opened_ = runner_.shape_.prepare(*target);
    if (opened_.ok()) {
      group_ = target->group;
      positions_ = target->positions;
      runner_.target_ = *std::move(target);
    }
    return opened_;
  }

  absl::Status AddWords(std::span<const std::string> words) {
    MAPS_ASSIGN_OR_RETURN(QueryLine query,
                          ParseQueryWords(words, runner_.shape_.syntax, positions_));
    Add(std::move(query));
    return absl::OkStatus();
  }

  // A bad line gets an error as its result. Only a scenario for another map ends the run.
  absl::Status AddLine(std::string_view line, const std::string& place) {
    absl::StatusOr<std::optional<QueryLine>> parsed =
        ParseQueryLine(line, runner_.shape_.syntax, positions_);
    if (!parsed.ok()) {
      Add(At(place, parsed.status()));
    } else if (std::optional<QueryLine>& query = *parsed) {
      const absl::Status fits =
          runner_.target_ ? CheckMadeFor(runner_.target_->map, *query) : absl::OkStatus();
      if (!fits.ok()) return At(place, fits);
      Add(*std::move(query));
    }
    return absl::OkStatus();
  }

  void Drain() {
    if (!inputs_.empty()) Send();
    while (!in_flight_.empty()) PrintOldest();
  }

  const Tally& tally() const { return tally_; }

 private:
  using Inputs = std::vector<absl::StatusOr<QueryLine>>;

  void Add(absl::StatusOr<QueryLine> input) {
    // Keeps a batch well inside the limit on a message's size.
    constexpr std::size_t kMaxCellsPerBatch = 100'000;
    if (input.ok() && runner_.target_) {
      v1::Query& query = runner_.shape_.add(group_, input->cells, queries_++);
      AddAvoidedCells(query, runner_.target_->avoid);
      for (const v1::LinkUse& link : input->links) *query.mutable_validate()->add_links() = link;
      cells_in_group_ += input->cells.size() + runner_.target_->avoid.size();
    } else if (input.ok()) {
      input = opened_;
    }
    inputs_.push_back(std::move(input));
    if (std::ssize(inputs_) < runner_.batch_size_ && cells_in_group_ < kMaxCellsPerBatch) return;
    Send();
    if (in_flight_.size() > 1) PrintOldest();
  }

  void Send() {
    PendingBatch pending;
    if (const std::optional<Target>& target = runner_.target_) {
      v1::Batch batch;
      *batch.add_groups() = std::exchange(group_, target->group);
      pending = target->client.Submit(std::move(batch));
    }
    in_flight_.emplace_back(std::exchange(inputs_, {}), std::move(pending));
    cells_in_group_ = 0;
  }

  void PrintOldest() {
    auto& [inputs, pending] = in_flight_.front();
    const Results results = pending.Take();
    auto result = results.begin();
    for (const auto& input : inputs) {
      if (!input.ok()) {
        PrintResult(FailedResult(input.status()));
        continue;
      }
      PrintResult(*result);
      if (observer_) observer_(input->cells, *result);
      ++result;
    }
    in_flight_.pop_front();
  }

  void PrintResult(const v1::Result& result) {
    tally_.Add(result);
    if (json_) {
      PrintJson(ResultJson(runner_.shape_.kind, result, positions_));
    } else if (!runner_.single()) {
      PrintLine(ResultLine(result, positions_));
    } else if (!result.has_error()) {
      PrintLine(ResultReport(result, positions_));
    }
  }

  QueryRunner& runner_;
  const Client& client_;
  const bool json_;
  const Observer& observer_;
  absl::Status opened_;
  Positions positions_;

  // The batch being gathered. Only the inputs that are no errors have a query in the group.
  Inputs inputs_;
  v1::Group group_;
  std::size_t cells_in_group_ = 0;

  std::deque<std::pair<Inputs, PendingBatch>> in_flight_;
  std::uint64_t queries_ = 0;
  Tally tally_;
};

void QueryRunner::Declare(Command& command, QueryShape shape) {
  shape_ = std::move(shape);
  const v1::Query::KindCase kind = shape_.kind;
  flags_.prices_steps =
      kind != v1::Query::kSight && kind != v1::Query::kReachable && kind != v1::Query::kRandomCell;
  flags_.AddMapArgument(command);
  command.Add("CELL", &words_,
              shape_.syntax.positions + ", each as X,Y or X,Y@FLOOR, unless --queries is given");
}

void QueryRunner::AddSharedGoalsFlag(Command& command) {
  command.Add(
      "--to X,Y", &shared_goals_,
      "A goal for every query, sent once; repeat it for each. Queries then give only START");
}

void QueryRunner::AddSharedFlags(Command& command) {
  flags_.AddTo(command);
  command.Section("Many queries");
  command.Add("--queries FILE", &file_,
              fmt::format("A line of {} for each query{}; with -, each line of stdin is answered "
                          "as it arrives",
                          shape_.syntax.positions,
                          shape_.syntax.fewest == 2 ? ", or a Moving AI scenario" : ""));
  command.Add("--batch N", &batch_size_, "Queries in each batch from a file").Range(1, 100'000);
}

absl::Status QueryRunner::Run(const Client& client, bool json, const Observer& observer) {
  if (!shared_goals_.empty()) shape_.syntax = {"START", 1, 1};
  if (words_.empty() == file_.empty()) {
    return UsageError(fmt::format("give either {} or --queries FILE", shape_.syntax.positions));
  }
  Session session(*this, client, json, observer);
  const absl::Status opened = session.OpenTarget();
  if (IsUsageError(opened) || (flags_.world && !opened.ok())) return opened;
  absl::Status status;
  if (single()) {
    status = session.AddWords(words_);
  } else {
    const bool from_stdin = file_ == "-";
    bool empty = true;
    status = ForEachLine(file_, [&](std::string_view line, const std::string& place) {
      empty = false;
      if (from_stdin) session.OpenTarget().IgnoreError();  // The map may have come since.
      absl::Status added = session.AddLine(line, place);
      if (from_stdin) session.Drain();
      return added;
    });
    if (empty) status.Update(opened);
    if (empty && status.ok() && !from_stdin) PrintNote(file_ + " holds no queries");
  }
  session.Drain();
  status.Update(session.tally().status());
  return status;
}

}  // namespace wayline::cli
