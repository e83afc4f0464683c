// wayline study steer.
#include "client/cli/studies/study.h"
#include "client/studies/steer/steer_study.h"

namespace wayline::cli {

void AddSteerStudy(Command& study, const Context& context) {
  Command& command =
      study.AddCommand("steer", "Drive a car to its goals by potential-field steering");
  auto& options = command.Make<studies::SteerOptions>();
  command
      .Add("ARENA", &options.arena, "dining (20 goals among furniture) or traps (U-shaped walls)")
      .Required()
      .Default("")
      .Choices({"dining", "traps"});
  command.Add("--runs N", &options.runs, "Drives, each with its own goals").Range(1, 2'000);
  command.Add("--time-limit S", &options.time_limit_seconds, "Give up a drive after this long")
      .Range(0.05, 3'600);
  command.Add("--blind", &options.blind_movers, "Moving obstacles do not turn away from the car");
  const auto add_param = [&options](std::string_view text) {
    const std::size_t equals = text.find('=');
    if (equals == std::string_view::npos) return absl::InvalidArgumentError("expected KEY=VALUE");
    options.params[std::string(text.substr(0, equals))] = text.substr(equals + 1);
    return absl::OkStatus();
  };
  command.AddParsed("--param KEY=VALUE", "A parameter of potential-field", add_param).Repeatable();
  command.Example("wayline study steer traps --runs 20 --out traps.svg");
  command.Example("wayline study steer traps --param escape_strength=0");

  OnRunStudy(command, context, "steer", &options.seed,
             [&](const Client& client, const studies::ProgressCallback& progress) {
               return studies::RunSteerStudy(client, options, progress);
             });
}

}  // namespace wayline::cli
