#include "analysis/verdict.hpp"

#include <gtest/gtest.h>

namespace inlier::analysis {
namespace {

bool trusted(std::size_t parameters, std::size_t high, double r_hat) {
  std::vector estimates(parameters,
                        Estimate{.mean = 0, .ess_bulk = 2000, .ess_tail = 2000, .r_hat = 1});
  for (std::size_t i = 0; i < high; ++i) estimates[i].r_hat = r_hat;
  return judge({.estimates = estimates}).ok;
}

TEST(Judge, AllowsOnlyAsManyHighRHatsAsChanceGives) {
  EXPECT_TRUE(trusted(5, 5, 1.009));
  EXPECT_FALSE(trusted(5, 1, 1.011));
  EXPECT_TRUE(trusted(10'000, 50, 1.015));
  EXPECT_FALSE(trusted(10'000, 200, 1.015));
  EXPECT_FALSE(trusted(10'000, 1, 1.05));
}

}  // namespace
}  // namespace inlier::analysis
