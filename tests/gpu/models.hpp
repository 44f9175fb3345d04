// Groups with a column for each kind of model, and models that between them use all the device
// code.
#pragma once

#include <fmt/format.h>

#include <array>
#include <cmath>

#include "helpers.hpp"
#include "support/random.hpp"

namespace inlier::test {

/// Each group has a few more rows than the last, and every eleventh row is an outlier.
inline Table varied_table(std::size_t groups, std::size_t rows) {
  std::string text = "star,site,x,y,yerr,decay,count\n";
  sampling::Random random(3, sampling::Purpose::bootstrap);
  for (std::size_t group = 0; group < groups; ++group) {
    for (std::size_t row = 0; row < rows + 3 * group; ++row) {
      const double x = 5 * random.uniform();
      const double error = 0.2 + 0.2 * random.uniform();
      const double noise = (row % 11 == 5 ? 8 : error) * random.normal();
      const auto site = static_cast<double>(row % 3);
      text += fmt::format("{},s{},{},{},{},{},{}\n", group, site, x, 0.1 * site + 1 + 2 * x + noise,
                          error, 9 * std::exp(-x / 1.5) + noise, 1 + random() % 7);
    }
  }
  return table_of(text);
}

inline constexpr std::array varied_models = {
    // The default noise.
    "y ~ a*x + b",
    // Jeffreys's prior, over two observations.
    "a ~ jeffreys()\nk ~ jeffreys()\nb ~ jeffreys()\n"
    "decay ~ a*exp(-x*k) + normal(0, yerr)\ny ~ a*x^b + k + normal(0, yerr)",
    // A hierarchy, and a parameter for each row.
    "tau ~ half_normal(1)\nlevel[site] ~ normal(0, tau)\nt[row] ~ normal(x, 0.1)\n"
    "nu ~ gamma(2, 0.1)\ny ~ level[site] + 2*t[row] + student_t(nu, 0, yerr)",
    // Incomplete gamma and beta functions, and their derivatives.
    "nu ~ uniform(1, 30)\nrate ~ log_normal(0, 1)\nm ~ normal(0, 3)\n"
    "count ~ truncated(poisson(rate*(1 + x)), low=1)\n"
    "y ~ truncated(student_t(nu, m*x, 3), low=-60)",
};

}  // namespace inlier::test
