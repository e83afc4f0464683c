#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "client/bench/region.h"
#include "client/common/query_lines.h"
#include "wayline/requests.h"

namespace wayline::bench {

// What the load asks. Queries are numbered; a query's id is the workload's to choose, and decides
// which of the traffic's groups it joins. Not thread-safe.
class Workload {
 public:
  virtual ~Workload() = default;

  virtual std::uint64_t IdOf(std::uint64_t number) { return number; }
  // Empty leaves it to the mix of algorithms.
  virtual std::optional<std::size_t> GroupOf(std::uint64_t /*id*/) const { return std::nullopt; }
  virtual v1::Query& Add(v1::Group& group, std::uint64_t id) = 0;
  // Sees each answer. False if it is known to be wrong.
  virtual bool Accept(std::uint64_t /*id*/, const v1::Result& /*result*/) { return true; }
  // Adds a quick query of each kind that it asks, which fails if those would all fail.
  virtual void AddProbes(v1::Group& group) { AddPath(group, {}, {}); }
};

// Each seeker walks a stride along its last answer, toward a target that wanders at half its pace.
// `region` must outlive it.
std::unique_ptr<Workload> Chases(const Region& region, std::vector<std::string> seekers,
                                 std::uint64_t seed);
// The trips in turn, again and again, checking the costs that they state.
std::unique_ptr<Workload> Scenario(std::vector<cli::QueryLine> trips);

}  // namespace wayline::bench
