#include "rough/rough_fit.hpp"

#include <algorithm>
#include <cmath>

#include "model/dependencies.hpp"
#include "rough/features.hpp"
#include "rough/guesses.hpp"
#include "rough/labelling.hpp"
#include "rough/periods.hpp"
#include "rough/search.hpp"

namespace inlier::rough {
namespace {

constexpr std::size_t rows_to_search = 400;
constexpr std::size_t most_rows_to_search = 30'000;
constexpr std::size_t rows_to_polish = 2000;
constexpr std::size_t most_kept = 8;
constexpr int variance_rounds = 2;
constexpr int count_rounds = 12;
constexpr double wide_range = 100;
constexpr double log_chance_of_rounding = -12;
constexpr double least_exact_share = 0.6;

std::size_t longest(const RowChoice& rows) {
  return std::ranges::max(rows, {}, &std::vector<std::uint32_t>::size).size();
}

// Each goes on downhill from where it is, under the noise of this sample.
std::vector<Solution> polished(const Sample& sample, const std::vector<Solution>& starts,
                               const Workers& workers, std::uint64_t& evaluations) {
  Descent descent(sample, workers);
  std::vector<Solution> found;
  for (const Solution& start : std::span(starts).first(std::min(starts.size(), most_kept))) {
    if (start.cost > starts.front().cost + 3 * negligible_cost) break;
    if (!descent.slopes().move_to(start.position)) continue;
    Solution solution{.position = start.position,
                      .residuals = sample.observed - descent.slopes().curve,
                      .weights = Array::Zero(sample.size()),
                      .squares = 0,
                      .breaches = descent.slopes().breaches,
                      .starts = start.starts};
    const bool leads = found.empty();
    descent.settle(solution, leads ? 200 : 40, leads ? 1e-4 : 1e-2);
    if (leads) descent.least_squares(solution, sample.curves->robust() ? 0 : 200, 1e-10);
    if (leads) descent.settle(solution, 1, 0);
    gather(sample, found, std::move(solution));
  }
  evaluations += descent.slopes().evaluations;
  return found;
}

void adopt_sds(RoughFit& fit, std::size_t part, const Array& sds, double least_scale,
               const Workers& workers) {
  Sample::Segment& segment = fit.sample.segments[part];
  segment.of(fit.sample.shape) = sds;
  segment.log_shape = sds.log().mean() * segment.freedom;
  segment.least_scale = least_scale;
  std::vector<Solution> found = polished(fit.sample, fit.solutions, workers, fit.evaluations);
  if (!found.empty()) fit.solutions = std::move(found);
}

void adopt(RoughFit& fit, std::size_t part, const VarianceFunction& function,
           const Scatter& scatter, const Workers& workers) {
  const Array sds =
      function.compute_variances(scatter.curve, scatter.errors).sqrt().max(scatter.least_sd);
  fit.variance_functions[part] = function;
  adopt_sds(fit, part, sds,
            fit.sample.segments[part].part->error ? 1 : scatter.least_sd / sds.minCoeff(), workers);
}

double penalised_cost(const RoughFit& fit) {
  double cost = fit.solutions.front().cost;
  for (const VarianceFunction& function : fit.variance_functions) cost -= function.log_prior;
  return cost;
}

VarianceFunction fit_constant_variance(const Scatter& scatter) {
  return {.scale = fit_scale(scatter, Array::Ones(scatter.curve.size())).scale};
}

// Alternates between the curve and its likeliest variance function.
void iterate_variance_function(RoughFit& fit, std::size_t part, const Workers& workers) {
  for (int round = 0; round < variance_rounds; ++round) {
    const Scatter scatter = get_scatter(fit, part, workers);
    const VarianceFunction function = fit_variance_functions(scatter).front().function;
    const Array shape = fit.sample.segments[part].of(fit.sample.shape);
    if (function.power == 0 && (shape == shape[0]).all()) {
      fit.variance_functions[part] = function;
      return;
    }
    adopt(fit, part, function, scatter, workers);
  }
}

// Iteratively reweighted least squares, which converges on the maximum-likelihood curve. Beside
// outliers the variance stays above one count's, or every count over a faint curve would be one.
void fit_count_weights(RoughFit& fit, std::size_t part, Expr variance, const Workers& workers) {
  const Sample::Segment& segment = fit.sample.segments[part];
  const Curves& curves = *fit.sample.curves;
  Array sds;
  for (int round = 0; round < count_rounds; ++round) {
    const Array next = values_at(curves.problem, variance, fit.sample.rows_of(part),
                                 curves.parameters(fit.solutions.front().position))
                           .max(segment.part->robust ? 1 : 0.01)
                           .sqrt();
    if (!next.allFinite() || (round > 0 && ((next / sds).log().abs() < 0.05).all())) break;
    // Half a step, since a whole one can swing between two curves.
    sds = round == 0 ? next : Array((sds * next).sqrt());
    adopt_sds(fit, part, sds, 1, workers);
  }
}

void find_variance_function(RoughFit& fit, std::size_t part, const Workers& workers) {
  const Curves::Part& own = *fit.sample.segments[part].part;
  if (own.only_error) return;
  const Scatter scatter = get_scatter(fit, part, workers);
  fit.variance_functions[part] = fit_constant_variance(scatter);
  if (own.error) adopt(fit, part, fit.variance_functions[part], scatter, workers);
  if (own.error || !own.may_grow) return;
  const Expr count_variance = graph::good_part(own.observation->noise)->count_variance();
  if (count_variance &&
      std::ranges::includes(own.unknowns, dependencies(fit.sample.curves->problem.definition,
                                                       std::span(&count_variance, 1))
                                              .unknowns)) {
    fit_count_weights(fit, part, count_variance, workers);
    fit.variance_functions[part] =
        fit_variance_functions(get_scatter(fit, part, workers)).front().function;
    return;
  }
  // A curve that was fitted as if the noise were constant may hide that it grows.
  const std::vector<VarianceCandidate> candidates = fit_variance_functions(scatter);
  const auto growing =
      std::ranges::find_if(candidates, [](const auto& one) { return one.function.power > 0; });
  std::optional<RoughFit> other;
  if (growing != candidates.end()) {
    other = fit;
    adopt(*other, part, growing->function, scatter, workers);
    iterate_variance_function(*other, part, workers);
  }
  fit.variance_functions[part].log_prior = std::ranges::find(candidates, 0, [](const auto& one) {
                                             return one.function.power;
                                           })->function.log_prior;
  if (other && penalised_cost(*other) < penalised_cost(fit)) fit = std::move(*other);
}

// Each row's own size: its error or, if the noise may grow, its value. Empty if neither applies.
Array sizes_of(const Sample& sample) {
  const Curves::Part& part = *sample.segments.front().part;
  if (part.only_error || (!part.error && !part.may_grow)) return {};
  const Array sizes = (part.error ? sample.errors : sample.observed).abs();
  const Index zeros = (sizes == 0).count();
  return zeros == sizes.size() ? Array() : Array(sizes.max(nth_smallest(sizes, zeros)));
}

// Over many decades, a search that weighs rows alike never sees what the faint ones say.
bool has_faint_rows(const Sample& sample) {
  const Array sizes = sizes_of(sample);
  return sizes.size() > 0 && nth_smallest(sizes, sizes.size() * 4 / 5) >
                                 wide_range * nth_smallest(sizes, sizes.size() / 10);
}

void fit_faint_variance(RoughFit& fit, const Workers& workers) {
  if (!fit.sample.segments.front().part->error) {
    iterate_variance_function(fit, 0, workers);
    return;
  }
  for (int round = 0; round < variance_rounds; ++round) {
    const Scatter scatter = get_scatter(fit, 0, workers);
    adopt(fit, 0, fit_constant_variance(scatter), scatter, workers);
  }
}

struct SearchOptions {
  bool weighs_by_size = false;  ///< So that faint rows have a say.
  bool penalises_plateaus = false;
};

RoughFit searched(const Curves& curves, const RowChoice& rows, std::uint64_t seed,
                  const Workers& workers, SearchOptions options) {
  const auto sample_of = [&](RowChoice chosen) {
    Sample sample(curves, std::move(chosen));
    sample.penalises_plateaus = options.penalises_plateaus;
    if (const Array sizes = options.weighs_by_size ? sizes_of(sample) : Array(); sizes.size() > 0) {
      sample.shape = sizes;
      sample.segments.front().least_scale = curves.parts.front().error ? 1 : 1e-14;
    }
    return sample;
  };
  const bool has_places = std::ranges::any_of(roles_of(curves), &Role::is_place);
  const Transits transits(curves, rows, workers);
  std::uint64_t evaluations = 0;
  std::vector<Solution> found;
  std::size_t count =
      std::max(rows_to_search, std::min(20 * curves.slots.size(), 1000 + 3 * curves.slots.size()));
  // Where several curves fit a few rows about equally, none may be real.
  for (;; count *= 8) {
    const RowChoice few = transits.with_dips(rows, thinned(rows, count, seed));
    found = search(sample_of(has_places ? with_features(curves, rows, few) : few), transits, seed,
                   workers, evaluations);
    const bool clear = found.size() < 3 || found[2].cost > found[0].cost + negligible_cost;
    if (clear || curves.size() == curves.linear || count >= longest(rows) ||
        8 * count > most_rows_to_search) {
      break;
    }
  }
  RoughFit fit{.sample = sample_of(thinned(
                   rows, has_places ? most_rows_to_search : std::max(count, rows_to_polish), seed)),
               .variance_functions = std::vector<VarianceFunction>(rows.size()),
               .evaluations = evaluations};
  fit.solutions = polished(fit.sample, found, workers, fit.evaluations);
  return fit;
}

// Rounded values may hide some noise, but not if none of them is a step or two off the curve.
bool made_exact(RoughFit& fit, const Workers& workers) {
  Sample& sample = fit.sample;
  const Solution& best = fit.solutions.front();
  if (sample.segments.size() > 1 || sample.segments.front().part->error) return false;
  Sample::Segment& segment = sample.segments.front();
  const double reach = segment.rounding > 0
                           ? 10 * segment.rounding
                           : 1000 * median(best.residuals.abs()) + segment.least_scale;
  const Array near =
      (best.residuals.abs() <= (segment.part->robust ? reach : infinity)).cast<double>();
  const auto spare = near.sum() - static_cast<double>(sample.curves->size());
  if (spare < (near.all() ? 1 : 3) || near.mean() < least_exact_share) return false;
  Descent descent(sample, workers);
  Solution exact = descent.project(best.position, near);
  descent.least_squares(exact, 20, 1e-3);
  if (!exact.found()) return false;
  const double precision = precision_of(sample, exact, 0, workers);
  const double largest = (near * exact.residuals).abs().maxCoeff();
  if (!(largest < precision)) {
    // Rows that rounding had scattered would hardly all lie so near the curve.
    if (spare * std::log(largest / segment.rounding) < log_chance_of_rounding) {
      segment.rounding = segment.least_scale = largest / std::sqrt(12);
      descent.settle(exact, 20, 1e-3);
      fit.solutions = {exact};
    }
    return false;
  }
  segment.rounding = 0;
  segment.least_scale = precision;
  descent.settle(exact, 0, 0);
  fit.solutions = {exact};
  fit.variance_functions = {{.scale = precision}};
  return true;
}

// A period's prior is even in its logarithm, so each peak's share falls with its frequency.
void rank(RoughFit& fit) {
  for (const Frequency& frequency : frequencies_of(*fit.sample.curves)) {
    for (Solution& solution : fit.solutions) {
      solution.cost +=
          std::log(std::max(1.0, frequency.cycles_at(solution.position[frequency.slot])));
    }
  }
  std::ranges::stable_sort(fit.solutions, {}, &Solution::cost);
  std::erase_if(fit.solutions, [least = fit.solutions.front().cost](const Solution& solution) {
    return solution.cost > least + negligible_cost;
  });
}

// Of solutions with the very same curve, those with the fewest negative values stay. Aliases of a
// period are alike too, but are different answers.
void remove_mirror_images(RoughFit& fit) {
  if (!fit.sample.curves->oscillations.empty()) return;
  const std::vector<Solution> all = fit.solutions;
  std::erase_if(fit.solutions, [&](const Solution& one) {
    return std::ranges::any_of(all, [&](const Solution& other) {
      return (other.position.array() < 0).count() < (one.position.array() < 0).count() &&
             other.cost < one.cost + 1 &&
             (one.weights * (one.residuals - other.residuals)).square().sum() < 0.1;
    });
  });
}

void finish_solutions(RoughFit& fit, const Workers& workers) {
  rank(fit);
  fit.crowded = fit.solutions.size() == most_kept &&
                fit.solutions.back().cost < fit.solutions.front().cost + negligible_cost / 2;
  for (Solution& solution : fit.solutions) relabel(fit.sample, solution, workers);
  remove_mirror_images(fit);
}

}  // namespace

Scatter get_scatter(const RoughFit& fit, std::size_t part, const Workers& workers) {
  const Sample& sample = fit.sample;
  const Solution& solution = fit.solutions.front();
  const Sample::Segment& segment = sample.segments[part];
  return {.curve = segment.of(sample.observed) - segment.of(solution.residuals),
          .residuals = segment.of(solution.residuals),
          .errors = segment.of(sample.errors),
          .trusted = segment.of(sample.trusted),
          .freedom = segment.freedom,
          .least_sd = std::max(segment.part->robust && !segment.part->error ? segment.rounding : 0,
                               precision_of(sample, solution, part, workers)),
          .robust = segment.part->robust};
}

Array refit_as_counts(RoughFit fit, std::size_t part, const Workers& workers) {
  fit_count_weights(fit, part, fit.sample.segments[part].part->curve, workers);
  return get_scatter(fit, part, workers).curve;
}

double precision_of(const Sample& sample, const Solution& solution, std::size_t part,
                    const Workers& workers) {
  Slopes slopes(sample, workers);
  slopes.move_to(solution.position);
  Array sizes = slopes.curve.abs();
  for (Index i = 0; i < solution.position.size(); ++i) {
    const Array share = (slopes.by_slot.col(i).array() * solution.position[i]).abs();
    sizes += share.isFinite().select(share, 0);
  }
  const double largest = sample.segments[part].of(sizes).maxCoeff();
  return 16 * std::numeric_limits<double>::epsilon() * (largest > 0 ? largest : 1);
}

RoughFit rough_fit(const Curves& curves, const RowChoice& rows, std::uint64_t seed,
                   const Workers& workers) {
  RoughFit fit = searched(curves, rows, seed, workers, {});
  if (fit.solutions.empty()) return fit;
  fit.exact = made_exact(fit, workers);
  for (std::size_t part = 0; part < rows.size() && !fit.exact; ++part)
    find_variance_function(fit, part, workers);
  if (!fit.exact && curves.size() > curves.linear && rows.size() == 1 &&
      has_faint_rows(fit.sample)) {
    RoughFit other = searched(curves, rows, seed, workers, {.weighs_by_size = true});
    const bool fits = !other.solutions.empty();
    if (fits) fit_faint_variance(other, workers);
    const std::uint64_t evaluations = fit.evaluations + other.evaluations;
    if (fits && penalised_cost(other) < penalised_cost(fit) - 1) fit = std::move(other);
    fit.evaluations = evaluations;
  }
  finish_solutions(fit, workers);
  return fit;
}

std::optional<RoughFit> refit_off_plateaus(RoughFit fit, std::uint64_t seed,
                                           const Workers& workers) {
  const double least_cost = fit.solutions.front().cost;
  RoughFit other =
      searched(*fit.sample.curves, fit.sample.rows, seed, workers, {.penalises_plateaus = true});
  // A start may already lie on a plateau, where no step has to be taken.
  double least_penalised_cost = infinity;
  for (const Solution& one : other.solutions)
    least_penalised_cost = std::min(least_penalised_cost, one.cost - one.log_response);
  std::erase_if(other.solutions, [&](const Solution& one) {
    return one.cost - one.log_response > least_penalised_cost + negligible_cost / 2;
  });
  fit.sample.penalises_plateaus = true;
  fit.evaluations = other.evaluations;
  fit.solutions = polished(fit.sample, other.solutions, workers, fit.evaluations);
  if (fit.solutions.empty()) return std::nullopt;
  finish_solutions(fit, workers);
  if (fit.solutions.front().cost > least_cost + negligible_cost / 2) return std::nullopt;
  return fit;
}

}  // namespace inlier::rough
