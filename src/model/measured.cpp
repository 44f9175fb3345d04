#include "model/measured.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "graph/slopes.hpp"
#include "model/quoted_error.hpp"

namespace inlier::model {
namespace {

// Unlike a plain product, it vanishes from the graph with either factor.
Expr times(Expr a, Expr b) { return a.number() == 0 || b.number() == 0 ? a.constant(0) : a * b; }

}  // namespace

std::vector<Measurement> measurements_in(const Definition& definition,
                                         std::span<const Expr> expressions) {
  std::vector<Measurement> found;
  if (definition.measurements.empty()) return found;
  std::vector<Expr> roots(expressions.begin(), expressions.end());
  // A population is lowered before the call that it is an argument of.
  for (std::size_t i = definition.measurements.size(); i-- > 0;) {
    const Measurement& one = definition.measurements[i];
    if (std::ranges::none_of(roots, [&](Expr root) { return reads(root, one.marker); })) continue;
    found.insert(found.begin(), one);
    roots.push_back(one.mean);
  }
  return found;
}

TrueInputs::TrueInputs(const Definition& definition, Observation& observation)
    : noise_(observation.noise) {
  std::vector<Expr> read = observation.whole_curve().expressions();
  if (!definition.measurements.empty()) {
    read.append_range(noise_->log_density(observation.observed));
  }
  inputs_ = observation.measured = measurements_in(definition, read);
  if (inputs_.empty()) return;
  if (!observation.processes.empty()) {
    definition.source.fail(inputs_.front().span,
                           "measured(…) cannot be used in or beside a Gaussian process");
  }
  for (const Measurement& input : inputs_) {
    for (const Observation& other : definition.observations) {
      if (!std::ranges::contains(other.measured, input.marker, &Measurement::marker)) continue;
      definition.source.fail(input.span, "one measured value cannot be in two observations");
    }
    markers_.push_back(input.marker);
    observation.requirements.append_range(input.requirements);
  }
  belief_.means.assign(inputs_.size() + 1, definition.graph->constant(0));
  belief_.covariance.assign(inputs_.size() + 1, belief_.means);
  belief_.covariance.back().back() = definition.graph->constant(1);
  for (std::size_t i = 0; i < inputs_.size(); ++i) take_in(i, observation);
  for (std::size_t i = 0; i < inputs_.size(); ++i) at_means_.replace(markers_[i], belief_.means[i]);
  blur_noise(definition, observation);
}

TrueInputs::Belief TrueInputs::with_population(std::size_t input,
                                               const graph::ScaledNormal& part) const {
  Belief belief = belief_;
  graph::Substitution at_earlier_means;
  for (std::size_t k = 0; k < input; ++k) at_earlier_means.replace(markers_[k], belief.means[k]);
  const Measurement& one = inputs_[input];
  const std::vector<Expr> on_earlier = slopes(one.mean, markers_);
  const auto through_earlier = [&](std::size_t j) {
    Expr sum = one.mean.constant(0);
    for (std::size_t k = 0; k < input; ++k) {
      sum = sum + times(at_earlier_means(on_earlier[k]), belief.covariance[k][j]);
    }
    return sum;
  };
  for (std::size_t j = 0; j < belief.means.size(); ++j) {
    if (j != input) belief.covariance[input][j] = belief.covariance[j][input] = through_earlier(j);
  }
  belief.covariance[input][input] = square(one.sd * part.sd) + through_earlier(input);
  belief.means[input] = at_earlier_means(one.mean) + times(one.sd, part.mean);
  return belief;
}

// A Kalman update by: measured = true + error·(ρ·(the error of y) + √(1 - ρ²)·(noise of its own)).
graph::Terms TrueInputs::learn_from(std::size_t input, Belief& belief) const {
  auto& [means, covariance] = belief;
  const Measurement& one = inputs_[input];
  const Expr shared = times(one.error, one.rho);
  std::vector<Expr> with_value;
  for (const std::vector<Expr>& row : covariance) {
    with_value.push_back(row[input] + times(shared, row.back()));
  }
  const Expr variance =
      with_value[input] + times(shared, with_value.back()) + (square(one.error) - square(shared));
  const Expr surprise = one.marker.operand(0) - (means[input] + times(shared, means.back()));
  for (std::size_t i = 0; i < means.size(); ++i) {
    const Expr gain = times(with_value[i], reciprocal(variance));
    means[i] = means[i] + times(gain, surprise);
    for (std::size_t j = 0; j <= i; ++j) {
      covariance[i][j] = covariance[j][i] = covariance[i][j] - times(gain, with_value[j]);
    }
  }
  return {-0.5 * (square(surprise) / variance), -0.5 * log(variance),
          variance.constant(-0.5 * std::log(2 * std::numbers::pi))};
}

// Each part of the population gives a belief. They are merged into one with their mean and
// covariance.
void TrueInputs::take_in(std::size_t input, Observation& observation) {
  Belief merged;
  graph::Terms density;
  for (const graph::Component& part : components(inputs_[input].shape)) {
    Belief own =
        with_population(input, part.distribution->scaled_normal().value_or(graph::ScaledNormal()));
    graph::Terms terms = learn_from(input, own);
    terms.push_back(log(part.weight));
    if (density.empty()) {
      std::tie(merged, density) = std::pair(std::move(own), std::move(terms));
      continue;
    }
    const Expr share = logistic(total(terms) - total(density));
    density = {log_add_exp(total(density), total(terms))};
    const auto apart = [](Expr a, Expr b) { return a == b ? a.constant(0) : a - b; };
    std::vector<Expr> gaps;
    std::ranges::transform(own.means, merged.means, std::back_inserter(gaps), apart);
    for (std::size_t i = 0; i < gaps.size(); ++i) {
      merged.means[i] = merged.means[i] + times(share, gaps[i]);
      for (std::size_t j = 0; j < gaps.size(); ++j) {
        Expr& held = merged.covariance[i][j];
        held = held + times(share, apart(own.covariance[i][j], held) +
                                       times(1 - share, times(gaps[i], gaps[j])));
      }
    }
  }
  belief_ = std::move(merged);
  observation.input_terms.append_range(density);
}

TrueInputs::Blur TrueInputs::blur_of(Expr curve, Expr error_of_y) const {
  const Expr zero = curve.constant(0);
  const std::size_t last = inputs_.size();
  std::vector<Expr> first = slopes(curve, markers_);
  Blur blur{times(error_of_y, belief_.means[last]), -square(error_of_y)};
  // With H the second derivatives, the mean gains tr(HΣ)/2 and the variance tr(HΣHΣ)/2.
  std::vector bends(last, std::vector(last, zero));
  for (std::size_t i = 0; i < last; ++i) {
    const std::vector<Expr> second = slopes(first[i], markers_);
    for (std::size_t j = 0; j < last; ++j) {
      for (std::size_t k = 0; k < last; ++k) {
        bends[i][j] = bends[i][j] + times(second[k], belief_.covariance[k][j]);
      }
    }
    blur.shift = blur.shift + 0.5 * bends[i][i];
  }
  for (std::size_t i = 0; i < last; ++i) {
    for (std::size_t j = 0; j < last; ++j) {
      blur.variance = blur.variance + 0.5 * times(bends[i][j], bends[j][i]);
    }
  }
  first.push_back(error_of_y);
  for (std::size_t i = 0; i <= last; ++i) {
    for (std::size_t j = 0; j <= last; ++j) {
      blur.variance = blur.variance + times(times(first[i], first[j]), belief_.covariance[i][j]);
    }
  }
  return blur;
}

// By differences, which see a step where derivatives do not.
Expr TrueInputs::bending_of(Expr curve) {
  Expr sum = curve.constant(0);
  for (std::size_t i = 0; i < inputs_.size(); ++i) {
    const auto moved = [&](double sds) {
      graph::Substitution there;
      for (std::size_t k = 0; k < inputs_.size(); ++k) {
        there.replace(markers_[k], k == i ? belief_.means[k] + sds * sqrt(belief_.covariance[k][k])
                                          : belief_.means[k]);
      }
      return there(curve);
    };
    sum = sum + 0.5 * square(moved(1) + moved(-1) - 2 * moved(0));
  }
  return sum;
}

void TrueInputs::blur_noise(const Definition& definition, Observation& observation) {
  const Expr zero = definition.graph->constant(0);
  const graph::DistributionPtr good = graph::good_part(observation.noise);
  const auto correlated =
      std::ranges::find_if(inputs_, [](const Measurement& one) { return one.rho.number() != 0; });
  const Expr error_of_y = correlated == inputs_.end() ? zero : quoted_error(*good);
  if (!error_of_y) {
    definition.source.fail(correlated->span,
                           "rho is a correlation with the quoted error of y, and this noise has "
                           "none. Write it as normal(0, yerr) or normal(0, hypot(yerr, scatter)).");
  }
  const Blur of_good = blur_of(observation.location(), error_of_y);
  const std::optional<graph::ScaledNormal> good_form = good->scaled_normal();
  if (good_form) {
    observation.blurred = {settle(observation.observed - observation.location() - of_good.shift),
                           settle(square(good_form->sd) + of_good.variance),
                           bending_of(observation.location())};
  }
  noise_ = map_parts(observation.noise, [&](const graph::DistributionPtr& part, bool bad) {
    const Expr curve = observation.curve + part->location();
    if (bad && std::ranges::none_of(markers_, [&](Expr one) { return reads(curve, one); })) {
      return part;
    }
    Blur blur = blur_of(curve, bad ? zero : error_of_y);
    // A heavy tail stands for "many times the good noise", and so widens in proportion to it.
    if (const auto form = part->scaled_normal();
        bad && form && form->variance_factor && good_form) {
      blur.variance = square(form->sd) / square(good_form->sd) * of_good.variance;
    }
    const graph::DistributionPtr wider = part->widened(blur.variance);
    if (!wider && !bad) {
      definition.source.fail(inputs_.front().span,
                             "measured(…) needs noise that is normal, split_normal, student_t, "
                             "cauchy or laplace");
    }
    return affine(wider ? wider : part, blur.shift, zero.constant(1));
  });
}

}  // namespace inlier::model
