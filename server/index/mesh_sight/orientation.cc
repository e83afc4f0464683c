#include "server/index/mesh_sight/orientation.h"

#include <array>
#include <cstddef>

namespace wayline::server {
namespace {

// What rounding takes from a + b.
double LostInSum(double a, double b) {
  const double sum = a + b;
  const double b_as_added = sum - a;
  return (a - (sum - b_as_added)) + (b - b_as_added);
}

// A sum of up to six products, held as terms whose bits do not overlap, the smallest first.
class ExactSum {
 public:
  void AddProduct(double a, double b) {
    const double product = a * b;
    Add(std::fma(a, b, -product));
    Add(product);
  }

  int sign() const {
    if (count_ == 0) return 0;
    return terms_[count_ - 1] > 0 ? 1 : -1;
  }

 private:
  void Add(double carry) {
    std::size_t kept = 0;
    for (std::size_t i = 0; i < count_; ++i) {
      const double lost = LostInSum(carry, terms_[i]);
      carry += terms_[i];
      if (lost != 0) terms_[kept++] = lost;
    }
    if (carry != 0) terms_[kept++] = carry;
    count_ = kept;
  }

  std::array<double, 12> terms_ = {};
  std::size_t count_ = 0;
};

}  // namespace

int OrientationWithoutRounding(Point2 from, Point2 through, Point2 point) {
  ExactSum sum;
  const auto add_cross = [&](Point2 a, Point2 b) {
    sum.AddProduct(a.x, b.z);
    sum.AddProduct(-a.z, b.x);
  };
  const auto subtracts_exactly = [&](Point2 a) {
    return LostInSum(a.x, -from.x) == 0 && LostInSum(a.z, -from.z) == 0;
  };
  if (subtracts_exactly(through) && subtracts_exactly(point)) {
    add_cross(through - from, point - from);
  } else {
    add_cross(from, through);
    add_cross(through, point);
    add_cross(point, from);
  }
  return sum.sign();
}

}  // namespace wayline::server
