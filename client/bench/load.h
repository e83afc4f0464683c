#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "client/bench/measurement.h"
#include "client/bench/workload.h"
#include "wayline/client.h"

namespace wayline::bench {

// Where the load goes, and what its batches are made of.
struct Traffic {
  // One client for each stream. Batches go to each in turn.
  std::vector<Client> streams;
  // A group without queries for each algorithm, or each that was recorded.
  std::vector<v1::Group> groups;
  // Positions in `groups`, each repeated by its weight.
  std::vector<int> mix;
  Workload* workload = nullptr;
  // How many queries each stream has been given, over all runs.
  std::vector<std::uint64_t> asked;
};

struct LoadPlan {
  // Queries a second. At 0, each stream sends a batch whenever fewer than `in_flight` are out.
  double rate = 0;
  // With a rate: when each query is due, in seconds from the start. Those due together make a
  // batch. Unset, they are spread evenly.
  std::function<double(std::uint64_t number)> schedule;
  // Unset, the run chooses one.
  std::optional<int> batch_size;
  int in_flight = 1;
  Clock::duration warmup{};
  Clock::duration length{};
  std::chrono::milliseconds batch_timeout{};
  // Queries still out at this time count as unanswered.
  Clock::time_point give_up;
};

// Sends the load from this thread, and calls `on_window` about once a second.
Measurement RunLoad(Traffic& traffic, const LoadPlan& plan,
                    const std::function<void(const Window&)>& on_window);

}  // namespace wayline::bench
