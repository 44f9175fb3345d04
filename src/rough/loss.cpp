#include "rough/loss.hpp"

#include <cmath>
#include <numbers>

namespace inlier::rough {
namespace {

constexpr double outlier_fraction = 0.15;
constexpr double outlier_width = 8;

}  // namespace

Loss::Loss(const Array& squares, bool robust, const Array& trusted) {
  if (!robust) {
    cost = 0.5 * squares.sum();
    weights = Array::Ones(squares.size());
    return;
  }
  const double odds =
      outlier_fraction / (1 - outlier_fraction) * outlier_width * std::sqrt(2 / std::numbers::pi);
  const Array tail = (squares.min(1e200) + outlier_width * outlier_width).inverse();
  const Array good = (-0.5 * squares.min(200)).exp() * (squares < 200).cast<double>();
  const Array both = good + odds * tail;
  cost = (trusted == 0).select(-both.log(), 0.5 * squares).sum();
  weights = (trusted == 0).select((good + 2 * odds * tail.square()) / both, 1);
}

}  // namespace inlier::rough
