// wayline matrix.
#include <fmt/core.h>

#include <span>
#include <string>
#include <vector>

#include "client/cli/commands.h"
#include "client/cli/queries/result_text.h"
#include "client/common/points.h"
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

  // As they are printed.
  std::vector<std::string> starts;
  std::vector<std::string> goals;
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

void PrintCosts(const Matrix& matrix) {
  std::vector<Table::Column> columns = {{"from", "From"}};
  for (const std::string& goal : matrix.goals) columns.push_back({"to", "to " + goal, 3});
  Table table(std::move(columns));
  for (std::size_t i = 0; i < matrix.starts.size(); ++i) {
    std::vector<Table::Value> row = {matrix.starts[i]};
    row.insert(row.end(), matrix.Row(i).begin(), matrix.Row(i).end());
    table.AddRow(std::move(row));
  }
  Print(table.Text());
}

void PrintAssignment(const Matrix& matrix) {
  double total = 0;
  std::uint64_t assigned = 0;
  for (int i = 0; i < matrix.answer.assignment_size(); ++i) {
    const std::string& start = matrix.starts[i];
    const int goal = matrix.answer.assignment(i);
    if (goal < 0) {
      PrintLine(start + " gets no goal");
      continue;
    }
    PrintLine(
        fmt::format("{} goes to {} for {:.3f}", start, matrix.goals[goal], matrix.Row(i)[goal]));
    total += matrix.Row(i)[goal];
    ++assigned;
  }
  PrintLine(fmt::format("{} assigned, for {:.3f} in all", Count(assigned, "unit"), total));
}

absl::Status AskOnGrid(const Target& target, const MatrixFlags& flags, Matrix& matrix,
                       v1::Group& group) {
  MAPS_ASSIGN_OR_RETURN(const auto starts, target.positions.ParseAll(flags.starts));
  MAPS_ASSIGN_OR_RETURN(const auto goals, target.positions.ParseAll(flags.goals));
  for (const Cell start : starts) matrix.starts.push_back(target.positions.ToText(start));
  for (const Cell goal : goals) matrix.goals.push_back(target.positions.ToText(goal));
  v1::Query& query = AddMatrix(group, starts, goals);
  query.mutable_matrix()->set_assign(flags.assign);
  AddAvoidedCells(query, target.avoid);
  return absl::OkStatus();
}

absl::Status AskOnMesh(const MatrixFlags& flags, Matrix& matrix, v1::Group& group) {
  MAPS_ASSIGN_OR_RETURN(const auto starts, ParseMeshPoints(flags.starts));
  MAPS_ASSIGN_OR_RETURN(const auto goals, ParseMeshPoints(flags.goals));
  matrix.starts = flags.starts;
  matrix.goals = flags.goals;
  AddMeshMatrix(group, starts, goals).mutable_mesh_matrix()->set_assign(flags.assign);
  return absl::OkStatus();
}

absl::Status RunMatrix(const Client& client, const MatrixFlags& flags, bool json) {
  MAPS_ASSIGN_OR_RETURN(const Target target, flags.target.Open(client));
  Matrix matrix;
  v1::Group group = target.group;
  MAPS_RETURN_IF_ERROR(target.positions.on_mesh() ? AskOnMesh(flags, matrix, group)
                                                  : AskOnGrid(target, flags, matrix, group));
  const Results results = target.client.Answer(std::move(group));
  const v1::Result& result = *results.begin();
  Tally tally;
  tally.Add(result);
  MAPS_RETURN_IF_ERROR(tally.status());
  matrix.answer = result.matrix();
  if (json) {
    PrintJson(MatrixJson(matrix, result));
    return absl::OkStatus();
  }
  PrintCosts(matrix);
  if (flags.assign) PrintAssignment(matrix);
  PrintLine(fmt::format("{} on map version {}", FormatNanoseconds(result.compute_ns()),
                        result.map_version()));
  return absl::OkStatus();
}

}  // namespace

void AddMatrixCommand(Command& root, const Context& context) {
  Command& command = root.AddCommand("matrix", "Give the cost from each start to each goal");
  auto& flags = command.Make<MatrixFlags>();
  flags.target.on_meshes = true;
  flags.target.AddMapArgument(command);
  command
      .Add("--from START", &flags.starts,
           "X,Y or X,Y@FLOOR, or on a mesh X,Y,Z; repeat it for each")
      .Required();
  command.Add("--to GOAL", &flags.goals, "Likewise").Required();
  command.Add("--assign", &flags.assign,
              "Also give each start a goal of its own, at the least total cost");
  flags.target.AddTo(command);
  command.Example("wayline matrix maze --from 1,1 --from 39,1 --to 1,19 --to 39,19 --assign");
  OnRunConnected(command, context,
                 [&](const Client& client) { return RunMatrix(client, flags, context.json); });
}

}  // namespace wayline::cli
