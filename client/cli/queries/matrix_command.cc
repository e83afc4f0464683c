// wayline matrix.
#include <fmt/core.h>

#include <span>
#include <string>
#include <vector>

#include "client/cli/commands.h"
#include "client/cli/queries/result_text.h"
#include "client/common/query_flags.h"
#include "client/common/table.h"
#include "maps/formats/status_macros.h"

namespace wayline::cli {
namespace {

struct MatrixFlags {
  TargetFlags target;
  std::vector<std::string> starts;
  std::vector<std::string> goals;
  bool assign = false;
};

struct Matrix {
  std::span<const double> Row(std::size_t start) const {
    return std::span(answer.costs().data(), answer.costs_size())
        .subspan(start * goals.size(), goals.size());
  }

  std::vector<Cell> starts;
  std::vector<Cell> goals;
  v1::MatrixAnswer answer;
};

Json MatrixJson(const Matrix& matrix, const v1::Result& result) {
  Json costs = Json::Array();
  for (std::size_t i = 0; i < matrix.starts.size(); ++i) costs.Push(Json::ArrayOf(matrix.Row(i)));
  const auto goal_json = [](int goal) { return goal < 0 ? Json() : Json(goal); };
  const auto& assignment = matrix.answer.assignment();
  return Json::Object()
      .Set("costs", std::move(costs))
      .Set("assignment", assignment.empty() ? Json() : Json::ArrayOf(assignment, goal_json))
      .Set("map_uid", result.map_uid())
      .Set("map_version", result.map_version())
      .Set("compute_us", static_cast<double>(result.compute_ns()) / 1000);
}

void PrintCosts(const Matrix& matrix, const Positions& positions) {
  std::vector<Table::Column> columns = {{"from", "From"}};
  for (const Cell goal : matrix.goals) columns.push_back({"to", "to " + positions.ToText(goal), 3});
  Table table(std::move(columns));
  for (std::size_t i = 0; i < matrix.starts.size(); ++i) {
    std::vector<Table::Value> row = {positions.ToText(matrix.starts[i])};
    row.insert(row.end(), matrix.Row(i).begin(), matrix.Row(i).end());
    table.AddRow(std::move(row));
  }
  Print(table.Text());
}

void PrintAssignment(const Matrix& matrix, const Positions& positions) {
  double total = 0;
  std::uint64_t assigned = 0;
  for (int i = 0; i < matrix.answer.assignment_size(); ++i) {
    const std::string start = positions.ToText(matrix.starts[i]);
    const int goal = matrix.answer.assignment(i);
    if (goal < 0) {
      PrintLine(start + " gets no goal");
      continue;
    }
    PrintLine(fmt::format("{} goes to {} for {:.3f}", start, positions.ToText(matrix.goals[goal]),
                          matrix.Row(i)[goal]));
    total += matrix.Row(i)[goal];
    ++assigned;
  }
  PrintLine(fmt::format("{} assigned, for {:.3f} in all", Count(assigned, "unit"), total));
}

absl::Status RunMatrix(const Client& client, const MatrixFlags& flags, bool json) {
  MAPS_ASSIGN_OR_RETURN(const Target target, flags.target.Open(client));
  Matrix matrix;
  MAPS_ASSIGN_OR_RETURN(matrix.starts, target.positions.ParseAll(flags.starts));
  MAPS_ASSIGN_OR_RETURN(matrix.goals, target.positions.ParseAll(flags.goals));
  v1::Batch batch;
  v1::Group& group = *batch.add_groups() = target.group;
  v1::Query& query = AddMatrix(group, matrix.starts, matrix.goals);
  query.mutable_matrix()->set_assign(flags.assign);
  AddAvoidedCells(query, target.avoid);

  const Results results = target.client.Submit(std::move(batch)).Take();
  const v1::Result& result = *results.begin();
  Tally tally;
  tally.Add(result);
  MAPS_RETURN_IF_ERROR(tally.status());
  matrix.answer = result.matrix();
  if (json) {
    PrintJson(MatrixJson(matrix, result));
    return absl::OkStatus();
  }
  PrintCosts(matrix, target.positions);
  if (flags.assign) PrintAssignment(matrix, target.positions);
  PrintLine(fmt::format("{} on map version {}", FormatNanoseconds(result.compute_ns()),
                        result.map_version()));
  return absl::OkStatus();
}

}  // namespace

void AddMatrixCommand(Command& root, const Context& context) {
  Command& command = root.AddCommand("matrix", "Give the cost from each start to each goal");
  auto& flags = command.Make<MatrixFlags>();
  flags.target.AddMapArgument(command);
  command.Add("--from X,Y", &flags.starts, "A start; repeat it for each").Required();
  command.Add("--to X,Y", &flags.goals, "A goal; repeat it for each").Required();
  command.Add("--assign", &flags.assign,
              "Also give each start a goal of its own, at the least total cost");
  flags.target.AddTo(command);
  command.Example("wayline matrix maze --from 1,1 --from 39,1 --to 1,19 --to 39,19 --assign");
  OnRunConnected(command, context,
                 [&](const Client& client) { return RunMatrix(client, flags, context.json); });
}

}  // namespace wayline::cli
