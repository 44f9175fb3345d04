#include "figure/axes.hpp"

#include <random>

#include "figure/lettering.hpp"
#include "helpers.hpp"

namespace inlier::test {
namespace {

using figure::Axis;
using figure::flattened;
using figure::plain;

Axis axis_for(figure::AxisPlan plan, double length = 560) {
  plan.title = plain("t");
  return panel_of(length, 100, plan, {}).x;
}

std::vector<std::string> labels_of(const Axis& axis) {
  std::vector<std::string> labels;
  for (const figure::Tick& tick : axis.ticks) {
    if (!tick.label.empty()) labels.push_back(flattened(tick.label));
  }
  return labels;
}

std::string title_of(const Axis& axis) {
  std::string title;
  for (const figure::Text& line : axis.title) title += flattened(line);
  return title;
}

std::string with_hyphens(std::string text) {
  for (std::size_t at = 0; (at = text.find("−")) != std::string::npos;) text.replace(at, 3, "-");
  return text;
}

// As a reader would: the label, times the factor, plus the offset.
double read_off(const Axis& axis, const figure::Tick& tick) {
  const std::string title = with_hyphens(title_of(axis));
  double value = std::stod(with_hyphens(flattened(tick.label)));
  if (const auto at = title.find("10^"); at != std::string::npos) {
    value *= std::pow(10.0, std::stoi(title.substr(at + 3)));
  }
  if (const auto at = title.find("t - "); at != std::string::npos) {
    value += std::stod(title.substr(at + 4));
  }
  if (const auto at = title.find("t + "); at != std::string::npos) {
    value -= std::stod(title.substr(at + 4));
  }
  return value;
}

TEST(Axes, HaveRoundTicksAndAnOffsetForJulianDates) {
  EXPECT_THAT(labels_of(axis_for({{-3, 103}})), ElementsAre("0", "20", "40", "60", "80", "100"));
  const Axis dates = axis_for({{2458323.3, 2458353.2}});
  EXPECT_EQ(title_of(dates), "t − 2458300");
  EXPECT_THAT(labels_of(dates), ElementsAre("25", "30", "35", "40", "45", "50"));
  EXPECT_EQ(title_of(axis_for({{1958, 2021}})), "t");
  EXPECT_EQ(title_of(axis_for({{1e-15, 7e-15}})), "t / 10^−15");
  EXPECT_THAT(labels_of(axis_for({.range = {0.8, 3.2}, .whole = true})),
              ElementsAre("1", "2", "3"));
}

TEST(Axes, LogarithmicOnesLabelDecades) {
  EXPECT_THAT(labels_of(axis_for({.range = {0.05, 3000}, .log = true})),
              ElementsAre("0.1", "1", "10", "100", "1000"));
  EXPECT_THAT(labels_of(axis_for({.range = {1e-60, 1e41}, .log = true})),
              testing::Contains("10^−11"));
  const Axis flipped = axis_for({.range = {1, 100}, .log = true, .flipped = true});
  EXPECT_DOUBLE_EQ(flipped.fraction(100), 0);
  EXPECT_DOUBLE_EQ(flipped.fraction(10), 0.5);
}

TEST(Axes, AnyRangeCanBeReadOffItsLabels) {
  std::mt19937 random(1);
  const auto between = [&](double low, double high) {
    return std::uniform_real_distribution(low, high)(random);
  };
  for (int trial = 0; trial < 4000; ++trial) {
    const double span = std::pow(10, between(-20, 20));
    const double low = (trial % 2 == 0 ? 1 : -1) * span * std::pow(10, between(-2, 9));
    const bool tight = trial % 3 == 0;
    const Axis axis = axis_for(
        {.range = {low, low + span}, .flipped = trial % 5 == 0, .tight = tight}, tight ? 120 : 560);
    SCOPED_TRACE(testing::Message() << low << " + " << span << ", " << title_of(axis));
    ASSERT_GE(labels_of(axis).size(), 2);
    for (const figure::Tick& tick : axis.ticks) {
      if (tick.label.empty()) continue;
      ASSERT_NEAR(read_off(axis, tick), tick.value, 1e-5 * span);
      ASSERT_NEAR(axis.fraction(tick.value), 0.5, 0.5 + 1e-5);
    }
  }
}

TEST(Axes, DegenerateRangesStillHaveALength) {
  for (const figure::Range range : {figure::Range(),
                                    {5, 5},
                                    {0, 0},
                                    {-1e308, 1e308},
                                    {1, 1 + 3e-16},
                                    {1e-320, 2e-320},
                                    {1e308, 1.5e308}}) {
    for (const bool log : {false, true}) {
      const Axis axis = axis_for({.range = range, .log = log});
      EXPECT_LT(axis.from, axis.to) << range.low;
      EXPECT_NEAR(axis.fraction(axis.to), 1, 1e-9) << range.low;
      EXPECT_FALSE(labels_of(axis).empty()) << range.low;
    }
  }
}

}  // namespace
}  // namespace inlier::test
