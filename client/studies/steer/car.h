#pragma once

#include "client/studies/steer/arena.h"

namespace wayline::studies {

// The paper's two-wheeled car, which does one thing at a time. It can turn on the spot.
struct Car {
  enum class Action { kForward, kBack, kLeft, kRight, kBrake };

  static constexpr double kRadius = 0.4;
  static constexpr double kTopSpeed = 3;

  Body body() const { return {position, kRadius, AtAngle(facing) * speed}; }

  // Does for `seconds` what best follows the service's advice, and returns what that was.
  Action Follow(Vector heading, bool brake, double seconds);
  // `turn` is the angle from its facing to the heading.
  Action Choose(double turn, bool brake) const;

  Vector position;
  double facing = 0;  // In radians from +x, turning toward +y: to the right, on screen.
  double speed = 0;   // Negative in reverse.
};

}  // namespace wayline::studies
