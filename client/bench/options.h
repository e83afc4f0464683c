#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "client/bench/measurement.h"
#include "client/common/flags.h"
#include "wayline/options.h"
#include "wayline/v1/paths.pb.h"

namespace wayline::bench {

// The command line of wayline-bench. An optional is a flag that applies only beside another.
struct Options {
  // An algorithm or a kind of query, in a mix.
  struct Share {
    std::string name;
    int weight = 1;
  };

  Options();
  void Declare(cli::Command& command);
  // Refuses flags that contradict each other, or that would have no effect.
  absl::Status Check() const;
  // Refuses flags that are for the other kind of map, and puts the rest into `group`.
  absl::Status FitTo(cli::MapKind kind);

  bool MovesTeams() const {
    return workload == "squad" || workload == "plan" || workload == "crowd";
  }
  int StreamCount() const { return connections * streams; }
  // Rounded up, so that each seeker stays on one stream.
  int SeekersOnEachStream() const;

  const cli::Command* declared_in = nullptr;
  ClientOptions connection = ClientOptions::FromEnvironment();
  // What every group shares: the map, the profile, the parameters and the encoding.
  v1::Group group;
  bool no_links = false;
  std::vector<Share> algorithms;
  std::optional<double> snap;
  bool colony = false;

  std::vector<Share> kinds;
  v1::PathQuery path;  // Its range and sight.
  std::optional<int> goals;
  bool shared_goals = false;
  int avoided_cells = 0;

  double seconds = 10;
  double warmup_seconds = 0;
  double rate = 0;
  double speed = 0;
  bool ramp = false;
  std::optional<int> ramp_steps;
  std::optional<int> batch_size;
  std::optional<int> in_flight;
  int connections = 1;
  int streams = 1;

  std::string workload = "pairs";
  std::string scenario;
  std::string replay;
  std::optional<int> units;
  std::optional<int> budget_ms;
  std::optional<int> radius;
  std::optional<int> seekers;
  double edit_rate = 0;
  std::optional<int> editors;
  bool durable_edits = false;
  double field_rate = 0;
  std::uint64_t seed = 1;

  Targets targets;
  double cores_for = 0;
  bool json = false;
  bool quiet = false;
  std::string out;
};

inline constexpr int kDefaultRampSteps = 8;
inline constexpr int kDefaultInFlight = 4;
inline constexpr int kDefaultRadius = 24;
inline constexpr int kDefaultSeekers = 1000;
inline constexpr int kDefaultUnits = 100;
inline constexpr int kDefaultBudgetMs = 100;
inline constexpr int kDefaultEditors = 8;

}  // namespace wayline::bench
