#include "graph/continuous.hpp"

#include <cmath>
#include <numbers>
#include <stdexcept>

namespace inlier::graph {
namespace {

using std::numbers::ln2;
using std::numbers::pi;

Expr log_phi(Expr z) { return build(Op::log_normal_cdf, z); }
Expr negative(Expr x) { return less(x, x.constant(0)); }
Expr not_below_zero(Expr x) { return max(x, x.constant(0)); }
Expr clamped_to_unit(Expr x) { return min(not_below_zero(x), x.constant(1)); }

// The absolute value changes nothing, but lets a square of the result cancel the root.
Expr root_of_sum(Expr scale, Expr variance) { return sqrt(abs(square(scale) + variance)); }

// Half of gamma(0.001, 1) lies below the least double. So these give a quantile's logarithm, from
// the leading power of the distribution function where that is exact, and draws are written as exp
// or logistic of them, which a sampler's transform cancels.
Expr log_gamma_quantile(Expr shape, Expr u) {
  const Expr tiny = (log(u) + log_gamma(shape + 1)) / shape;
  return where(less(tiny, u.constant(-100)), tiny, log(build(Op::gamma_p_inverse, shape, u)));
}

Expr log_beta_quantile(Expr a, Expr b, Expr u) {
  const Expr tiny = (log(u) + log(a) + log_beta(a, b)) / a;
  return where(less(tiny, u.constant(-100)), tiny, log(build(Op::beta_p_inverse, a, b, u)));
}

/// location + scale·Z, for a Z that is symmetric about zero.
class Symmetric : public Distribution {
 public:
  Symmetric(Expr location, Expr scale) : location_(location), scale_(scale) {}
  Expr log_cdf(Expr x) const override { return standard_log_cdf((x - location_) / scale_); }
  Expr log_survival(Expr x) const override { return standard_log_cdf((location_ - x) / scale_); }
  Expr draw(Expr u) const override { return location_ + scale_ * standard_quantile(u); }
  Expr location() const override { return location_; }
  std::optional<ScaledNormal> scaled_normal() const override {
    return ScaledNormal{location_, scale_, variance_factor(), freedom()};
  }

 protected:
  Expr scale() const { return scale_; }
  Expr wider_scale(Expr variance) const { return root_of_sum(scale_, variance); }
  // factor·z², in a form that lets the components of a mixture share the squared residual.
  Expr scaled_square(Expr factor, Expr x) const {
    return square(x - location_) * (factor / square(scale_));
  }

 private:
  virtual Expr standard_log_cdf(Expr z) const = 0;
  virtual Expr standard_quantile(Expr u) const = 0;
  virtual DistributionPtr variance_factor() const = 0;
  virtual Expr freedom() const { return {}; }

  Expr location_, scale_;
};

class Normal : public Symmetric {
 public:
  using Symmetric::Symmetric;
  DistributionPtr widened(Expr variance) const override {
    return normal(location(), wider_scale(variance));
  }
  Terms log_density(Expr x) const override {
    return {scaled_square(x.constant(-0.5), x), -log(scale()), x.constant(-0.5 * std::log(2 * pi))};
  }

 private:
  Expr standard_log_cdf(Expr z) const override { return log_phi(z); }
  Expr standard_quantile(Expr u) const override { return build(Op::normal_quantile, u); }
  DistributionPtr variance_factor() const override { return nullptr; }
};

class StudentT : public Symmetric {
 public:
  StudentT(Expr nu, Expr location, Expr scale) : Symmetric(location, scale), nu_(nu) {}
  DistributionPtr widened(Expr variance) const override {
    return student_t(nu_, location(), wider_scale(variance));
  }
  Terms log_density(Expr x) const override {
    return {-0.5 * (nu_ + 1) * log1p(scaled_square(reciprocal(nu_), x)), -log(scale()),
            -0.5 * log(nu_) - log_beta(0.5 * nu_, x.constant(0.5))};
  }

