#include "graph/discrete.hpp"

namespace inlier::graph {
namespace {

// x·log(x/mean), which is 0 at x = 0.
Expr compute_relative_entropy(Expr x, Expr mean) { return chain(x, log(x / mean)); }

class Count : public Distribution {
 public:
  Expr log_cdf(Expr x) const override { return tail(x, /*upper=*/false); }
  Expr log_survival(Expr x) const override { return tail(x, /*upper=*/true); }
  Support support() const override { return {location().constant(0), {}}; }
  bool discrete() const override { return true; }

 private:
  /// For a whole k that is in the support and below its top.
  virtual Expr log_at_most(Expr k) const = 0;
  virtual Expr log_more_than(Expr k) const = 0;

  Expr tail(Expr x, bool upper) const {
    const Expr k = build(Op::floor, x);
    const Expr below_all = log(x.constant(upper ? 1 : 0));
    const Expr above_all = log(x.constant(upper ? 0 : 1));
    Expr result = upper ? log_more_than(k) : log_at_most(k);
    if (const Expr top = support().high) result = where(less(k, top), result, above_all);
    return where(less(k, x.constant(0)), below_all, result);
  }
};

class Poisson : public Count {
 public:
  explicit Poisson(Expr rate) : rate_(rate) {}
  Terms log_density(Expr k) const override {
    return {chain(k, log(rate_)), -rate_, -log_gamma(k + 1),
            only_if(less_equal(k.constant(0), rate_))};
  }
  Expr location() const override { return rate_; }
  Expr count_variance() const override { return rate_; }
  Expr unit_deviance(Expr k) const override {
    return 2 * (compute_relative_entropy(k, rate_) - k + rate_);
  }

 private:
  Expr log_at_most(Expr k) const override { return build(Op::log_gamma_q, k + 1, rate_); }
  Expr log_more_than(Expr k) const override { return build(Op::log_gamma_p, k + 1, rate_); }

  Expr rate_;
};

class Binomial : public Count {
 public:
  Binomial(Expr trials, Expr p) : n_(trials), p_(p) {}
  Terms log_density(Expr k) const override {
    const Expr valid = only_if(within({k.constant(0), k.constant(1)}, p_));
    // One trial picks a side, which takes one logarithm instead of two.
    if (n_.number() == 1 && p_.op() == Op::logistic) {
      return {log(logistic((2 * k - 1) * p_.operand(0)))};
    }
    if (n_.number() == 1) return {log(where(k, p_, 1 - p_)), valid};
    return {chain(k, log(p_)), chain(n_ - k, log1p(-p_)), valid,
            log_gamma(n_ + 1) - log_gamma(k + 1) - log_gamma(n_ - k + 1)};
  }
  Expr location() const override { return n_ * p_; }
  Expr count_variance() const override { return n_ * p_ * (1 - p_); }
  Expr unit_deviance(Expr k) const override {
    return 2 *
           (compute_relative_entropy(k, n_ * p_) + compute_relative_entropy(n_ - k, n_ * (1 - p_)));
  }
  Support support() const override { return {n_.constant(0), n_}; }

 private:
  Expr log_at_most(Expr k) const override { return build(Op::log_beta_p, n_ - k, k + 1, 1 - p_); }
  Expr log_more_than(Expr k) const override { return build(Op::log_beta_p, k + 1, n_ - k, p_); }

  Expr n_, p_;
};

class NegativeBinomial : public Count {
 public:
  NegativeBinomial(Expr mean, Expr dispersion) : mean_(mean), phi_(dispersion) {}
  Terms log_density(Expr k) const override {
    return {log_rising_ratio(k), -log_gamma(k + 1), chain(k, log(mean_)),
            -((k + phi_) * log1p(mean_ / phi_)),
            only_if(less_equal(k.constant(0), mean_) * less_equal(k.constant(0), phi_))};
  }
  Expr location() const override { return mean_; }
  Expr count_variance() const override { return mean_ + square(mean_) / phi_; }
  Expr unit_deviance(Expr k) const override {
    return 2 *
           (compute_relative_entropy(k, mean_) - compute_relative_entropy(k + phi_, mean_ + phi_));
  }

 private:
  // log(Γ(φ + k) / (Γ(φ) φ^k)), by Stirling's series after a shift that makes it good to 1e-14.
  // On counts that are nearly Poisson φ grows without bound, and two log-gammas would cancel. This
  // form does not, and it vectorises.
  Expr log_rising_ratio(Expr k) const {
    constexpr int shift = 8;
    const auto series = [](Expr x) {
      Expr sum = x.constant(-691.0 / 360360);
      for (const double term : {1.0 / 1188, -1.0 / 1680, 1.0 / 1260, -1.0 / 360, 1.0 / 12}) {
        sum = sum * square(reciprocal(x)) + term;
      }
      return sum / x;
    };
    Expr shifted = k.constant(1);
    for (int i = 0; i < shift; ++i) shifted = shifted * (k / (phi_ + i) + 1);
    const Expr low = phi_ + shift;
    const Expr high = low + k;
    return (high - 0.5) * log1p(k / low) + k * (log1p(shift * reciprocal(phi_)) - 1) +
           series(high) - series(low) - log(shifted);
  }
  Expr log_at_most(Expr k) const override {
    return build(Op::log_beta_p, phi_, k + 1, phi_ / (phi_ + mean_));
  }
  Expr log_more_than(Expr k) const override {
    return build(Op::log_beta_p, k + 1, phi_, mean_ / (phi_ + mean_));
  }

  Expr mean_, phi_;
};

}  // namespace

DistributionPtr poisson(Expr rate) { return std::make_shared<Poisson>(rate); }
DistributionPtr bernoulli(Expr p) { return binomial(p.constant(1), p); }
DistributionPtr binomial(Expr trials, Expr p) { return std::make_shared<Binomial>(trials, p); }
DistributionPtr negative_binomial(Expr mean, Expr dispersion) {
  return std::make_shared<NegativeBinomial>(mean, dispersion);
}

}  // namespace inlier::graph
