#pragma once

#include <array>
#include <cstddef>
#include <vector>

// Shortest lengths among rectangles, by Dijkstra's search of the whole visibility graph. It knows
// nothing of polygons, and shares no code with the server.

namespace wayline::server {

class VisibilityOracle {
 public:
  // Walls are grown by this, which closes the seams and the pinches between them.
  static constexpr double kMargin = 1e-7;

  struct Place {
    double x = 0;
    double z = 0;
    int layer = 0;
  };
  struct Wall {
    double x, z, to_x, to_z;
  };
  struct Jump {
    Place from;
    Place to;
    double length;
  };
  // Two layers, which are one and the same from `shared_x` on.
  struct World {
    double width = 0;
    double depth = 0;
    double shared_x = 0;
    double z_scale = 1;  // For lengths.
    std::array<std::vector<Wall>, 2> walls;
    std::vector<Jump> jumps;
  };

  explicit VisibilityOracle(World world);

  bool IsFree(const Place& place) const { return IsClear(place, place); }
  // From the nearest of the starts to each of the goals; infinite if there is no way.
  std::vector<double> Lengths(const std::vector<Place>& starts,
                              const std::vector<Place>& goals) const;

 private:
  bool IsClear(const Place& a, const Place& b) const;
  double Straight(const Place& a, const Place& b) const;

  World world_;
  std::vector<Place> nodes_;
  std::vector<std::vector<double>> edges_;
};

}  // namespace wayline::server
