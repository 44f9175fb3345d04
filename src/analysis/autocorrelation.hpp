// The effective sample size of a set of chains (Vehtari et al. 2021, section 3.2).
#pragma once

#include <cstddef>
#include <span>

namespace inlier::analysis {

/// `values` holds at least two chains of equal length, one after another. Both functions leave each
/// chain shifted by its mean.
struct Mixing {
  double r_hat = 0;
  double effective_size = 0;
};
Mixing mixing(std::span<double> values, std::size_t chains);
double r_hat(std::span<double> values, std::size_t chains);

}  // namespace inlier::analysis
