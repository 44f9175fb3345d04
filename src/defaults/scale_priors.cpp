#include "defaults/scale_priors.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include <numbers>
#include <ranges>
#include "defaults/formula.hpp"
#include "graph/slopes.hpp"
#include "inlier/summary.hpp"
#include "model/dependencies.hpp"
#include "model/process_term.hpp"

namespace inlier::defaults {
namespace {

using rough::Array;

constexpr double nothing = 1e-60;
// Even on one degree of freedom, a scale is estimated this many times too large once in 400 tables.
// Below that the good noise could only shrink onto a few rows, with the rest called outliers.
constexpr double max_overestimate = 3;

std::string log_uniform(double a, double b) {
  return fmt::format("log_uniform({}, {})", roughly(std::min(a, b)), roughly(std::max(a, b)));
}

std::string half_cauchy(double scale) { return fmt::format("half_cauchy({})", roughly(scale)); }

/// What a parameter adds, in quadrature, to an argument: a power of it.
class Contribution {
 public:
  Contribution(const model::Problem& problem, std::size_t unknown, const Use& use,
               const rough::RoughFit* fit, double probe)
      : probe_(probe) {
    const model::Definition& definition = problem.definition;
    std::vector<double> parameters(problem.dimension(), Estimate::unknown);
    if (fit != nullptr) {
      parameters = fit->sample.curves->parameters(fit->solutions.front().position);
    }
    for (const std::size_t other :
         dependencies(definition, std::span(&use.argument->value, 1)).unknowns) {
      has_company =
          has_company ||
          (other != unknown && std::isnan(parameters[problem.binding.data.coordinates[other]]));
    }
    simd::Rows rows = problem.rows_of(use.owner->plate);
    rows.count = std::min<std::size_t>(rows.count, 10'000);
    const model::Block& block =
        *std::ranges::find(problem.binding.blocks, unknown, &model::Block::unknown);
    const auto squares = [&](double own, double others) {
      std::vector<double> values = parameters;
      std::ranges::replace_if(values, [](double value) { return std::isnan(value); }, others);
      std::ranges::fill(std::span(values).subspan(block.first, block.size), own);
      return Array(rough::values_at(problem, use.argument->value, rows, values).square());
    };
    // Other scales are left out of a sum, but must not be out of a product.
    for (const double others : {nothing, 1.0}) {
      Array base = squares(nothing * probe, others);
      const Array at_probe = squares(probe, others);
      if (!(base.sum() < at_probe.sum())) base.setZero();
      const auto added = [&](const Array& all) { return std::sqrt((all - base).abs().mean()); };
      size_ = added(at_probe);
      power_ = std::log2(added(squares(2 * probe, others)) / size_);
      beside_errors = base.sum() > nothing * at_probe.sum();
      if (size_ > std::sqrt(nothing) * probe && size_ < probe / std::sqrt(nothing) &&
          std::isnormal(power_)) {
        return;
      }
    }
    size_ = probe;
    power_ = 1;
  }

  [[nodiscard]] double value_for(double size) const {
    return probe_ * std::pow(size / size_, 1 / power_);
  }

  bool has_company = false;
  bool beside_errors = false;

 private:
  double probe_;
  double size_ = 1;
  double power_ = 1;
};

// The noise beside a process, which least squares cannot tell from the process itself.
double between_neighbours(const model::Problem& problem, const model::Observation& observation) {
  if (observation.processes.empty()) return HUGE_VAL;
  const std::vector<std::uint32_t> order = sweep_order(problem, observation);
  const Array values =
      rough::values_at(problem, observation.observed, {order.size(), 0, order.data()});
  const Eigen::Index steps = values.size() - 1;
  return steps < 2
             ? HUGE_VAL
             : rough::nonzero_spread(values.tail(steps) - values.head(steps)) / std::numbers::sqrt2;
}

// How far the members of a hierarchy may lie apart: as far as they would move the curve by the
// spread of the data.
double size_of_members(const model::Problem& problem, const model::Unknown& member,
                       const rough::RoughFit* fit, std::span<const NoiseSize> sizes) {
  const std::vector<double> parameters =
      fit == nullptr ? std::vector<double>(problem.dimension(), 1)
                     : fit->sample.curves->parameters(fit->solutions.front().position);
  for (const model::Observation& observation : problem.definition.observations) {
    const Array slopes = rough::values_at(problem, slope(observation.location(), member.leaf),
                                          problem.rows_of(observation.plate), parameters);
    const double size =
        sizes[observation.plate.value_or(0)].spread / std::sqrt(slopes.square().mean());
    if (std::isnormal(size)) return size;
  }
  return 1;
}

}  // namespace

NoiseSize::NoiseSize(const model::Problem& problem, const model::Observation& observation,
                     const rough::RoughFit* fit, const Workers& workers) {
  usual = spread = rough::nonzero_spread(
      rough::values_at(problem, observation.observed, problem.rows_of(observation.plate)));
  bool overstated = true;
  smallest = usual;
  for (std::size_t i = 0; fit != nullptr && i < fit->variance_functions.size(); ++i) {
    const rough::Sample::Segment& segment = fit->sample.segments[i];
    if (segment.part->observation != &observation) continue;
    const rough::Solution& best = fit->solutions.front();
    const double precision = precision_of(fit->sample, best, i, workers);
    variance_function = fit->variance_functions[i];
    exact = fit->exact;
    overstated =
        fit->sample.curves->ties_vectors || !observation.processes.empty() || segment.freedom < 3;
    floor = std::max(precision, segment.part->robust ? segment.rounding : 0);
    quoted = rough::median(segment.of(fit->sample.errors));
    const Array curve = segment.of(fit->sample.observed) - segment.of(best.residuals);
    const Array sds =
        variance_function.compute_variances(curve, segment.of(fit->sample.errors)).sqrt();
    usual = rough::median(sds);
    smallest = std::max(sds.minCoeff(), floor);
    largest_curve = curve.abs().maxCoeff();
    typical_curve = std::exp(curve.abs().max(smallest).log().mean());
    if (segment.part->error || exact || fit->sample.curves->ties_vectors ||
        !observation.processes.empty() || !observation.measured.empty())
      continue;
    least_plausible = variance_function.scale;
    if (variance_function.power > 0) typical_curve = variance_function.typical;
    for (const auto& [function, probability] :
         segment.part->may_grow ? fit_variance_functions(get_scatter(*fit, i, workers))
                                : std::vector<rough::VarianceCandidate>()) {
      const Array shape = function.compute_shape(curve);
      growth_probability += shape.maxCoeff() > 1.5 * shape.minCoeff() ? probability : 0;
      if (probability < 0.01) continue;
      least_plausible =
          std::min(least_plausible,
                   function.scale * function.compute_shape(Array::Constant(1, typical_curve))[0]);
    }
    least_plausible *=
        std::ranges::min(fit->solutions | std::views::transform([&](const rough::Solution& one) {
                           return one.scales.at(i);
                         })) /
        best.scales.at(i);
  }
  least = std::max(floor, std::min((overstated ? 1e-5 : 1e-3) * spread, smallest / 30));
  most = exact ? 1000 * least : std::max(10 * spread, 30 * usual);
}

void add_noise_priors(const Noise& noise, const NoiseSize& size, Priors& priors) {
  std::string& scatter = priors[noise.prefix + "scatter"] =
      log_uniform(std::max(size.least, size.least_plausible / max_overestimate), size.most);
  if (noise.error) scatter = half_cauchy(size.quoted);
  // A tempered likelihood would say too little of the scale, which its weight has allowed for.
  if (noise.weight < 1) {
    scatter = fmt::format("log_normal(log({}), 0.1)",
                          roughly(std::max(size.variance_function.scale, size.quoted / 100)));
  }
  priors[noise.prefix + "power"] = "1.1*beta(6, 1)";
  priors[noise.prefix + "floor"] =
      log_uniform(size.smallest / 3, 2 * std::max(size.largest_curve, size.smallest));
}

std::string scale_prior(const model::Problem& problem, std::size_t unknown, const Use& use,
                        const rough::RoughFit* fit, std::span<const NoiseSize> sizes) {
  const model::Definition& definition = problem.definition;
  const std::string& role = use.argument->argument;
  if (use.range == Use::Range::probability) {
    return role == "fraction" ? "0.5*beta(1, 4)" : "uniform(0, 1)";
  }
  if (role == "nu") return "gamma(2, 0.1)";
  if (role == "sigma" || role == "shape" || role == "dispersion" || role == "a" || role == "b" ||
      use.argument->rule == model::Rule::probability) {
    return "log_normal(0, 3)";
  }
  const auto owns = [&](const model::Factor& factor) { return &factor == use.owner; };
  const auto observation = std::ranges::find_if(definition.observations, owns);
  if (observation == definition.observations.end()) {
    const double size =
        size_of_members(problem, *std::ranges::find_if(definition.unknowns, owns), fit, sizes);
    return half_cauchy(
        Contribution(problem, unknown, use, fit, size).value_for(role == "rate" ? 1 / size : size));
  }
  const NoiseSize& size = sizes[observation->plate.value_or(0)];
  const Contribution adds(problem, unknown, use, fit, size.usual);
  if (role == "rate" || role == "mean") {
    const double usual = observation->noise->discrete() ? size.spread : 1 / size.spread;
    return log_uniform(adds.value_for(1e-4 * usual), adds.value_for(1e4 * usual));
  }
  const bool of_good =
      dependencies(definition, observation->good_noise_expressions()).unknowns.contains(unknown);
  if (!of_good) {
    return log_uniform(
        adds.value_for(3 * std::min(size.usual, between_neighbours(problem, *observation))),
        adds.value_for(100 * std::max(size.most, size.spread)));
  }
  if (adds.beside_errors || adds.has_company) return half_cauchy(adds.value_for(size.usual));
  return log_uniform(adds.value_for(size.least), adds.value_for(size.most));
}

std::optional<std::string> find_hyperprior_of_mean(const model::Problem& problem,
                                                   std::size_t unknown, const rough::RoughFit* fit,
                                                   std::span<const NoiseSize> sizes) {
  if (fit == nullptr) return std::nullopt;
  const graph::Expr leaf = problem.definition.unknowns[unknown].leaf;
  const std::vector<double> parameters =
      fit->sample.curves->parameters(fit->solutions.front().position);
  for (const model::Block& block : problem.binding.blocks) {
    const model::Unknown& member = problem.definition.unknowns[block.unknown];
    const graph::Expr mean = member.cases.front().prior->location();
    if (!mean || !reads(mean, leaf)) continue;
    const Array members =
        Array::Map(&parameters[block.first], static_cast<rough::Index>(block.size)).abs();
    const bool is_logarithmic = mean.op() == graph::Op::exp;
    const graph::Expr predictor = is_logarithmic ? mean.operand(0) : mean;
    if (!members.allFinite()) return std::nullopt;
    const double size = is_logarithmic
                            ? members.log().abs().maxCoeff() + 1
                            : members.maxCoeff() + size_of_members(problem, member, fit, sizes);
    // A coefficient must explain the members from the spread of its own covariate, and offset any
    // other covariate that lies far from zero.
    double covariate_spread = 0;
    double leverage = 1;
    for (const std::size_t other :
         dependencies(problem.definition, std::span(&predictor, 1)).unknowns) {
      const graph::Expr factor = slope(predictor, problem.definition.unknowns[other].leaf);
      if (factor.varies(graph::by_parameter)) return std::nullopt;
      const Array covariate = rough::values_at(problem, factor, problem.rows_of(member.plate));
      const double spread = rough::nonzero_spread(covariate);
      leverage = std::max(leverage, covariate.abs().maxCoeff() / spread);
      if (other == unknown) covariate_spread = spread;
    }
    const double scale = 10 * size * leverage / covariate_spread;
    if (std::isnormal(scale)) return fmt::format("vague({})", roughly(scale));
  }
  return std::nullopt;
}

}  // namespace inlier::defaults
