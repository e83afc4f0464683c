#pragma once

#include <cstddef>
#include <memory>
#include <string>

#include "server/world/cell.h"
#include "server/world/named_set.h"

namespace wayline::server {

inline constexpr std::size_t kMaxLinks = 65'536;  // On one map.
inline constexpr double kMaxLinkCost = 1'000'000;

// A named step from one position to another: stairs, a drop, a teleporter.
template <typename Position>
struct BasicLink {
  std::string name;
  Position from;
  Position to;
  double cost = 1;   // Of the whole step, from 0.
  std::string kind;  // A word that a profile may rule out, or empty.
  int max_size = 0;  // Of the units that may take it; 0 for any.
  bool two_way = false;

  // The same link between other ends, which may be of another type.
  template <typename Other>
  BasicLink<Other> Between(Other new_from, Other new_to) const {
    return {name, new_from, new_to, cost, kind, max_size, two_way};
  }
  std::size_t heap_bytes() const { return name.size() + kind.size(); }
  bool operator==(const BasicLink&) const = default;
};

// As a map holds it: its ends are cells of the sheet (floors.h).
using Link = BasicLink<Cell>;
using LinkPtr = std::shared_ptr<const Link>;
using Links = NamedSet<Link>;
using LinkChanges = Links::Changes;

}  // namespace wayline::server
