#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

#include "absl/status/status.h"

namespace wayline::server {

struct DifferentialSize {
  int max_side = 200;
  int edits = 24;
  int starts_per_state = 3;
  int queries_per_start = 300;
};

// How many answers each method gave. A tier that has followed an edit counts as "NAME, updated",
// and one that has then been repaired as "NAME, repaired".
using AnswerCounts = std::map<std::string, std::int64_t>;

// Makes the seed's world, builds every tier for it, and then edits and forks it at random. On each
// state it compares `auto`, under random options and with random tiers left out, with Dijkstra's
// search. The error describes the first difference.
absl::Status CompareWithDijkstra(std::uint64_t seed, const DifferentialSize& size,
                                 AnswerCounts& counts);

}  // namespace wayline::server