 private:
  // P(|Z| > |z|) = I(ν/(ν + z²); ν/2, 1/2). That has no usable derivative at z = 0, where the
  // tangent serves instead.
  Expr standard_log_cdf(Expr z) const override {
    const Expr half = z.constant(0.5);
    const Expr tail = build(Op::log_beta_p, 0.5 * nu_, half, nu_ / (nu_ + square(z))) - ln2;
    const Expr tangent = log(z * exp(-0.5 * log(nu_) - log_beta(0.5 * nu_, half)) + 0.5);
    return where(less(abs(z), z.constant(1e-4)), tangent,
                 where(negative(z), tail, log_complement(tail)));
  }
  Expr standard_quantile(Expr u) const override {
    const Expr x = build(Op::beta_p_inverse, 0.5 * nu_, u.constant(0.5), 2 * min(u, 1 - u));
    const Expr size = sqrt(nu_ * (1 - x) / x);
    return where(negative(u - 0.5), -size, size);
  }
  DistributionPtr variance_factor() const override { return inv_gamma(0.5 * nu_, 0.5 * nu_); }
  Expr freedom() const override { return nu_; }

  Expr nu_;
};

class Cauchy : public Symmetric {
 public:
  using Symmetric::Symmetric;
  DistributionPtr widened(Expr variance) const override {
    return cauchy(location(), wider_scale(variance));
  }
  Terms log_density(Expr x) const override {
    return {-log1p(scaled_square(x.constant(1), x)), -log(scale()), x.constant(-std::log(pi))};
  }

 private:
  Expr standard_log_cdf(Expr z) const override {
    return log(build(Op::atan2, z.constant(1), -z)) - std::log(pi);
  }
  Expr standard_quantile(Expr u) const override { return build(Op::tan, pi * (u - 0.5)); }
  DistributionPtr variance_factor() const override {
    return inv_gamma(scale().constant(0.5), scale().constant(0.5));
  }
  Expr freedom() const override { return scale().constant(1); }
};

class Laplace : public Symmetric {
 public:
  using Symmetric::Symmetric;
  DistributionPtr widened(Expr variance) const override {
    return laplace(location(), wider_scale(variance));
  }
  Terms log_density(Expr x) const override {
    return {-(abs(x - location()) / scale()), -log(scale()), x.constant(-ln2)};
  }

 private:
  Expr standard_log_cdf(Expr z) const override {
    return where(negative(z), z - ln2, log1p(-0.5 * exp(-z)));
  }
  Expr standard_quantile(Expr u) const override {
    return where(negative(u - 0.5), log(2 * u), -log(2 * (1 - u)));
  }
  DistributionPtr variance_factor() const override { return exponential(scale().constant(0.5)); }
};

/// The size of a draw from a distribution that is symmetric about zero.
class Half : public Distribution {
 public:
  explicit Half(DistributionPtr whole) : whole_(std::move(whole)) {}
  Terms log_density(Expr x) const override {
    Terms terms = whole_->log_density(x);
    terms.push_back(x.constant(ln2));
    return terms;
  }
  Expr log_cdf(Expr x) const override { return log_complement(log_survival(x)); }
  Expr log_survival(Expr x) const override {
    return where(negative(-x), whole_->log_survival(x) + ln2, x.constant(0));
  }
  Expr draw(Expr u) const override { return -whole_->draw(0.5 * (1 - u)); }
  Expr location() const override { return whole_->location(); }
  Support support() const override { return {whole_->location(), {}}; }

 private:
  DistributionPtr whole_;
};

/// exp of a draw from another distribution.
class Exponentiated : public Distribution {
 public:
  Exponentiated(DistributionPtr exponent, Support support)
      : exponent_(std::move(exponent)), support_(support) {}
  Terms log_density(Expr x) const override {
    Terms terms = exponent_->log_density(log(x));
    // At zero the density is zero: without the guard its terms would be -∞ + ∞.
    terms.push_back(where(negative(-x), -log(x), x.constant(0)));
    return terms;
  }
  Expr log_cdf(Expr x) const override { return exponent_->log_cdf(log(not_below_zero(x))); }
  Expr log_survival(Expr x) const override {
    return exponent_->log_survival(log(not_below_zero(x)));
  }
  Expr draw(Expr u) const override { return exp(exponent_->draw(u)); }
  Expr location() const override { return exp(exponent_->location()); }
  // log(1 + κZ) has the mean −κ²/2 − 3κ⁴/4 and the variance κ² + 5κ⁴/2, which a log-normal gives
  // up. What is left, a third cumulant of −3κ⁴, moves its density by a few parts in a thousand at
  // most.
  std::optional<SmearedNormal> smeared_normal() const override {
    const std::optional<ScaledNormal> form = exponent_->scaled_normal();
    if (!form) return std::nullopt;
    const Expr share = 0.2 * build(Op::tanh, form->sd);
    const Expr second = square(share);
    return SmearedNormal{log_normal(form->mean + second * (0.75 * second + 0.5),
                                    sqrt(square(form->sd) - second * (2.5 * second + 1))),
                         share.constant(0), share};
  }
  Support support() const override { return support_; }

