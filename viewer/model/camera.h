#pragma once

#include "viewer/model/point.h"

namespace wayline::viewer {

// Which part of a map is in view. It keeps the map fitted until the user pans or zooms.
class Camera {
 public:
  // Call each frame. A map of another size is fitted at once.
  void SetSizes(Point view_pixels, Point map_cells);
  // Eases toward the zoom or the place that was asked for.
  void Advance(double seconds);
  bool moving() const { return now_ != target_; }

  void Fit();
  // Brings the cells between two corners into view, with room around them.
  void Frame(Point least, Point most);
  void Pan(Point pixels);
  // What is under `pixel` stays there.
  void Zoom(double factor, Point pixel);

  double pixels_per_cell() const { return now_.scale; }
  Point ToPixels(Point cells) const;
  Point ToCells(Point pixels) const;

  int floor = 0;

 private:
  struct Pose {
    Point origin;  // The pixel of the map's top-left corner.
    double scale = 1;

    friend bool operator==(const Pose&, const Pose&) = default;
  };

  Pose Fitted() const;
  Pose Centered(Point cells, double scale) const;
  double Limited(double scale) const;
  void KeepMapInView(Pose& pose) const;

  Point view_{1, 1};
  Point map_{1, 1};
  bool fitted_ = true;
  Pose now_;
  Pose target_;
};

}  // namespace wayline::viewer
