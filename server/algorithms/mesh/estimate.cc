#include "server/algorithms/mesh/estimate.h"

namespace wayline::server {

MeshEstimate::MeshEstimate(const MeshTrip& trip) : plan_(trip.plan) {
  for (const MeshTarget& target : trip.targets) {
    target_ranks_.push_back(plan_.RankOf(target.spot.polygon));
    Add({target.inside, -target.radius, 0}, beacons_);
  }
  std::ranges::sort(target_ranks_);

  // Only a link that beats walking in a straight line can make a route shorter than that.
  const double scale = 1 / trip.view.cheapest_cost();
  const auto is_shortcut = [&](const MeshHop& hop) {
    return hop.cost * scale < Distance(hop.from.at(), hop.to.at());
  };
  double from_last_shortcut = HUGE_VAL;
  for (const MeshHop& hop : trip.view.hops()) {
    if (!is_shortcut(hop)) continue;
    from_last_shortcut = std::min(from_last_shortcut, hop.cost * scale + From(hop.to.at()));
  }
  Beacons shortcuts;
  for (const MeshHop& hop : trip.view.hops()) {
    if (!is_shortcut(hop)) continue;
    const double left = hop.cost * scale + std::min(From(hop.to.at()), from_last_shortcut);
    if (left < From(hop.from.at())) Add({hop.from.at(), left, left}, shortcuts);
  }
  beacons_.insert(beacons_.end(), shortcuts.begin(), shortcuts.end());
}

// Once there are enough, the nearest beacon stands for the new one too.
void MeshEstimate::Add(const Beacon& beacon, Beacons& beacons) {
  const auto distance = [&](const Beacon& other) { return Distance(other.at, beacon.at); };
  const auto nearest = std::ranges::min_element(beacons, {}, distance);
  if (beacons.empty() || (beacons.size() < kMostOfAKind && distance(*nearest) > kMeshEpsilon)) {
    return beacons.push_back(beacon);
  }
  nearest->offset = std::min(nearest->offset, beacon.offset - distance(*nearest));
  nearest->floor = std::min(nearest->floor, beacon.floor);
}

}  // namespace wayline::server
