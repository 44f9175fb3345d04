#include "graph/combined.hpp"

#include <numbers>
#include <utility>

#include "graph/continuous.hpp"

namespace inlier::graph {
namespace {

using std::numbers::ln2;

// log(exp(a) + exp(b)), also where both are minus infinity.
Expr log_sum(Expr a, Expr b) { return where(equal(a, b), 0.5 * (a + b) + ln2, log_add_exp(a, b)); }

// Each part takes a stretch of the unit interval as long as its weight.
Expr draw_from(const std::vector<Component>& parts, Expr u) {
  Expr value;
  Expr start = u.constant(0);
  for (const Component& part : parts) {
    const Expr own = part.distribution->draw((u - start) / part.weight);
    if (!own) return {};
    value = value ? where(less(u, start), value, own) : own;
    start = start + part.weight;
  }
  return value;
}

class Affine : public Distribution {
 public:
  Affine(DistributionPtr inner, Expr shift, Expr scale)
      : inner_(std::move(inner)), shift_(shift), scale_(scale) {}

  Terms log_density(Expr x) const override {
    Terms terms =
        sign_known() ? inner_->log_density(undo(x)) : Terms{guarded_log_density(*inner_, undo(x))};
    terms.push_back(-log(abs(scale_)));
    return terms;
  }
  Expr log_cdf(Expr x) const override {
    return where(upright(), inner_->log_cdf(undo(x)), inner_->log_survival(undo(x)));
  }
  Expr log_survival(Expr x) const override {
    return where(upright(), inner_->log_survival(undo(x)), inner_->log_cdf(undo(x)));
  }
  Expr draw(Expr u) const override { return move(inner_->draw(where(upright(), u, 1 - u))); }
  Expr location() const override { return move(inner_->location()); }
  Support support() const override {
    const Expr low = move(inner_->support().low);
    const Expr high = move(inner_->support().high);
    if (sign_known()) return upright().number() == 0 ? Support{high, low} : Support{low, high};
    return low && high ? Support{min(low, high), max(low, high)} : Support{};
  }
  bool proper() const override { return inner_->proper(); }
  std::optional<ScaledNormal> scaled_normal() const override {
    const std::optional<ScaledNormal> form = inner_->scaled_normal();
    if (!form) return std::nullopt;
    return ScaledNormal{move(form->mean), abs(scale_) * form->sd, form->variance_factor,
                        form->freedom};
  }
  std::optional<SmearedNormal> smeared_normal() const override {
    const std::optional<SmearedNormal> form = inner_->smeared_normal();
    if (!form) return std::nullopt;
    return SmearedNormal{affine(form->centre, shift_, scale_), move(form->origin), form->share};
  }
  Expr outlier_probability(Expr x) const override { return inner_->outlier_probability(undo(x)); }

  DistributionPtr widened(Expr variance) const override {
    const DistributionPtr wider = inner_->widened(variance / square(scale_));
    return wider ? affine(wider, shift_, scale_) : nullptr;
  }
  std::optional<std::pair<Expr, Expr>> split_scales() const override {
    const auto scales = inner_->split_scales();
    if (!scales) return std::nullopt;
    return std::pair(abs(scale_) * scales->first, abs(scale_) * scales->second);
  }

  const DistributionPtr& inner() const { return inner_; }
  Expr shift() const { return shift_; }
  Expr scale() const { return scale_; }

 private:
  bool sign_known() const { return upright().number().has_value(); }
  Expr upright() const { return less_equal(scale_.constant(0), scale_); }
  Expr undo(Expr x) const { return scale_.number() == 1 ? x - shift_ : (x - shift_) / scale_; }
  Expr move(Expr x) const { return x ? shift_ + chain(scale_, x) : x; }

  DistributionPtr inner_;
  Expr shift_, scale_;
};

class Truncated : public Distribution {
 public:
  Truncated(DistributionPtr inner, Support limits) : inner_(std::move(inner)), limits_(limits) {
    below_ = limits.low && inner_->discrete() ? -build(Op::floor, -limits.low) - 1 : limits.low;
    log_mass_ = log_between(below_, limits.high);
  }

