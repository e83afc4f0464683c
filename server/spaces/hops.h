#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "server/spaces/packed_cell.h"
#include "server/spaces/profile.h"
#include "server/world/links.h"

namespace wayline::server {

// A link taken one way. A two-way link makes two.
struct Hop {
  Cell from;
  Cell to;
  double cost = 0;
  const Link* link = nullptr;  // Lives as long as the snapshot.
};

// The hops that a profile's size and kinds allow, by the position that they leave or enter. Their
// ends may be blocked. Versions that have the same links share one.
class Hops {
 public:
  Hops() = default;
  Hops(const Links& links, const Profile& profile);

  // Equal for two profiles that allow the same of any links.
  static std::string KeyOf(const Profile& profile);

  bool empty() const { return leaving_.hops.empty(); }
  // In order of `from`, row by row, then of `to`, then of cost.
  std::span<const Hop> all() const { return leaving_.hops; }
  std::span<const Hop> From(Cell cell) const { return leaving_.At(cell); }
  std::span<const Hop> Into(Cell cell) const { return entering_.At(cell); }

  bool AreOf(const Links& links) const { return links.ChangesSince(links_).empty(); }
  std::size_t bytes() const { return leaving_.bytes() + entering_.bytes(); }

 private:
  // Hops sorted by one of their ends.
  struct ByEnd {
    struct Range {
      std::uint32_t first;
      std::uint32_t count;
    };

    void Sort(Cell Hop::*end, Cell Hop::*other_end);
    std::span<const Hop> At(Cell cell) const {
      const auto found = ranges.find(PackedCell(cell));
      if (found == ranges.end()) return {};
      return {&hops[found->second.first], found->second.count};
    }
    std::size_t bytes() const;

    std::vector<Hop> hops;
    absl::flat_hash_map<PackedCell, Range> ranges;
  };

  Links links_;
  ByEnd leaving_;
  ByEnd entering_;
};

}  // namespace wayline::server
