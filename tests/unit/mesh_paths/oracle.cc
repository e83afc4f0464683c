#include "tests/unit/mesh_paths/oracle.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace wayline::server {
namespace {

using Place = VisibilityOracle::Place;

bool Crosses(const Place& a, const Place& b, const VisibilityOracle::Wall& wall) {
  constexpr double kGrown = VisibilityOracle::kMargin;
  if ((a.x < wall.x - kGrown && b.x < wall.x - kGrown) ||
      (a.x > wall.to_x + kGrown && b.x > wall.to_x + kGrown) ||
      (a.z < wall.z - kGrown && b.z < wall.z - kGrown) ||
      (a.z > wall.to_z + kGrown && b.z > wall.to_z + kGrown)) {
    return false;
  }
  // That leaves the segment's own line as the only one that may part them.
  const double dx = b.x - a.x;
  const double dz = b.z - a.z;
  const double aside =
      dx * ((wall.z + wall.to_z) / 2 - a.z) - dz * ((wall.x + wall.to_x) / 2 - a.x);
  return std::abs(aside) <= std::abs(dx) * ((wall.to_z - wall.z) / 2 + kGrown) +
                                std::abs(dz) * ((wall.to_x - wall.x) / 2 + kGrown);
}

}  // namespace

VisibilityOracle::VisibilityOracle(World world) : world_(std::move(world)) {
  for (const Jump& jump : world_.jumps) nodes_.insert(nodes_.end(), {jump.from, jump.to});
  constexpr double kOff = 1.5 * kMargin;
  for (const int layer : {0, 1}) {
    for (const Wall& wall : world_.walls[layer]) {
      for (const double x : {wall.x - kOff, wall.to_x + kOff}) {
        for (const double z : {wall.z - kOff, wall.to_z + kOff}) {
          if (IsFree({x, z, layer})) nodes_.push_back({x, z, layer});
        }
      }
    }
  }
  edges_.assign(nodes_.size(), std::vector(nodes_.size(), HUGE_VAL));
  for (std::size_t i = 0; i < nodes_.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j)
      edges_[i][j] = edges_[j][i] = Straight(nodes_[i], nodes_[j]);
  }
  for (std::size_t i = 0; i < world_.jumps.size(); ++i) {
    edges_[2 * i][2 * i + 1] = std::min(edges_[2 * i][2 * i + 1], world_.jumps[i].length);
  }
}

bool VisibilityOracle::IsClear(const Place& a, const Place& b) const {
  const bool a_shared = a.x > world_.shared_x;
  if (a.layer != b.layer && !a_shared && b.x <= world_.shared_x) return false;
  for (const Place& end : {a, b}) {
    if (end.x < 0 || end.z < 0 || end.x > world_.width || end.z > world_.depth) return false;
  }
  for (const Wall& wall : world_.walls[a_shared ? b.layer : a.layer]) {
    if (Crosses(a, b, wall)) return false;
  }
  return true;
}

double VisibilityOracle::Straight(const Place& a, const Place& b) const {
  return IsClear(a, b) ? std::hypot(b.x - a.x, (b.z - a.z) * world_.z_scale) : HUGE_VAL;
}

std::vector<double> VisibilityOracle::Lengths(const std::vector<Place>& starts,
                                              const std::vector<Place>& goals) const {
  const auto from_starts = [&](const Place& place) {
    double length = HUGE_VAL;
    for (const Place& start : starts) length = std::min(length, Straight(start, place));
    return length;
  };
  const std::size_t count = nodes_.size();
  std::vector<double> to_node;
  to_node.reserve(count);
  for (const Place& node : nodes_) to_node.push_back(from_starts(node));
  std::vector<char> done(count);
  for (std::size_t round = 0; round < count; ++round) {
    std::size_t next = count;
    for (std::size_t i = 0; i < count; ++i) {
      if (done[i] == 0 && (next == count || to_node[i] < to_node[next])) next = i;
    }
    done[next] = 1;
    for (std::size_t i = 0; i < count; ++i) {
      to_node[i] = std::min(to_node[i], to_node[next] + edges_[next][i]);
    }
  }
  std::vector<double> lengths;
  for (const Place& goal : goals) {
    double length = from_starts(goal);
    for (std::size_t i = 0; i < count; ++i) {
      if (to_node[i] < length) length = std::min(length, to_node[i] + Straight(nodes_[i], goal));
    }
    lengths.push_back(length);
  }
  return lengths;
}

}  // namespace wayline::server
