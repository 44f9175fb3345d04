#include "analysis/ranking.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "analysis/leave_one_out.hpp"
#include "sample/weights.hpp"
#include "support/text.hpp"

namespace inlier::analysis {
namespace {

using Entry = Comparison::Entry;
using sampling::normalised_exp;
using sampling::Vector;

// Jeffreys's scale, as Trotta 2008 gives it.
constexpr double weak = 1;
constexpr double moderate = 2.5;
constexpr double strong = 5;
// Smaller differences are not resolved, whatever their stated error (Sivula et al. 2020).
constexpr double least_elpd_difference = 4;
constexpr double resolved_in_errors = 2;

// Pseudo-BMA with the Bayesian bootstrap (Yao et al. 2018), which allows for the scatter of the
// rows.
Vector loo_weights(std::span<const Entry> models, const std::vector<bool>& fitted,
                   std::uint64_t seed) {
  const auto rows = static_cast<double>(std::ranges::count(fitted, true));
  const auto repeats = static_cast<int>(std::clamp(2e7 / rows, 100.0, 2000.0));
  sampling::Random random(seed, sampling::Purpose::bootstrap);
  Vector mean = Vector::Zero(std::ssize(models));
  for (int repeat = 0; repeat < repeats; ++repeat) {
    Vector sums = Vector::Zero(mean.size());
    double total = 0;
    for (std::size_t row = 0; row < fitted.size(); ++row) {
      if (!fitted[row]) continue;
      const double weight = -std::log(random.uniform());
      total += weight;
      double* sum = sums.data();
      for (const Entry& entry : models) *sum++ += weight * entry.loo.by_row[row];
    }
    mean += normalised_exp(sums * (rows / total)) / repeats;
  }
  return mean;
}

std::string joined(std::vector<std::string> names) {
  const std::string last = names.back();
  names.pop_back();
  return listed(names) + " and " + last;
}

std::string conclusion(const Comparison& comparison) {
  const bool by_evidence = comparison.by_evidence;
  const auto behind = [&](std::size_t i) {
    const Entry& entry = comparison.models[i];
    return by_evidence ? entry.log_z_difference : entry.elpd_difference;
  };
  const std::vector<std::size_t> order = ranked(comparison);
  const char* score = by_evidence ? "log Z" : "elpd";
  std::vector<std::string> level;
  double widest = 0;
  for (const std::size_t i : order) {
    const auto [value, error] = behind(i);
    if (-value >= std::max(least_decisive_lead(by_evidence), resolved_in_errors * error)) {
      continue;
    }
    level.push_back(comparison.models[i].name);
    widest = std::abs(value);
  }
  if (level.size() > 1 && by_evidence && widest >= weak) {
    return fmt::format("The errors of log Z are too large to tell {} apart.", joined(level));
  }
  if (level.size() > 1) {
    return fmt::format("The data cannot tell {} apart: their {} differ by {:.2f}{}.", joined(level),
                       score, widest, level.size() > 2 ? " at most" : "");
  }
  const double lead = -behind(order[1]).value;
  std::string strength;
  if (by_evidence) strength = lead < moderate ? " weakly" : " moderately";
  if (by_evidence && lead >= strong) strength = " strongly";
  return fmt::format("The data{} favour {}: its {} is {:.1f} above that of {}.", strength,
                     comparison.models[order[0]].name, score, lead,
                     comparison.models[order[1]].name);
}

}  // namespace

double least_decisive_lead(bool by_evidence) { return by_evidence ? weak : least_elpd_difference; }

std::vector<std::size_t> ranked(const Comparison& comparison) {
  std::vector<std::size_t> order(comparison.models.size());
  std::ranges::iota(order, 0);
  std::ranges::stable_sort(order, std::greater(), [&](std::size_t i) {
    const Entry& entry = comparison.models[i];
    return comparison.by_evidence ? entry.log_z_difference.value : entry.elpd_difference.value;
  });
  return order;
}

void rank(Comparison& comparison, std::span<const Evidence> evidences,
          const std::vector<bool>& fitted, std::uint64_t seed) {
  std::vector<Entry>& models = comparison.models;
  comparison.by_evidence = !evidences.empty();
  const Vector scores = Vector::NullaryExpr(std::ssize(models), [&](Eigen::Index index) {
    const auto i = static_cast<std::size_t>(index);
    return comparison.by_evidence ? evidences[i].log_z : models[i].loo.elpd;
  });
  const auto best = static_cast<std::size_t>(std::ranges::max_element(scores) - scores.begin());
  const Vector probabilities =
      comparison.by_evidence ? normalised_exp(scores) : loo_weights(models, fitted, seed);
  std::vector<double> gaps(fitted.size());
  for (std::size_t i = 0; i < models.size(); ++i) {
    Entry& entry = models[i];
    entry.probability = probabilities[static_cast<Eigen::Index>(i)];
    if (i == best) continue;
    std::ranges::transform(entry.loo.by_row, models[best].loo.by_row, gaps.begin(), std::minus());
    entry.elpd_difference = {entry.loo.elpd - models[best].loo.elpd, error_of_sum(gaps, fitted)};
    if (!comparison.by_evidence) continue;
    entry.log_z_difference = {evidences[i].log_z - evidences[best].log_z,
                              std::hypot(evidences[i].error, evidences[best].error)};
  }
  comparison.conclusion = conclusion(comparison);
}

}  // namespace inlier::analysis