 private:
  DistributionPtr exponent_;
  Support support_;
};

class SplitNormal : public Distribution {
 public:
  SplitNormal(Expr mode, Expr sd_low, Expr sd_high) : mode_(mode), low_(sd_low), high_(sd_high) {}
  Terms log_density(Expr x) const override {
    const Expr offset = x - mode_;
    const Expr precision =
        where(negative(offset), reciprocal(square(low_)), reciprocal(square(high_)));
    return {-0.5 * (square(offset) * precision), 0.5 * std::log(2 / pi) - log(low_ + high_),
            only_if(less_equal(x.constant(0), min(low_, high_)))};
  }
  Expr log_cdf(Expr x) const override { return log_below(x - mode_, low_, high_); }
  Expr log_survival(Expr x) const override { return log_below(mode_ - x, high_, low_); }
  Expr draw(Expr u) const override {
    const Expr both = low_ + high_;
    const auto side = [&](Expr tail, Expr sd) {
      return sd * build(Op::normal_quantile, 0.5 * tail * both / sd);
    };
    return mode_ + where(less(u * both, low_), side(u, low_), -side(1 - u, high_));
  }
  Expr location() const override { return mode_; }
  DistributionPtr widened(Expr variance) const override {
    return split_normal(mode_, root_of_sum(low_, variance), root_of_sum(high_, variance));
  }
  std::optional<std::pair<Expr, Expr>> split_scales() const override {
    return std::pair(low_, high_);
  }

 private:
  static Expr log_below(Expr offset, Expr sd_below, Expr sd_above) {
    const auto tail = [&](Expr signed_offset, Expr sd) {
      return log(2 * sd / (sd_below + sd_above)) + log_phi(signed_offset / sd);
    };
    return where(negative(offset), tail(offset, sd_below), log_complement(tail(-offset, sd_above)));
  }

  Expr mode_, low_, high_;
};

class Uniform : public Distribution {
 public:
  Uniform(Expr low, Expr high) : low_(low), high_(high) {}
  Terms log_density(Expr /*x*/) const override { return {-log(high_ - low_)}; }
  Expr log_cdf(Expr x) const override { return log(clamped_to_unit((x - low_) / (high_ - low_))); }
  Expr log_survival(Expr x) const override {
    return log(clamped_to_unit((high_ - x) / (high_ - low_)));
  }
  Expr draw(Expr u) const override { return low_ + u * (high_ - low_); }
  Expr location() const override { return 0.5 * (low_ + high_); }
  Support support() const override { return {low_, high_}; }

 private:
  Expr low_, high_;
};

class Gamma : public Distribution {
 public:
  Gamma(Expr shape, Expr rate) : shape_(shape), rate_(rate) {}
  Terms log_density(Expr x) const override {
    return {chain(shape_ - 1, log(x)), -(rate_ * x), shape_ * log(rate_), -log_gamma(shape_),
            only_if(less_equal(x.constant(0), shape_))};
  }
  Expr log_cdf(Expr x) const override { return build(Op::log_gamma_p, shape_, rate_ * x); }
  Expr log_survival(Expr x) const override {
    // The exponential's closed form holds far past where the incomplete gamma function underflows.
    if (shape_.number() == 1) return -(rate_ * not_below_zero(x));
    return build(Op::log_gamma_q, shape_, rate_ * x);
  }
  Expr draw(Expr u) const override { return exp(log_gamma_quantile(shape_, u) - log(rate_)); }
  Expr location() const override { return shape_ / rate_; }
  Support support() const override { return {shape_.constant(0), {}}; }