  Terms log_density(Expr x) const override {
    Terms terms = inner_->log_density(x);
    terms.push_back(-log_mass_);
    return terms;
  }
  Expr log_cdf(Expr x) const override { return log_between(below_, clamped(x)) - log_mass_; }
  Expr log_survival(Expr x) const override {
    return log_between(clamped(x), limits_.high) - log_mass_;
  }
  Expr draw(Expr u) const override {
    // A mixture's draw is not its quantile, so each of its parts is truncated by itself.
    if (const std::vector<Component> all = parts(); !all.empty()) return draw_from(all, u);
    const Expr start = below_ ? exp(inner_->log_cdf(below_)) : u.constant(0);
    const Expr value = inner_->draw(start + u * exp(log_mass_));
    return value ? clamped(value) : value;
  }
  Expr location() const override { return inner_->location(); }
  Support support() const override { return intersection(inner_->support(), limits_); }
  bool discrete() const override { return inner_->discrete(); }
  Expr outlier_probability(Expr x) const override { return inner_->outlier_probability(x); }

  /// Empty unless it truncates a mixture.
  std::vector<Component> parts() const {
    std::vector<Component> all = components(inner_);
    if (all.size() == 1) return {};
    for (Component& part : all) {
      const auto cut = std::make_shared<Truncated>(part.distribution, limits_);
      part = {part.weight * exp(cut->log_mass_ - log_mass_), cut, part.bad};
    }
    return all;
  }

 private:
  Expr clamped(Expr x) const {
    if (below_) x = max(x, below_);
    return limits_.high ? min(x, limits_.high) : x;
  }

  // log P(low < X <= high), from the tail in which the difference does not cancel.
  Expr log_between(Expr low, Expr high) const {
    if (!low) return inner_->log_cdf(high);
    if (!high) return inner_->log_survival(low);
    const auto difference = [](Expr larger, Expr smaller) {
      return where(equal(larger, smaller), log(larger.constant(0)),
                   larger + log_complement(smaller - larger));
    };
    const Expr log_below = inner_->log_cdf(low);
    return where(less(log_below, low.constant(-ln2)), difference(inner_->log_cdf(high), log_below),
                 difference(inner_->log_survival(low), inner_->log_survival(high)));
  }

  DistributionPtr inner_;
  Support limits_;
  Expr below_;  ///< The largest value that is cut off from below.
  Expr log_mass_;
};

class Mixture : public Distribution {
 public:
  Mixture(DistributionPtr first, DistributionPtr second, Expr weight, bool second_is_bad)
      : first_(std::move(first)),
        second_(std::move(second)),
        weight_(weight),
        second_is_bad_(second_is_bad) {}

  Terms log_density(Expr x) const override {
    return {log_add_exp(joint_first(x), joint_second(x))};
  }
  Expr log_cdf(Expr x) const override { return mixed(first_->log_cdf(x), second_->log_cdf(x)); }
  Expr log_survival(Expr x) const override {
    return mixed(first_->log_survival(x), second_->log_survival(x));
  }
  Expr draw(Expr u) const override { return draw_from(parts(), u); }
  Expr location() const override {
    const Expr first = first_->location();
    const Expr second = second_->location();
    return second_is_bad_ || first == second ? first : (1 - weight_) * first + weight_ * second;
  }
  Support support() const override {
    const Support a = first_->support();
    const Support b = second_->support();
    return {a.low && b.low ? min(a.low, b.low) : Expr(),
            a.high && b.high ? max(a.high, b.high) : Expr()};
  }
  bool discrete() const override { return first_->discrete(); }
  Expr outlier_probability(Expr x) const override {
    const Expr in_first = first_->outlier_probability(x);
    const Expr in_second = second_is_bad_ ? x.constant(1) : second_->outlier_probability(x);
    if (!in_first && !in_second) return {};
    const Expr from_second = logistic(joint_second(x) - joint_first(x));
    const Expr zero = x.constant(0);
    return chain(1 - from_second, in_first ? in_first : zero) +
           chain(from_second, in_second ? in_second : zero);
  }

  std::vector<Component> parts() const {
    return {{1 - weight_, first_, false}, {weight_, second_, second_is_bad_}};
  }

 private:
  static Expr joint(const Distribution& part, Expr log_weight, Expr x) {
    Terms terms = part.log_density(x);
    terms.push_back(log_weight);
    return where(within(part.support(), x), total(std::move(terms)), log(x.constant(0)));
  }
  Expr joint_first(Expr x) const { return joint(*first_, log1p(-weight_), x); }
  Expr joint_second(Expr x) const { return joint(*second_, log(weight_), x); }
  Expr mixed(Expr first, Expr second) const {
    return log_sum(log1p(-weight_) + first, log(weight_) + second);
  }

  DistributionPtr first_, second_;
  Expr weight_;
  bool second_is_bad_;
};

class Censored : public Distribution {
 public:
  Censored(DistributionPtr inner, Expr upper, Expr lower)
      : inner_(std::move(inner)), upper_(upper), lower_(lower) {}

