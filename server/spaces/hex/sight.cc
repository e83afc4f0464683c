#include "server/spaces/hex/sight.h"

#include <algorithm>
#include <functional>

namespace wayline::server {
namespace {

// The dot product of two axial vectors, scaled so that a step's with itself is 2. A hex is then the
// points whose product with each step, measured from its centre, is at most 1.
std::int64_t AxialDot(Cell a, Cell b) {
  const std::int64_t q = a.x;
  const std::int64_t r = a.y;
  return (2 * q + r) * b.x + (q + 2 * r) * b.y;
}

}  // namespace

HexLineWalk::HexLineWalk(const Lattice& lattice, Cell from, Cell to)
    : lattice_(lattice),
      from_(lattice.ToAxial(from)),
      line_(lattice.ToAxial(to) - from_),
      faces_{{{{1, 0}}, {{0, 1}}, {{1, -1}}}} {
  for (Face& face : faces_) {
    if (AxialDot(line_, face.outward) < 0) face.outward = face.outward * -1;
    face.speed = AxialDot(line_, face.outward);
  }
  std::ranges::sort(faces_, std::greater(), &Face::speed);
}

std::int64_t HexLineWalk::Distance(const Face& face) const {
  return 1 + AxialDot(at_, face.outward);
}

std::int64_t HexLineWalk::Compare(const Face& a, const Face& b) const {
  return Distance(a) * b.speed - Distance(b) * a.speed;
}

int HexLineWalk::Exit() const {
  int exit = 0;
  for (int i = 1; i < 3; ++i) {
    if (faces_[i].speed > 0 && Compare(faces_[i], faces_[exit]) < 0) exit = i;
  }
  return exit;
}

double HexLineWalk::ShareAtExit() const {
  const Face& face = faces_[along_edge() ? 0 : Exit()];
  // An edge is as long as the way from a centre to a corner, which is 1 on this scale.
  return static_cast<double>(Distance(face) + (along_edge() ? 1 : 0)) / face.speed;
}

void HexLineWalk::Advance() {
  // A line from a centre that meets two faces equally steeply runs through their corner.
  const bool through_corners = faces_[0].speed == faces_[1].speed;
  if (along_edge()) {
    at_ = at_ + beside_[0] + beside_[1];
    beside_ = {};
  } else if (through_corners) {
    beside_ = {faces_[0].outward, faces_[1].outward};
  } else {
    at_ = at_ + faces_[Exit()].outward;
  }
}

std::optional<Cell> FirstHexBlocker(const Lattice& lattice, const BitGrid& open, Cell from,
                                    Cell to) {
  for (HexLineWalk line(lattice, from, to);; line.Advance()) {
    if (!open.TestAnywhere(line.cell()) && !open.TestAnywhere(line.twin())) return line.cell();
    if (line.done()) return std::nullopt;
  }
}

}  // namespace wayline::server
