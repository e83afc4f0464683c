// wayline study tour.
#include "client/cli/studies/study.h"
#include "client/studies/tour/tour_study.h"

namespace wayline::cli {

void AddTourStudy(Command& study, const Context& context) {
  Command& command =
      study.AddCommand("tour", "Walk to the nearest coin until none is left, with 14 searches");
  auto& options = command.Make<studies::TourOptions>();
  command.Add("MAP", &options.map, "A map on the server").Required();
  command.Add("--coins SYMBOLS", &options.coins, "The cells that hold a coin");
  command.Add("--runs N", &options.runs, "How many coins to start from")
      .Range(1, 1'000'000)
      .Default("all, or a sample if there are over 1000");
  AddVariantsFlag(command, &options.variants, "the paper's 14");
  command.Note(
      "Steps go in four directions, and every open cell costs the same. Coins that cannot "
      "be reached from the others are listed and left out.");
  command.Example("wayline map put pacman maps/samples/pacman.txt");
  command.Example("wayline study tour pacman --coins . --out tour.svg");

  OnRunStudy(command, context, "tour", &options.seed,
             [&](const Client& client,
                 const studies::ProgressCallback& progress) -> absl::StatusOr<studies::Report> {
               const auto result = studies::RunTourStudy(client, options, progress);
               if (!result.ok()) return result.status();
               return studies::ReportTour(*result);
             });
}

}  // namespace wayline::cli
