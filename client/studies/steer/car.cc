#include "client/studies/steer/car.h"

#include <algorithm>
#include <numbers>

namespace wayline::studies {
namespace {

constexpr double kAcceleration = 5;
constexpr double kBraking = 12;
constexpr double kTurnRate = 5;  // Radians a second.
constexpr double kReverseSpeed = 1;

constexpr double kSlack = 0.02;          // Radians off course that it tolerates at rest,
constexpr double kSlackPerSpeed = 0.04;  // and more for each cell a second.
constexpr double kSharpTurn = 0.6;
constexpr double kCorneringSpeed = 0.5;

}  // namespace

Car::Action Car::Follow(Vector heading, bool brake, double seconds) {
  const double turn =
      std::remainder(std::atan2(heading.y, heading.x) - facing, 2 * std::numbers::pi);
  const Action action = Choose(turn, brake);
  switch (action) {
    case Action::kForward:
      speed = std::min(speed + kAcceleration * seconds, kTopSpeed);
      break;
    case Action::kBack:
      speed = std::max(speed - kAcceleration * seconds, -kReverseSpeed);
      break;
    case Action::kLeft:
    case Action::kRight:
      facing += std::clamp(turn, -kTurnRate * seconds, kTurnRate * seconds);
      break;
    case Action::kBrake:
      speed -= std::clamp(speed, -kBraking * seconds, kBraking * seconds);
      break;
  }
  position = position + AtAngle(facing) * (speed * seconds);
  return action;
}

Car::Action Car::Choose(double turn, bool brake) const {
  if (brake && speed != 0) return Action::kBrake;
  const double slack = kSlack + kSlackPerSpeed * std::abs(speed);
  if (std::abs(turn) < slack) return Action::kForward;
  if (std::abs(turn) > std::numbers::pi - slack && speed <= 0) return Action::kBack;
  if (speed < 0 || (std::abs(turn) > kSharpTurn && speed > kCorneringSpeed)) return Action::kBrake;
  return turn > 0 ? Action::kRight : Action::kLeft;
}

}  // namespace wayline::studies
