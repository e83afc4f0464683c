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
  struct Algorithm {
    std::string name;
    int weight = 1;
  };

  Options();
  void Declare(cli::Command& command);
  // Refuses flags that contradict each other, or that would have no effect.
  absl::Status Check() const;

  ClientOptions connection = ClientOptions::FromEnvironment();
  // What every group shares: the map, the profile, the parameters and the encoding.
  v1::Group group;
  bool no_links = false;
  std::vector<Algorithm> algorithms;

  double seconds = 10;
  double warmup_seconds = 0;
  double rate = 0;
  bool ramp = false;
  std::optional<int> ramp_steps;
  std::optional<int> batch_size;
  std::optional<int> in_flight;
  int connections = 1;
  int streams = 1;

  std::string workload = "pairs";
  std::string scenario;
  std::optional<int> radius;
  std::optional<int> seekers;
  double edit_rate = 0;
  std::optional<int> editors;
  bool durable_edits = false;
  std::uint64_t seed = 1;

  Targets targets;
  bool json = false;
  bool quiet = false;
  std::string out;
};

inline constexpr int kDefaultRampSteps = 8;
inline constexpr int kDefaultInFlight = 4;
inline constexpr int kDefaultRadius = 24;
inline constexpr int kDefaultSeekers = 1000;
inline constexpr int kDefaultEditors = 8;

}  // namespace wayline::bench
