#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "client/bench/region.h"
#include "client/common/query_lines.h"

namespace wayline::bench {

// What the load asks. Queries are numbered; a query's id is the workload's to choose, and decides
// which algorithm of a mix it gets. Not thread-safe.
class Workload {
 public:
  virtual ~Workload() = default;

  virtual std::uint64_t IdOf(std::uint64_t number) const { return number; }
  virtual v1::Query& Add(v1::Group& group, std::uint64_t id) = 0;
  // Sees each answer. False if it is known to be wrong.
  virtual bool Accept(std::uint64_t /*id*/, const v1::PathAnswer& /*answer*/) { return true; }
};

// `region` must outlive each of these.

// Any two positions.
std::unique_ptr<Workload> RandomPairs(const Region& region, std::uint64_t seed);
// Goals within `radius` of their start, as an MMO's monsters ask.
std::unique_ptr<Workload> ShortTrips(const Region& region, int radius, std::uint64_t seed);
// Each seeker walks a stride along its last answer, toward a target that wanders at half its pace.
std::unique_ptr<Workload> Chases(const Region& region, std::vector<std::string> seekers,
                                 std::uint64_t seed);
// The trips in turn, again and again, checking the costs that they state.
std::unique_ptr<Workload> Scenario(std::vector<cli::QueryLine> trips);

}  // namespace wayline::bench
