#include "maps/formats/mesh/convex.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>
#include <utility>

namespace wayline::maps {
namespace {

// A corner that lies less than this from the line between its neighbours is on that line.
constexpr double kStraight = 1e-8;

bool SameFromAbove(Vec3 a, Vec3 b) { return a.x == b.x && a.z == b.z; }
double Apart(Vec3 a, Vec3 b) { return std::hypot(a.x - b.x, a.z - b.z); }

// 1 or -1 by the side of the line a-b that `point` is on, and 0 on it.
int SideOf(Vec3 a, Vec3 b, Vec3 point) {
  const double turn = Turn(a, b, point);
  return std::abs(turn) <= kStraight * Apart(a, b) ? 0 : turn > 0 ? 1 : -1;
}

double Along(Vec3 a, Vec3 b, Vec3 point) {
  const double x = b.x - a.x;
  const double z = b.z - a.z;
  return ((point.x - a.x) * x + (point.z - a.z) * z) / (x * x + z * z);
}

bool Cross(Vec3 a, Vec3 b, Vec3 c, Vec3 d) {
  return SideOf(a, b, c) * SideOf(a, b, d) < 0 && SideOf(c, d, a) * SideOf(c, d, b) < 0;
}

// An outline whose corners are numbered round and round.
class Ring {
 public:
  explicit Ring(const Outline& corners) : corners_(corners), size_(std::ssize(corners)) {}

  int size() const { return size_; }
  Vec3 operator[](int i) const { return corners_[(i + size_) % size_]; }

  // 1 or -1 by its winding, and 0 if it has no area.
  int Winding() const {
    double area = 0;
    double length = 0;
    for (int i = 0; i < size_; ++i) {
      area += Turn((*this)[0], (*this)[i], (*this)[i + 1]);
      length += Apart((*this)[i], (*this)[i + 1]);
    }
    return std::abs(area) <= kStraight * length ? 0 : area > 0 ? 1 : -1;
  }

  bool CrossesItself() const {
    for (int i = 0; i < size_; ++i) {
      for (int j = i + 2; j < size_; ++j) {
        if (Cross((*this)[i], (*this)[i + 1], (*this)[j], (*this)[j + 1])) return true;
      }
    }
    return false;
  }

  // Whether the inside takes up more than half a turn at this corner.
  bool IsReflex(int i, int winding) const {
    const int side = SideOf((*this)[i - 1], (*this)[i], (*this)[i + 1]);
    return side == 0 ? Along((*this)[i - 1], (*this)[i], (*this)[i + 1]) < 1 : side != winding;
  }

  // The nearest corner to which a line from corner `from` runs wholly inside.
  std::optional<int> Diagonal(int from, int winding) const {
    std::vector<int> others(size_ - 3);
    std::iota(others.begin(), others.end(), from + 2);
    std::ranges::stable_sort(others, {}, [&](int i) { return Apart((*this)[from], (*this)[i]); });
    for (const int to : others) {
      if (FacesInward(from, to, winding) && FacesInward(to, from, winding) && IsClear(from, to)) {
        return to;
      }
    }
    return std::nullopt;
  }

  Outline Stretch(int first, int last) const {
    Outline stretch;
    for (int i = first; i <= last; ++i) stretch.push_back((*this)[i]);
    return stretch;
  }

 private:
  bool FacesInward(int from, int to, int winding) const {
    const bool inside_of_before = SideOf((*this)[from - 1], (*this)[from], (*this)[to]) == winding;
    const bool inside_of_after = SideOf((*this)[from], (*this)[from + 1], (*this)[to]) == winding;
    return IsReflex(from, winding) ? inside_of_before || inside_of_after
                                   : inside_of_before && inside_of_after;
  }

  bool IsClear(int from, int to) const {
    const Vec3 a = (*this)[from];
    const Vec3 b = (*this)[to];
    for (int i = 0; i < size_; ++i) {
      const Vec3 corner = (*this)[i];
      if (Cross(a, b, corner, (*this)[i + 1])) return false;
      if (SameFromAbove(corner, a) || SameFromAbove(corner, b)) continue;
      const double along = Along(a, b, corner);
      if (SideOf(a, b, corner) == 0 && along > 0 && along < 1) return false;
    }
    return true;
  }

  const Outline& corners_;
  int size_;
};

}  // namespace

std::vector<Outline> ConvexPieces(Outline outline) {
  outline.erase(std::unique(outline.begin(), outline.end(), SameFromAbove), outline.end());
  if (outline.size() > 1 && SameFromAbove(outline.front(), outline.back())) outline.pop_back();
  if (outline.size() < 3) return {};
  const int winding = Ring(outline).Winding();
  if (winding == 0 || Ring(outline).CrossesItself()) return {};

  std::vector<Outline> pieces;
  std::vector<Outline> waiting;
  waiting.push_back(std::move(outline));
  while (!waiting.empty()) {
    Outline piece = std::move(waiting.back());
    waiting.pop_back();
    const Ring ring(piece);
    if (ring.Winding() == 0) continue;
    std::optional<int> cut_to;
    bool convex = true;
    int corner = 0;
    for (; ring.size() > 3 && corner < ring.size(); ++corner) {
      if (!ring.IsReflex(corner, winding)) continue;
      convex = false;
      if ((cut_to = ring.Diagonal(corner, winding))) break;
    }
    if (convex) {
      pieces.push_back(std::move(piece));
    } else if (cut_to) {
      waiting.push_back(ring.Stretch(corner, *cut_to));
      waiting.push_back(ring.Stretch(*cut_to, corner + ring.size()));
    } else {
      return {};
    }
  }
  return pieces;
}

Vec3 NearestFromAbove(std::span<const Vec3> convex, Vec3 point) {
  bool left_of_some = false;
  bool right_of_some = false;
  Vec3 nearest = convex[0];
  for (size_t i = 0; i < convex.size(); ++i) {
    const Vec3 a = convex[i];
    const Vec3 b = convex[(i + 1) % convex.size()];
    left_of_some |= Turn(a, b, point) > 0;
    right_of_some |= Turn(a, b, point) < 0;
    const double along = std::clamp(Along(a, b, point), 0.0, 1.0);
    const Vec3 on_edge{std::lerp(a.x, b.x, along), 0, std::lerp(a.z, b.z, along)};
    if (Apart(on_edge, point) < Apart(nearest, point)) nearest = on_edge;
  }
  return left_of_some && right_of_some ? Vec3{nearest.x, point.y, nearest.z} : point;
}

}  // namespace wayline::maps