  Terms log_density(Expr x) const override {
    Expr term = guarded_log_density(*inner_, x);
    if (lower_.number() != 0) {
      term = where(lower_, inner_->log_survival(inner_->discrete() ? x - 1 : x), term);
    }
    return {upper_.number() == 0 ? term : where(upper_, inner_->log_cdf(x), term)};
  }
  Expr log_cdf(Expr x) const override { return inner_->log_cdf(x); }
  Expr log_survival(Expr x) const override { return inner_->log_survival(x); }
  Expr location() const override { return inner_->location(); }
  bool discrete() const override { return inner_->discrete(); }
  Expr outlier_probability(Expr x) const override { return inner_->outlier_probability(x); }

 private:
  DistributionPtr inner_;
  Expr upper_, lower_;
};

}  // namespace

DistributionPtr affine(DistributionPtr inner, Expr shift, Expr scale) {
  if (const auto* moved = dynamic_cast<const Affine*>(inner.get())) {
    return affine(moved->inner(), shift + chain(scale, moved->shift()), scale * moved->scale());
  }
  if (shift.number() == 0 && scale.number() == 1) return inner;
  return std::make_shared<Affine>(std::move(inner), shift, scale);
}

DistributionPtr truncated(DistributionPtr inner, Support limits) {
  if (inner->proper()) return std::make_shared<Truncated>(std::move(inner), limits);
  const Support both = intersection(inner->support(), limits);
  return both.low && both.high ? uniform(both.low, both.high)
                               : flat(inner->location().graph(), both);
}

DistributionPtr mixture(DistributionPtr first, DistributionPtr second, Expr weight_of_second) {
  return std::make_shared<Mixture>(std::move(first), std::move(second), weight_of_second, false);
}

DistributionPtr outliers(DistributionPtr good, DistributionPtr bad, Expr fraction) {
  return std::make_shared<Mixture>(std::move(good), std::move(bad), fraction, true);
}

std::vector<Component> components(const DistributionPtr& distribution) {
  std::vector<Component> all;
  if (const auto* moved = dynamic_cast<const Affine*>(distribution.get())) {
    all = components(moved->inner());
    for (Component& part : all) {
      part.distribution = affine(part.distribution, moved->shift(), moved->scale());
    }
  } else if (const auto* mixed = dynamic_cast<const Mixture*>(distribution.get())) {
    for (const Component& side : mixed->parts()) {
      for (const Component& part : components(side.distribution)) {
        all.push_back({side.weight * part.weight, part.distribution, side.bad || part.bad});
      }
    }
  } else if (const auto* cut = dynamic_cast<const Truncated*>(distribution.get())) {
    all = cut->parts();
  }
  if (all.empty()) all.push_back({distribution->location().constant(1), distribution, false});
  return all;
}

DistributionPtr censored(DistributionPtr inner, Expr upper, Expr lower) {
  return std::make_shared<Censored>(std::move(inner), upper, lower);
}

DistributionPtr map_parts(const DistributionPtr& distribution, const PartMap& change) {
  const auto* moved = dynamic_cast<const Affine*>(distribution.get());
  const auto* mixed =
      dynamic_cast<const Mixture*>((moved != nullptr ? moved->inner() : distribution).get());
  if (mixed == nullptr) return change(distribution, false);
  std::vector<Component> sides = mixed->parts();
  for (Component& side : sides) {
    side.distribution = map_parts(
        moved == nullptr ? side.distribution
                         : affine(side.distribution, moved->shift(), moved->scale()),
        [&](const DistributionPtr& part, bool bad) { return change(part, bad || side.bad); });
  }
  return std::make_shared<Mixture>(sides[0].distribution, sides[1].distribution, sides[1].weight,
                                   sides[1].bad);
}

DistributionPtr good_part(const DistributionPtr& distribution) {
  Component good;
  for (const Component& part : components(distribution)) {
    if (part.bad) continue;
    const Expr both = good.weight ? good.weight + part.weight : part.weight;
    good = {both, good.weight ? mixture(good.distribution, part.distribution, part.weight / both)
                              : part.distribution};
  }
  return good.distribution;
}

CurveAndNoise split_curve(const DistributionPtr& distribution) {
  const Expr zero = distribution->location().constant(0);
  const auto* moved = dynamic_cast<const Affine*>(distribution.get());
  if (moved == nullptr) return {zero, distribution};
  return {moved->shift(), affine(moved->inner(), zero, moved->scale())};
}

}  // namespace inlier::graph
