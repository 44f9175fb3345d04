// Whether new live points rank among the old as independent draws would (Fowlie et al. 2020).
#pragma once

#include "sample/integrand.hpp"

namespace inlier::sampling {

/// Points are replaced many at a time and ranked against the same survivors, so this is a
/// two-sample test: Mann and Whitney's, summed over the rounds.
class InsertionTest {
 public:
  /// All three hold log-likelihoods: the survivors' in ascending order, and each chain's at its
  /// start and its end.
  void add(const Vector& survivors, const Vector& starts, const Vector& ends);

  /// Two-sided.
  [[nodiscard]] double p_value() const;
  /// The correlation of a chain's last rank with its first. Chains that never moved would pass the
  /// test itself perfectly.
  [[nodiscard]] double memory() const;

 private:
  double excess_ = 0;
  double variance_ = 0;
  double products_ = 0;
  double squares_ = 0;
};

}  // namespace inlier::sampling
