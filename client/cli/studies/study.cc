#include "client/cli/studies/study.h"

#include <sstream>
#include <utility>

#include "client/common/output.h"

namespace wayline::cli {
namespace {

void PrintReport(const studies::Report& report, bool json) {
  Print(json ? report.table.JsonLines() : report.table.Text());
  if (!json && !report.conclusion.empty()) PrintLine("");
  std::istringstream lines(report.conclusion);
  for (std::string line; std::getline(lines, line);) json ? PrintNote(line) : PrintLine(line);
}

}  // namespace

void OnRunStudy(Command& command, const Context& context, std::string label, std::uint64_t* seed,
                StudyAction action) {
  auto& files = command.Make<std::vector<std::string>>();
  command.Add("--seed N", seed, "Fixes every random choice");
  const auto add_file = [&files](std::string_view path) {
    return studies::CheckOutputPath(files.emplace_back(path));
  };
  command.AddParsed("--out FILE", "Also write the table as .csv, or a plot as .svg", add_file)
      .Repeatable();

  const auto run = [label = std::move(label), action = std::move(action)](const Client& client) {
    studies::ProgressLine progress(label);
    return action(client, progress.Callback());
  };
  OnRunConnected(command, context, [&, run](const Client& client) {
    const absl::StatusOr<studies::Report> report = run(client);
    if (!report.ok()) return report.status();
    PrintReport(*report, context.json);
    absl::Status status;
    for (const std::string& path : files) status.Update(studies::WriteReport(*report, path));
    return status.ok() ? report->failure : status;
  });
}

void AddVariantsFlag(Command& command, std::vector<studies::Variant>* variants,
                     std::string defaults) {
  auto& named = command.Make<std::vector<studies::Variant>>();
  const auto add = [&named, variants](std::string_view text) {
    const absl::StatusOr<studies::Variant> variant = studies::Variant::Parse(text);
    if (variant.ok()) named.push_back(*variant);
    *variants = named;
    return variant.status();
  };
  command.AddParsed("--algorithm NAME", "A row of the table: NAME or NAME:KEY=VALUE,...", add)
      .Repeatable()
      .Default(std::move(defaults));
}

void AddStudyCommands(Command& root, const Context& context) {
  Command& study = root.AddCommand("study", "Run an experiment, as a game that calls the server");
  study.Example("wayline study arcade --out arcade.svg");
  study.Example("wayline study compare --help");
  AddTourStudy(study, context);
  AddCompareStudy(study, context);
  AddChaseStudy(study, context);
  AddSteerStudy(study, context);
  AddArcadeStudy(study, context);
  AddChartCommand(study, context);
}

}  // namespace wayline::cli
