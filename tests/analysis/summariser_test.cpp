#include "analysis/summariser.hpp"

#include <cmath>
#include <nlohmann/json.hpp>
#include <random>

#include "helpers.hpp"

namespace inlier::test {
namespace {

TEST(Summariser, EqualsArviz) {
  const auto reference =
      nlohmann::json::parse(contents(in_project("tests/analysis/arviz_reference.json")));
  ASSERT_FALSE(reference["cases"].empty());
  for (const auto& expected : reference["cases"]) {
    SCOPED_TRACE(expected["case"].dump());
    const auto [chains, draws, memory, offset, step] =
        expected["case"].get<std::tuple<std::size_t, std::size_t, double, double, double>>();
    std::minstd_rand random(1);
    std::vector<double> values;
    double value = 0;
    for (std::size_t chain = 0; chain < chains; ++chain) {
      for (std::size_t draw = 0; draw < draws; ++draw) {
        value = memory * value + (static_cast<double>(random()) / 2147483647 - 0.5);
        values.push_back((step > 0 ? std::floor(value / step) * step : value) +
                         offset * static_cast<double>(chain));
      }
    }
    Estimate e;
    analysis::Summariser(chains, draws, 0.9).summarise(values, e);
    for (const auto& [name, found] : {std::pair{"ess_bulk", e.ess_bulk},
                                      {"ess_tail", e.ess_tail},
                                      {"r_hat", e.r_hat},
                                      {"low", e.low},
                                      {"high", e.high},
                                      {"q16", e.q16},
                                      {"median", e.median},
                                      {"mean", e.mean},
                                      {"sd", e.sd}}) {
      EXPECT_NEAR(found, expected[name].get<double>(), 1e-9 * (1 + std::abs(found))) << name;
    }
  }
}

}  // namespace
}  // namespace inlier::test
