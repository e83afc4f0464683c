#include "client/cli/queries/query_runner.h"

#include <fmt/core.h>

#include <deque>
#include <optional>
#include <utility>

#include "client/cli/queries/result_text.h"
#include "client/common/input_lines.h"
#include "maps/formats/scenario.h"
#include "maps/formats/status_macros.h"
#include "maps/formats/text.h"

namespace wayline::cli {

// One run: gathers queries into batches, keeps two in flight, and prints in the order of the input.
class QueryRunner::Session {
 public:
  Session(const QueryRunner& runner, const Client& client, bool json, const Observer& observer,
          Positions positions, std::vector<Cell> avoid)
      : runner_(runner),
        client_(client),
        json_(json),
        observer_(observer),
        positions_(std::move(positions)),
        avoid_(std::move(avoid)),
        group_(runner.target_.group) {}

  absl::StatusOr<std::vector<Cell>> ParseWords(std::span<const std::string> words) const {
    const QueryShape& shape = runner_.shape_;
    MAPS_ASSIGN_OR_RETURN(std::vector<Cell> cells, positions_.ParseAll(words));
    if (cells.size() >= shape.fewest && cells.size() <= shape.most) return cells;
    return UsageError(fmt::format("expected {}, each as X,Y, but got {}", shape.positions,
                                  Count(cells.size(), "position")));
  }

  void AddLine(std::string_view line, const std::string& place) {
    std::vector<std::string> words;
    for (std::string_view rest = line; !rest.empty();) words.emplace_back(maps::TakeWord(rest));
    words.erase(std::find(words.begin() + 1, words.end(), "#"), words.end());  // A closing comment.
    if (words.front().find(',') == line.npos && runner_.shape_.fewest <= 2 &&
        runner_.shape_.most >= 2) {
      const auto trip = maps::ParseTripLine(line);  // A line of a Moving AI scenario?
      if (!trip.ok()) return Add(At(place, trip.status()));
      if (!trip->has_value()) return;
      const maps::Trip& ends = **trip;
      return Add(std::vector<Cell>{{ends.start.x, ends.start.y}, {ends.goal.x, ends.goal.y}});
    }
    absl::StatusOr<std::vector<Cell>> cells = ParseWords(words);
    Add(cells.ok() ? std::move(cells) : At(place, cells.status()));
  }

  void Add(absl::StatusOr<std::vector<Cell>> cells) {
    // Keeps a batch well inside the limit on a message's size.
    constexpr std::size_t kMaxCellsPerBatch = 100'000;
    if (cells.ok()) {
      v1::Query& query = runner_.shape_.add(group_, *cells, queries_++);
      AppendCells(query.mutable_avoid_xy(), avoid_);
      cells_in_group_ += cells->size() + avoid_.size();
    }
    inputs_.push_back(std::move(cells));
    if (std::ssize(inputs_) < runner_.batch_size_ && cells_in_group_ < kMaxCellsPerBatch) return;
    Send();
    if (in_flight_.size() > 1) PrintOldest();
  }

  void Drain() {
    if (!inputs_.empty()) Send();
    while (!in_flight_.empty()) PrintOldest();
  }

  const Tally& tally() const { return tally_; }

 private:
  using Inputs = std::vector<absl::StatusOr<std::vector<Cell>>>;

  void Send() {
    v1::Batch batch;
    *batch.add_groups() = std::exchange(group_, runner_.target_.group);
    in_flight_.emplace_back(std::exchange(inputs_, {}), client_.Submit(std::move(batch)));
    cells_in_group_ = 0;
  }

  void PrintOldest() {
    auto& [inputs, pending] = in_flight_.front();
    const Results results = pending.Take();
    auto result = results.begin();
    for (const auto& cells : inputs) {
      if (!cells.ok()) {
        PrintResult(FailedResult(cells.status()));
        continue;
      }
      PrintResult(*result);
      if (observer_) observer_(*cells, *result);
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

  const QueryRunner& runner_;
  const Client& client_;
  const bool json_;
  const Observer& observer_;
  const Positions positions_;
  const std::vector<Cell> avoid_;

  // The batch being gathered. Only the inputs that parsed have a query in the group.
  Inputs inputs_;
  v1::Group group_;
  std::size_t cells_in_group_ = 0;

  std::deque<std::pair<Inputs, PendingBatch>> in_flight_;
  std::uint64_t queries_ = 0;
  Tally tally_;
};

void QueryRunner::Declare(Command& command, QueryShape shape) {
  shape_ = std::move(shape);
  target_.AddMapArgument(command);
  command.Add("CELL", &words_, shape_.positions + ", unless --queries is given");
}

void QueryRunner::AddSharedFlags(Command& command) {
  target_.AddTo(command);
  command.Section("Many queries");
  command.Add("--queries FILE", &file_,
              fmt::format("A line of {} for each query{}; with -, each line of stdin is answered "
                          "as it arrives",
                          shape_.positions, shape_.fewest == 2 ? ", or a Moving AI scenario" : ""));
  command.Add("--batch N", &batch_size_, "Queries in each batch from a file").Range(1, 100'000);
}

absl::Status QueryRunner::Run(const Client& client, bool json, const Observer& observer) {
  if (words_.empty() == file_.empty()) {
    return UsageError(fmt::format("give either {} or --queries FILE", shape_.positions));
  }
  MAPS_ASSIGN_OR_RETURN(Positions positions, target_.ResolvePositions(client));
  MAPS_ASSIGN_OR_RETURN(std::vector<Cell> avoid, positions.ParseAll(target_.avoid));
  Session session(*this, client, json, observer, std::move(positions), std::move(avoid));
  if (single()) {
    MAPS_ASSIGN_OR_RETURN(std::vector<Cell> cells, session.ParseWords(words_));
    session.Add(std::move(cells));
  } else {
    bool empty = true;
    MAPS_RETURN_IF_ERROR(ForEachLine(file_, [&](std::string_view line, const std::string& place) {
      empty = false;
      session.AddLine(line, place);
      if (file_ == "-") session.Drain();
    }));
    if (empty) MAPS_RETURN_IF_ERROR(client.GetMap(target_.group.map()).status());
    if (empty && file_ != "-") PrintNote(file_ + " holds no queries");
  }
  session.Drain();
  return session.tally().status();
}

}  // namespace wayline::cli
