#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "server/spaces/hops.h"
#include "server/spaces/passability.h"
#include "server/world/derived_cache.h"

namespace wayline::server {

// Which regions lead to which, by links whose ends are both open. Regions that two-way links join
// form one island, and one-way links make a directed graph of the islands.
class Reachability : public Derived {
 public:
  // `earlier` is for the same profile on an earlier state of the map, or null.
  Reachability(const Passability& passability, const Links& links, const Profile& profile,
               const Reachability* earlier);

  const std::shared_ptr<const Hops>& hops() const { return hops_; }

  // For two different regions. Each thread remembers the islands that its last `from` leads to, so
  // many questions from one start cost one flood of the graph.
  bool Leads(Regions::Id from, Regions::Id to) const;

  std::size_t bytes() const override;

 private:
  using Island = std::uint32_t;
  struct Flood;

  void Spread(Flood& flood) const;

  std::uint64_t serial_;  // Tells this from any other, even one at the same address.
  std::shared_ptr<const Hops> hops_;
  absl::flat_hash_map<Regions::Id, Island> islands_;  // Only regions that a link joins to another.
  std::vector<std::uint32_t> first_exit_;  // By island, and one more: where its exits begin.
  std::vector<Island> exits_;
};

}  // namespace wayline::server
