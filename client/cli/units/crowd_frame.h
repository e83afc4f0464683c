#pragma once

#include "client/common/positions.h"
#include "wayline/vectors.h"

namespace wayline::cli {

// Between a grid crowd's lengths as the user gives them, which --world changes, and the server's.
class CrowdFrame {
 public:
  explicit CrowdFrame(const Positions& positions) {
    if (!positions.in_world() || positions.on_mesh()) return;
    v1::Layout unplaced = positions.layout();
    const v1::Placement placement = unplaced.placement();
    unplaced.clear_placement();
    if (placement.cell_size() > 0) cell_size_ = placement.cell_size();
    y_sign_ = placement.y_up() ? -1 : 1;
    // One cell's centre is known in both.
    const WorldPosition user = CellToWorld(positions.layout(), {});
    const WorldPosition server = CellToWorld(unplaced, {});
    const Vector2 reach = VelocityToUser({server.x, server.y});
    origin_ = {user.x - reach.x, user.y - reach.y};
  }

  double LengthToServer(double length) const { return length / cell_size_; }
  Vector2 VelocityToServer(Vector2 v) const {
    return {v.x / cell_size_, y_sign_ * v.y / cell_size_};
  }
  Vector2 VelocityToUser(Vector2 v) const { return {v.x * cell_size_, y_sign_ * v.y * cell_size_}; }
  Vector2 PositionToServer(Vector2 p) const {
    return VelocityToServer({p.x - origin_.x, p.y - origin_.y});
  }
  Vector2 PositionToUser(Vector2 p) const {
    const Vector2 reach = VelocityToUser(p);
    return {origin_.x + reach.x, origin_.y + reach.y};
  }

 private:
  double cell_size_ = 1;
  double y_sign_ = 1;
  Vector2 origin_;  // The server's, as the user writes it.
};

}  // namespace wayline::cli
