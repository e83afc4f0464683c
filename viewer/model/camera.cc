#include "viewer/model/camera.h"

#include <algorithm>
#include <cmath>

namespace wayline::viewer {

void Camera::SetSizes(Point view_pixels, Point map_cells) {
  view_pixels = {std::max(view_pixels.x, 1.0), std::max(view_pixels.y, 1.0)};
  if (view_pixels == view_ && map_cells == map_) return;
  if (map_cells != map_) fitted_ = true;
  view_ = view_pixels;
  map_ = map_cells;
  if (fitted_) now_ = target_ = Fitted();
}

void Camera::Advance(double seconds) {
  constexpr double kEaseSeconds = 0.05;
  // Origin and scale move by the same share, which holds a zoom's fixed point still.
  const double share = 1 - std::exp(-seconds / kEaseSeconds);
  now_.origin.x = std::lerp(now_.origin.x, target_.origin.x, share);
  now_.origin.y = std::lerp(now_.origin.y, target_.origin.y, share);
  now_.scale = std::lerp(now_.scale, target_.scale, share);
  const double pixels_left =
      std::hypot(now_.origin.x - target_.origin.x, now_.origin.y - target_.origin.y) +
      std::abs(now_.scale - target_.scale) * std::max(map_.x, map_.y);
  if (pixels_left < 0.5) now_ = target_;
}

void Camera::Fit() {
  fitted_ = true;
  target_ = Fitted();
}

void Camera::Frame(Point least, Point most) {
  constexpr double kRoomCells = 16;
  const double scale = std::min(view_.x / (1.3 * (most.x - least.x) + kRoomCells),
                                view_.y / (1.3 * (most.y - least.y) + kRoomCells));
  if (scale <= Fitted().scale) return Fit();
  fitted_ = false;
  target_ = Centered({(least.x + most.x) / 2, (least.y + most.y) / 2}, Limited(scale));
  KeepMapInView(target_);
}

void Camera::Pan(Point pixels) {
  fitted_ = false;
  for (Pose* pose : {&now_, &target_}) {
    pose->origin = {pose->origin.x + pixels.x, pose->origin.y + pixels.y};
    KeepMapInView(*pose);
  }
}

void Camera::Zoom(double factor, Point pixel) {
  fitted_ = false;
  const Point fixed = ToCells(pixel);
  target_.scale = Limited(target_.scale * factor);
  target_.origin = {pixel.x - fixed.x * target_.scale, pixel.y - fixed.y * target_.scale};
  KeepMapInView(target_);
}

Point Camera::ToPixels(Point cells) const {
  return {now_.origin.x + cells.x * now_.scale, now_.origin.y + cells.y * now_.scale};
}

Point Camera::ToCells(Point pixels) const {
  return {(pixels.x - now_.origin.x) / now_.scale, (pixels.y - now_.origin.y) / now_.scale, floor};
}

Camera::Pose Camera::Fitted() const {
  return Centered({map_.x / 2, map_.y / 2}, 0.94 * std::min(view_.x / map_.x, view_.y / map_.y));
}

Camera::Pose Camera::Centered(Point cells, double scale) const {
  return {{view_.x / 2 - cells.x * scale, view_.y / 2 - cells.y * scale}, scale};
}

double Camera::Limited(double scale) const {
  const double fitted = Fitted().scale;
  const double eight_cells = std::min(view_.x, view_.y) / 8;
  return std::clamp(scale, fitted / 2, std::max(fitted, eight_cells));
}

void Camera::KeepMapInView(Pose& pose) const {
  constexpr double kEdge = 0.1;  // Of the view.
  pose.origin.x =
      std::clamp(pose.origin.x, kEdge * view_.x - map_.x * pose.scale, (1 - kEdge) * view_.x);
  pose.origin.y =
      std::clamp(pose.origin.y, kEdge * view_.y - map_.y * pose.scale, (1 - kEdge) * view_.y);
}

}  // namespace wayline::viewer
