#include "client/studies/steer/car.h"

#include <algorithm>
#include <numbers>

namespace wayline::studies {
namespace {

constexpr double kAcceleration = 5;
constexpr double kBraking = 12;
constexpr double kTurnRate = 5;  // Radians a second.
constexpr double kReverseSpeed = 1;

constexpr double kOnCourse = 0.15;  // Radians.
constexpr double kSharpTurn = 0.6;
constexpr double kCorneringSpeed = 0.5;

}  // namespace

Car::Action Car::Choose(Vector heading, bool brake) const {
  if (brake && speed != 0) return Action::kBrake;
  const double turn =
      std::remainder(std::atan2(heading.y, heading.x) - facing, 2 * std::numbers::pi);
  if (std::abs(turn) < kOnCourse) return Action::kForward;
  // It backs off for a moment, and turns round once it is under way.
  if (std::abs(turn) > std::numbers::pi - kOnCourse && std::abs(speed) < kCorneringSpeed) {
    return Action::kBack;
  }
  if (std::abs(turn) > kSharpTurn && speed > kCorneringSpeed) return Action::kBrake;
  return turn > 0 ? Action::kRight : Action::kLeft;
}

void Car::Do(Action action, double seconds) {
  switch (action) {
    case Action::kForward:
      speed = std::min(speed + kAcceleration * seconds, kTopSpeed);
      break;
    case Action::kBack:
      speed = std::max(speed - kAcceleration * seconds, -kReverseSpeed);
      break;
    case Action::kLeft:
      facing -= kTurnRate * seconds;
      break;
    case Action::kRight:
      facing += kTurnRate * seconds;
      break;
    case Action::kBrake:
      speed -= std::clamp(speed, -kBraking * seconds, kBraking * seconds);
      break;
  }
  position = position + AtAngle(facing) * (speed * seconds);
}

}  // namespace wayline::studies
