#include "maps/formats/tiled/coverage.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <optional>
#include <queue>
#include <utility>

namespace wayline::maps {
namespace {

constexpr double kSamplesPerCell = 16;  // Along an outline.
constexpr double kGrazing = 1e-5;       // A shape that enters a cell by less does not touch it.

// With coordinates that are safe to subtract, and to turn into whole numbers.
Shape Tamed(Shape shape) {
  const auto tame = [](double value) {
    return std::isnan(value) ? 0 : std::clamp(value, -1e8, 1e8);
  };
  for (Point& point : shape.points) point = {tame(point.x), tame(point.y)};
  return shape;
}

// The cells round a tamed shape. They reach a little past the window, since a thick wall that lies
// just outside it must not be taken for a thin one.
Rect Surroundings(const Shape& shape, const Rect& window) {
  constexpr int kMargin = 2;
  const auto span = [](double low, double high, int start, int size) {
    const int first = std::max(static_cast<int>(std::floor(low)) - 1, start - kMargin);
    const int end = std::min(static_cast<int>(std::floor(high)) + 2, start + size + kMargin);
    return std::pair(first, std::max(end - first, 0));
  };
  const auto [low, high] = BoundsOf(shape);
  const auto [x, width] = span(low.x, high.x, window.x, window.width);
  const auto [y, height] = span(low.y, high.y, window.y, window.height);
  return {x, y, width, height};
}

// 1 if a polygon runs clockwise, -1 if against the clock, and 0 for a line.
double Winding(const Shape& shape) {
  double area = 0;
  Point from = shape.points.back();
  for (const Point to : shape.points) {
    area += (from.x - to.x) * (from.y + to.y);
    from = to;
  }
  return !shape.closed || area == 0 ? 0 : std::copysign(1, area);
}

// What one shape does to the cells round it. The lattice must not shift columns.
class Imprint {
 public:
  Imprint(const Shape& shape, const Lattice& lattice, const Rect& window)
      : shape_(Tamed(shape)),
        lattice_(lattice),
        window_(window),
        area_(Surroundings(shape_, window)),
        marks_(static_cast<size_t>(area_.width) * area_.height, Mark::kClear) {}

  void CoverCentres() {
    std::vector<int> crossings;
    for (int y = area_.y; shape_.closed && y < area_.y + area_.height; ++y) {
      const Point first = lattice_.CentreOf({area_.x, y});
      crossings.clear();
      Point from = shape_.points.back();
      for (const Point to : shape_.points) {
        if ((from.y <= first.y) != (to.y <= first.y)) {
          const double x = from.x + (first.y - from.y) * (to.x - from.x) / (to.y - from.y);
          crossings.push_back(
              static_cast<int>(std::clamp<double>(std::ceil(x - first.x), 0, area_.width)));
        }
        from = to;
      }
      std::ranges::sort(crossings);
      Mark* row = marks_.data() + IndexOf({area_.x, y});
      for (size_t i = 0; i + 1 < crossings.size(); i += 2) {
        std::fill(row + crossings[i], row + crossings[i + 1], Mark::kCovered);
      }
    }
  }

  // A shape whose centres are not one piece is thin all over. Any other may still have thin arms:
  // these are the touched cells that have no covered neighbour, and those that lead up to them.
  void CloseGaps() {
    TraceOutline();
    if (touched_.empty()) return;
    const bool thin = !CentresAreOnePiece();
    std::vector<Cell> strays;
    for (const Cell cell : touched_) {
      bool beside_cover = false;
      ForNeighbours(cell, [&](Cell next) { beside_cover |= At(next) == Mark::kCovered; });
      if (thin || !beside_cover) strays.push_back(cell);
    }
    for (const Cell cell : strays) {
      At(cell) = Mark::kCovered;
      ForNeighbours(cell, [&](Cell next) {
        if (At(next) == Mark::kTouched) At(next) = Mark::kCovered;
      });
    }
  }

  std::vector<Rect> Rects() {
    const int left = std::max(area_.x, window_.x);
    const int right = std::min(area_.x + area_.width, window_.x + window_.width);
    const int bottom = std::min(area_.y + area_.height, window_.y + window_.height);
    std::vector<Rect> rects;
    for (int y = std::max(area_.y, window_.y); y < bottom; ++y) {
      for (int x = left; x < right; ++x) {
        const int first = x;
        while (x < right && At({x, y}) == Mark::kCovered) ++x;
        if (x == first) continue;
        if (!rects.empty() && rects.back().x == first && rects.back().width == x - first &&
            rects.back().y + rects.back().height == y) {
          ++rects.back().height;
        } else {
          rects.push_back({first, y, x - first, 1, window_.floor});
        }
      }
    }
    return rects;
  }

 private:
  enum class Mark : std::uint8_t { kClear, kTouched, kCovered };

  bool Has(Cell cell) const {
    return cell.x >= area_.x && cell.x < area_.x + area_.width && cell.y >= area_.y &&
           cell.y < area_.y + area_.height;
  }
  size_t IndexOf(Cell cell) const {
    return static_cast<size_t>(cell.y - area_.y) * area_.width + (cell.x - area_.x);
  }
  Mark& At(Cell cell) { return marks_[IndexOf(cell)]; }