 private:
  Expr shape_, rate_;
};

class InverseGamma : public Distribution {
 public:
  InverseGamma(Expr shape, Expr scale) : shape_(shape), scale_(scale) {}
  Terms log_density(Expr x) const override {
    return {where(negative(-x), -((shape_ + 1) * log(x)), x.constant(0)), -(scale_ / x),
            shape_ * log(scale_), -log_gamma(shape_), only_if(less_equal(x.constant(0), shape_))};
  }
  Expr log_cdf(Expr x) const override {
    return where(negative(-x), build(Op::log_gamma_q, shape_, scale_ / x), log(x.constant(0)));
  }
  Expr log_survival(Expr x) const override {
    return where(negative(-x), build(Op::log_gamma_p, shape_, scale_ / x), x.constant(0));
  }
  Expr draw(Expr u) const override { return exp(log(scale_) - log_gamma_quantile(shape_, 1 - u)); }
  Expr location() const override {
    return scale_ / (shape_ + 1);
  }  // The mode: a mean may not exist.
  Support support() const override { return {shape_.constant(0), {}}; }

 private:
  Expr shape_, scale_;
};

class Beta : public Distribution {
 public:
  Beta(Expr a, Expr b) : a_(a), b_(b) {}
  Terms log_density(Expr x) const override {
    const Expr zero = x.constant(0);
    return {chain(a_ - 1, log(x)), chain(b_ - 1, log1p(-x)), -log_beta(a_, b_),
            only_if(less_equal(zero, a_) * less_equal(zero, b_))};
  }
  Expr log_cdf(Expr x) const override { return build(Op::log_beta_p, a_, b_, x); }
  Expr log_survival(Expr x) const override { return build(Op::log_beta_p, b_, a_, 1 - x); }
  Expr draw(Expr u) const override {
    return logistic(log_beta_quantile(a_, b_, u) - log_beta_quantile(b_, a_, 1 - u));
  }
  Expr location() const override { return a_ / (a_ + b_); }
  Support support() const override { return {a_.constant(0), a_.constant(1)}; }

 private:
  Expr a_, b_;
};

class Flat : public Distribution {
 public:
  Flat(Expr zero, Support support) : zero_(zero), support_(support) {}
  Terms log_density(Expr /*x*/) const override { return {zero_}; }
  Expr log_cdf(Expr /*x*/) const override { throw std::logic_error("flat() has no CDF"); }
  Expr log_survival(Expr x) const override { return log_cdf(x); }
  Expr location() const override { return zero_; }
  Support support() const override { return support_; }
  bool proper() const override { return false; }

 private:
  Expr zero_;
  Support support_;
};

}  // namespace

using std::make_shared;

DistributionPtr normal(Expr mean, Expr sd) { return make_shared<Normal>(mean, sd); }
DistributionPtr half_normal(Expr sd) { return make_shared<Half>(normal(sd.constant(0), sd)); }
DistributionPtr log_normal(Expr mu, Expr sigma) {
  return make_shared<Exponentiated>(normal(mu, sigma), Support{mu.constant(0), {}});
}
DistributionPtr split_normal(Expr mode, Expr sd_low, Expr sd_high) {
  return make_shared<SplitNormal>(mode, sd_low, sd_high);
}
DistributionPtr uniform(Expr low, Expr high) { return make_shared<Uniform>(low, high); }
DistributionPtr log_uniform(Expr low, Expr high) {
  return make_shared<Exponentiated>(uniform(log(low), log(high)), Support{low, high});
}
DistributionPtr student_t(Expr nu, Expr location, Expr scale) {
  return make_shared<StudentT>(nu, location, scale);
}
DistributionPtr cauchy(Expr location, Expr scale) { return make_shared<Cauchy>(location, scale); }
DistributionPtr half_cauchy(Expr scale) {
  return make_shared<Half>(cauchy(scale.constant(0), scale));
}
DistributionPtr laplace(Expr location, Expr scale) { return make_shared<Laplace>(location, scale); }
DistributionPtr exponential(Expr rate) { return gamma(rate.constant(1), rate); }
DistributionPtr gamma(Expr shape, Expr rate) { return make_shared<Gamma>(shape, rate); }
DistributionPtr inv_gamma(Expr shape, Expr scale) {
  return make_shared<InverseGamma>(shape, scale);
}
DistributionPtr beta(Expr a, Expr b) { return make_shared<Beta>(a, b); }
DistributionPtr flat(Graph& graph, Support support) {
  return make_shared<Flat>(graph.constant(0), support);
}

}  // namespace inlier::graph
