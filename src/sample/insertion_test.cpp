#include "sample/insertion_test.hpp"

#include <algorithm>
#include <cmath>

namespace inlier::sampling {

void InsertionTest::add(const Vector& survivors, const Vector& starts, const Vector& ends) {
  const auto old = static_cast<double>(survivors.size());
  const auto fresh = static_cast<double>(ends.size());
  // From −1/2 to 1/2; ties share their mean.
  const auto rank = [&](double value) {
    const auto [first, last] = std::ranges::equal_range(survivors, value);
    return static_cast<double>((first - survivors.begin()) + (last - survivors.begin())) /
               (2 * old) -
           0.5;
  };
  double sum = 0;
  for (Index i = 0; i < ends.size(); ++i) {
    const double before = rank(starts[i]);
    const double after = rank(ends[i]);
    sum += after;
    products_ += before * after;
    squares_ += before * before;
  }
  // Each round counts by the inverse of its variance.
  const double precision = 12 * old * fresh / (old + fresh + 1);
  excess_ += precision * sum / fresh;
  variance_ += precision;
}

double InsertionTest::p_value() const {
  return variance_ == 0 ? 1 : std::erfc(std::abs(excess_) / std::sqrt(2 * variance_));
}

double InsertionTest::memory() const { return squares_ == 0 ? 0 : products_ / squares_; }

}  // namespace inlier::sampling