  template <typename Visit>
  void ForNeighbours(Cell cell, const Visit& visit) {
    for (const Cell step : lattice_.StepsFrom(cell)) {
      if (const Cell next{cell.x + step.x, cell.y + step.y}; Has(next)) visit(next);
    }
  }

  void TraceOutline() {
    const std::vector<Point>& points = shape_.points;
    const double winding = Winding(shape_);
    for (size_t i = 0; i + 1 < points.size(); ++i) TraceEdge(points[i], points[i + 1], winding);
    if (shape_.closed) TraceEdge(points.back(), points[0], winding);
  }

  // Walks just inside the edge, so that an edge along a cell's border touches only its own side.
  void TraceEdge(Point from, Point to, double winding) {
    const double length = std::hypot(to.x - from.x, to.y - from.y);
    if (length <= 4 * kGrazing) return;
    const Point along{(to.x - from.x) / length, (to.y - from.y) / length};
    from = {from.x - along.y * winding * kGrazing, from.y + along.x * winding * kGrazing};
    double enter = 2 * kGrazing;
    double leave = length - 2 * kGrazing;
    const auto clip = [&](double start, double pace, int low, int size) {
      if (pace == 0) return start >= low && start <= low + size;
      const double to_low = (low - start) / pace;
      const double to_high = (low + size - start) / pace;
      enter = std::max(enter, std::min(to_low, to_high));
      leave = std::min(leave, std::max(to_low, to_high));
      return enter <= leave;
    };
    if (!clip(from.x, along.x, area_.x, area_.width) ||
        !clip(from.y, along.y, area_.y, area_.height)) {
      return;
    }
    const int samples = static_cast<int>((leave - enter) * kSamplesPerCell) + 1;
    for (int sample = 0; sample <= samples; ++sample) {
      const double distance = std::lerp(enter, leave, static_cast<double>(sample) / samples);
      WalkTo({from.x + along.x * distance, from.y + along.y * distance});
    }
  }

  // Where the walk passes diagonally between squares it also touches the one whose corner it cuts,
  // so that no unit slips through.
  void WalkTo(Point point) {
    const Cell cell = lattice_.CellAt(point);
    Touch(cell);
    const std::optional<Point> last = std::exchange(walked_to_, point);
    if (!last || lattice_.topology != Topology::kSquare) return;
    const Cell before = lattice_.CellAt(*last);
    if (std::abs(before.x - cell.x) != 1 || std::abs(before.y - cell.y) != 1) return;
    const double to_column = (std::max(before.x, cell.x) - last->x) / (point.x - last->x);
    const double to_row = (std::max(before.y, cell.y) - last->y) / (point.y - last->y);
    Touch(to_column < to_row ? Cell{cell.x, before.y} : Cell{before.x, cell.y});
  }

  void Touch(Cell cell) {
    if (!Has(cell) || At(cell) != Mark::kClear) return;
    At(cell) = Mark::kTouched;
    touched_.push_back(cell);
  }

  bool CentresAreOnePiece() {
    const auto first = std::ranges::find(marks_, Mark::kCovered) - marks_.begin();
    if (first == std::ssize(marks_)) return false;
    std::vector<bool> seen(marks_.size());
    std::queue<Cell> waiting;
    const auto reach = [&](Cell cell) {
      if (At(cell) != Mark::kCovered || seen[IndexOf(cell)]) return;
      seen[IndexOf(cell)] = true;
      waiting.push(cell);
    };
    reach({area_.x + static_cast<int>(first % area_.width),
           area_.y + static_cast<int>(first / area_.width)});
    std::int64_t reached = 0;
    for (; !waiting.empty(); waiting.pop(), ++reached) ForNeighbours(waiting.front(), reach);
    return reached == std::ranges::count(marks_, Mark::kCovered);
  }

  Shape shape_;
  Lattice lattice_;
  Rect window_;
  Rect area_;
  std::vector<Mark> marks_;    // For `area_`, row by row.
  std::vector<Cell> touched_;  // By the outline, though their centres are not covered.
  std::optional<Point> walked_to_;
};

Rect Transposed(const Rect& rect) { return {rect.y, rect.x, rect.height, rect.width, rect.floor}; }

std::vector<Rect> CoverByRows(const Shape& shape, const Lattice& lattice, const Rect& window,
                              Cover cover) {
  Imprint imprint(shape, lattice, window);
  imprint.CoverCentres();
  if (cover == Cover::kWithoutGaps) imprint.CloseGaps();
  return imprint.Rects();
}

}  // namespace

double CoveringWork(const Shape& shape, const Rect& window) {
  const Shape tamed = Tamed(shape);
  const Rect area = Surroundings(tamed, window);
  const double across = area.width + area.height;
  double work = static_cast<double>(area.width) * area.height;
  Point from = tamed.points.back();
  for (const Point to : tamed.points) {
    work += across + kSamplesPerCell * std::min(std::hypot(to.x - from.x, to.y - from.y), across);
    from = to;
  }
  return work;
}

std::vector<Rect> CoveredCells(const Shape& shape, const Lattice& lattice, const Rect& window,
                               Cover cover) {
  if (!ShiftsColumns(lattice.topology)) return CoverByRows(shape, lattice, window, cover);
  std::vector<Rect> rects = CoverByRows(shape.Moved(Transform::SwapAxes()), lattice.Transposed(),
                                        Transposed(window), cover);
  for (Rect& rect : rects) rect = Transposed(rect);
  return rects;
}

}  // namespace wayline::maps
