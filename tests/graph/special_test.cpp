#include "graph/special.hpp"

#include <boost/math/special_functions/gamma.hpp>
#include <cmath>

#include "helpers.hpp"

namespace inlier::test {
namespace {

TEST(Special, TheGammaTailsOfALargeShapeEqualThoseInExtendedPrecision) {
  for (const long double shape : {10'001.0L, 3.3e5L, 1e8L}) {
    for (const double sds : {-30.0, -9.9, -2.0, -1e-3, 0.0, 0.7, 9.9, 30.0}) {
      const auto a = static_cast<double>(shape);
      const double x = a + sds * std::sqrt(a);
      EXPECT_NEAR(graph::special::log_gamma_p(a, x), std::log(boost::math::gamma_p(shape, x)),
                  1e-9);
      EXPECT_NEAR(graph::special::log_gamma_q(a, x), std::log(boost::math::gamma_q(shape, x)),
                  1e-9);
    }
  }
}

}  // namespace
}  // namespace inlier::test
