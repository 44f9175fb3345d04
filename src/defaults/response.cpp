#include "defaults/response.hpp"

#include <algorithm>
#include <cmath>

#include "graph/special.hpp"
#include "simd/sort.hpp"

namespace inlier::defaults {
namespace {

using graph::special::log_gamma;
using rough::Array;
using rough::Index;

// A tie is this many times as frequent as any value between the two extremes.
constexpr Index min_tie_ratio = 3;
constexpr Index min_distinct_count = 4;
// Whole numbers are often measurements, and many counts are as well fitted by normal noise.
constexpr double log_odds_against_counts = 2;

bool are_counts(const Array& values) { return (values >= 0 && values == values.round()).all(); }

// `sorted` is ascending.
std::optional<TiedValue> find_tied_minimum(const Array& sorted) {
  const auto count_run = [&](Index first) {
    return std::upper_bound(sorted.begin() + first, sorted.end(), sorted[first]) - sorted.begin() -
           first;
  };
  const Index count = count_run(0);
  Index distinct_count = 0;
  for (Index next = count; next < sorted.size(); ++distinct_count) {
    const Index run = count_run(next);
    next += run;
    if (next < sorted.size() && count < min_tie_ratio * run) return std::nullopt;
  }
  if (distinct_count < min_distinct_count) return std::nullopt;
  const double gap = sorted[count] - sorted[0];
  // A value far from all the others is a code such as -9999, and so an ordinary outlier.
  if (gap > 2 * (sorted[(count + sorted.size()) / 2] - sorted[count])) return std::nullopt;
  const double step = std::clamp(rough::rounding_step(sorted), gap / 10, gap);
  return TiedValue{sorted[0], sorted[count] - step / 2, static_cast<std::size_t>(count)};
}

// Each family gets the same allowance for outliers: 5% from a wide geometric distribution.
double sum_log_mixture(const Array& probabilities, const Array& counts) {
  const double mean = 3 * (counts.mean() + 1);
  return (0.95 * probabilities +
          0.05 / (mean + 1) * (counts * std::log(mean / (mean + 1))).max(-50).exp())
      .log()
      .sum();
}

double compute_count_log_likelihood(const Array& counts, const Array& means) {
  double best = -rough::infinity;
  for (const double dispersion : {1e4, 100.0, 25.0, 8.0, 3.0, 1.0}) {
    const Array constants = counts.unaryExpr(
        [&](double count) { return log_gamma(count + dispersion) - log_gamma(count + 1); });
    const Array logarithms = constants - log_gamma(dispersion) +
                             counts * (means / (means + dispersion)).log() -
                             dispersion * (means / dispersion).log1p();
    best = std::max(best, sum_log_mixture(logarithms.exp(), counts));
  }
  return best;
}

double compute_rounded_log_likelihood(const Array& counts, const Array& curve, const Array& sds) {
  const auto compute_cdf = [&](double offset) -> Array {
    return ((offset - (counts - curve).abs()) / sds).unaryExpr([](double z) {
      return std::exp(graph::special::log_normal_cdf(z));
    });
  };
  return sum_log_mixture(compute_cdf(0.5) - compute_cdf(-0.5), counts);
}

}  // namespace

std::optional<TiedValue> find_tied_value(const Array& observed) {
  Array sorted = observed;
  if (!sorted.allFinite()) return std::nullopt;
  simd::sort({sorted.data(), static_cast<std::size_t>(sorted.size())});
  // The zeros among small counts are counts too.
  if (are_counts(sorted) && (sorted == sorted[0] + 1).any()) return std::nullopt;
  if (const std::optional<TiedValue> lowest = find_tied_minimum(sorted)) return lowest;
  return find_tied_minimum(-sorted.reverse()).transform([](const TiedValue& mirrored) {
    return TiedValue{-mirrored.value, -mirrored.threshold, mirrored.count};
  });
}

Family choose_family(const rough::RoughFit& fit, std::size_t part, const Workers& workers) {
  const rough::Curves& curves = *fit.sample.curves;
  const model::Observation& observation = *curves.parts[part].observation;
  const Array all = rough::values_at(curves.problem, observation.observed,
                                     curves.problem.rows_of(observation.plate));
  // Whole numbers that were rounded to tens are measurements.
  if (!are_counts(all) || rough::rounding_step(all) > 1.5) return Family::normal;
  if (all.maxCoeff() == 1 && all.minCoeff() == 0) return Family::binary;
  const rough::Sample::Segment& segment = fit.sample.segments[part];
  const Array counts = segment.of(fit.sample.observed);
  const Array curve = counts - segment.of(fit.solutions.front().residuals);
  const Array sds =
      fit.variance_functions[part].compute_variances(curve, segment.of(fit.sample.errors)).sqrt();
  const Array means = rough::refit_as_counts(fit, part, workers).max(0.01);
  const double gain = compute_count_log_likelihood(counts, means) -
                      compute_rounded_log_likelihood(counts, curve, sds);
  return gain > log_odds_against_counts ? Family::count : Family::normal;
}

}  // namespace inlier::defaults
