#include "server/agents/crowds/half_planes.h"

#include <algorithm>
#include <cmath>

namespace wayline::server::crowds {

// Takes the limits in turn. If the best velocity so far breaks the next, the new best lies on that
// limit's line, on the part of it that the earlier ones leave.
std::optional<Vector2> NearestAllowed(Vector2 wish, double speed,
                                      std::span<const SpeedLimit> limits, double share_of_retreat) {
  constexpr double kRounding = 1e-9;
  const auto most = [&](const SpeedLimit& limit) {
    return limit.most < 0 ? limit.most * share_of_retreat : limit.most;
  };
  const auto none = [&] { return share_of_retreat == 0 ? std::optional(Vector2{}) : std::nullopt; };
  Vector2 best = NoLongerThan(wish, speed);
  for (std::size_t i = 0; i < limits.size(); ++i) {
    const double offset = most(limits[i]);
    if (Dot(best, limits[i].toward) <= offset + kRounding) continue;
    if (std::abs(offset) > speed) return none();
    const Vector2 foot = limits[i].toward * offset;
    const Vector2 along = Sideways(limits[i].toward);
    double high = std::sqrt(speed * speed - offset * offset);
    double low = -high;
    for (const SpeedLimit& earlier : limits.first(i)) {
      const double rate = Dot(along, earlier.toward);
      const double room = most(earlier) + kRounding - Dot(foot, earlier.toward);
      if (rate * high > room) {
        if (rate * low > room) return none();
        high = room / rate;
      } else if (rate * low > room) {
        low = room / rate;
      }
    }
    best = foot + along * std::max(low, std::min(Dot(wish, along), high));
  }
  return best;
}

}  // namespace wayline::server::crowds
