#include "client/cli/queries/query_runner.h"

#include <fmt/core.h>

#include <deque>
#include <utility>

#include "client/cli/queries/result_text.h"
#include "client/common/explanation_text.h"
#include "client/common/input_lines.h"
#include "client/common/points.h"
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
    opened_ = target.ok() ? ReadSharedGoals(*target) : target.status();
    if (opened_.ok() && runner_.shape_.prepare) opened_ = runner_.shape_.prepare(*target);
    if (opened_.ok()) {
      group_ = target->group;
      positions_ = target->positions;
      runner_.target_ = *std::move(target);
    }
    return opened_;
  }

  absl::Status AddWords(std::span<const std::string> words) {
    GuessKindOfMap(words.front());
    MAPS_ASSIGN_OR_RETURN(QueryLine query,
                          ParseQueryWords(words, runner_.shape_.syntax, positions_));
    Add(std::move(query));
    return absl::OkStatus();
  }

  // A bad line gets an error as its result. Only a scenario for another map ends the run.
  absl::Status AddLine(std::string_view line, const std::string& place) {
    GuessKindOfMap(line.substr(0, line.find_first_of(" \t")));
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

  absl::Status ReadSharedGoals(Target& target) {
    if (target.positions.on_mesh()) {
      MAPS_ASSIGN_OR_RETURN(mesh_goals_, ParseMeshPoints(runner_.shared_goals_));
    } else {
      MAPS_ASSIGN_OR_RETURN(const auto goals, target.positions.ParseAll(runner_.shared_goals_));
      ShareGoals(target.group, goals);
    }
    return absl::OkStatus();
  }

  // While the map is missing, a good position must not be blamed for the error.
  void GuessKindOfMap(std::string_view position) {
    if (runner_.target_) return;
    v1::Layout layout;
    if (runner_.flags_.on_meshes && (!runner_.flags_.on_grids || LooksLikeMeshPoint(position))) {
      layout.set_topology(v1::TOPOLOGY_MESH);
    }
    positions_ = Positions(std::move(layout));
  }

  v1::Query& AddQuery(QueryLine& input) {
    const QueryShape& shape = runner_.shape_;
    if (positions_.on_mesh()) {
      input.points.insert(input.points.end(), mesh_goals_.begin(), mesh_goals_.end());
      v1::Query& query = shape.on_mesh.add(group_, input.points, queries_++);
      for (const v1::LinkUse& link : input.links)
        *query.mutable_mesh_validate()->add_links() = link;
      return query;
    }
    v1::Query& query = shape.on_grid.add(group_, input.cells, queries_++);
    AddAvoidedCells(query, runner_.target_->avoid);
    for (const v1::LinkUse& link : input.links) *query.mutable_validate()->add_links() = link;
    return query;
  }

  void Add(absl::StatusOr<QueryLine> input) {
    // Keeps a batch well inside the limit on a message's size.
    constexpr std::size_t kMaxCellsPerBatch = 50'000;
    if (input.ok() && runner_.target_) {
      const v1::Query& query = AddQuery(*input);
      if (runner_.explain_) {
        // In the same group, so that both are answered on one version of the map. A region for each
        // line of a file would be too much to send.
        AddExplainOf(group_, query).mutable_explain()->set_omit_region(!runner_.single());
      }
      cells_in_group_ += input->size() + runner_.target_->avoid.size();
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
      const v1::Result& answer = *result++;
      PrintResult(answer, runner_.explain_ ? &*result++ : nullptr);
      if (observer_) observer_(*input, answer);
    }
    in_flight_.pop_front();
  }

  void PrintResult(const v1::Result& result, const v1::Result* explanation = nullptr) {
    tally_.Add(result);
    if (!result.has_path() || result.path().outcome() == v1::OUTCOME_FOUND) explanation = nullptr;
    if (explanation != nullptr && explanation->has_error()) {
      tally_.Add(*std::exchange(explanation, nullptr));
    }
    if (json_) {
      const QueryShape& shape = runner_.shape_;
      Json row = ResultJson(positions_.on_mesh() ? shape.on_mesh.kind : shape.on_grid.kind, result,
                            positions_);
      if (runner_.explain_) {
        row.Set("explanation",
                explanation ? ExplanationJson(result.path(), explanation->explain()) : Json());
      }
      return PrintJson(row);
    }
    const std::string why = explanation ? WhyNotFound(result.path(), explanation->explain()) : "";
    if (!runner_.single()) {
      PrintLine(ResultLine(result, positions_) + (why.empty() ? "" : ". " + why));
    } else if (!result.has_error()) {
      PrintLine(ResultReport(result, positions_, why));
    }
  }

  QueryRunner& runner_;
  const Client& client_;
  const bool json_;
  const Observer& observer_;
  absl::Status opened_;
  Positions positions_;
  std::vector<Vector3> mesh_goals_;  // A group shares none on a mesh, so each query gets them.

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
  const v1::Query::KindCase kind = shape_.on_grid.kind;
  flags_.prices_steps =
      kind != v1::Query::kSight && kind != v1::Query::kReachable && kind != v1::Query::kRandomCell;
  flags_.snaps_on_grids =
      kind == v1::Query::kPath || kind == v1::Query::kFlee || kind == v1::Query::kIntercept;
  flags_.on_grids = shape_.on_grid.add != nullptr;
  flags_.on_meshes = shape_.on_mesh.add != nullptr;
  flags_.instead = shape_.instead;
  flags_.AddMapArgument(command);
  command.Add("POSITION", &words_,
              fmt::format("{}, each as {}{}{}, unless --queries is given", shape_.syntax.positions,
                          flags_.on_grids ? "X,Y or X,Y@FLOOR" : "",
                          flags_.on_grids && flags_.on_meshes ? ", or on a mesh " : "",
                          flags_.on_meshes ? "X,Y,Z" : ""));
}

void QueryRunner::AddSharedGoalsFlag(Command& command) {
  command.Add("--to GOAL", &shared_goals_,
              "A goal for every query; repeat it for each. Queries then give only START");
}

void QueryRunner::AddExplainFlag(Command& command) {
  command.Add("--explain", &explain_,
              "If no path is found, say why, and which obstacles' removal would open the way");
}

void QueryRunner::AddSharedFlags(Command& command) {
  flags_.AddTo(command);
  command.Section("Many queries");
  command.Add(
      "--queries FILE", &file_,
      fmt::format("A line of {} for each query{}; with -, each line of stdin is answered "
                  "as it arrives",
                  shape_.syntax.positions,
                  flags_.on_grids && shape_.syntax.fewest == 2 ? ", or a Moving AI scenario" : ""));
  command.Add("--batch N", &batch_size_, "Queries in each batch from a file").Range(1, 100'000);
}

absl::Status QueryRunner::Run(const Client& client, bool json, const Observer& observer) {
  if (!shared_goals_.empty()) shape_.syntax = {"START", 1, 1};
  if (words_.empty() == file_.empty()) {
    return UsageError(fmt::format("give either {} or --queries FILE", shape_.syntax.positions));
  }
  Session session(*this, client, json, observer);
  absl::Status opened = session.OpenTarget();
  if (IsUsageError(opened) || absl::IsUnimplemented(opened) || (flags_.world && !opened.ok())) {
    return opened;
  }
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
