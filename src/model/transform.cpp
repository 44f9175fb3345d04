#include "model/transform.hpp"

#include <cmath>

namespace inlier::model {
namespace {

using graph::Expr;

// Where fixed bounds lie either side of zero, the log-odds that puts the value 0 at coordinate 0.
std::optional<double> centre(const graph::Support& bounds) {
  const double low = bounds.low.number().value_or(0);
  const double high = bounds.high.number().value_or(0);
  return low < 0 && high > 0 ? std::optional(std::log(-low / high)) : std::nullopt;
}

// A share of the range underflows near 1e-260, so positive bounds further apart than that are
// spanned in the logarithm.
std::optional<Range> in_logarithms(const graph::Support& bounds) {
  const double low = bounds.low.number().value_or(0);
  const double high = bounds.high.number().value_or(0);
  if (low <= 0 || high * 1e-240 < low) return std::nullopt;
  return Range{{log(bounds.low), log(bounds.high)}};
}

// A count pins the square root of its share equally well whatever it is, where it pins the
// logarithm ever more tightly. So above about one row, the share is the coordinate's square.
Transformed share_of(double rows, Expr coordinate) {
  const Expr root = softplus(coordinate);
  const Expr rate = (0.5 / rows) * square(root);
  return {-expm1(-rate), log(root) + (coordinate - root) - rate - std::log(rows)};
}

Expr inverse_softplus(Expr value) { return value + graph::log_complement(-value); }

}  // namespace

std::optional<double> knee_for(const graph::Distribution& prior) {
  const graph::Support support = prior.support();
  if (!prior.proper() || !support.low || support.high) return std::nullopt;
  const auto reach = [&](double tail) {
    return (prior.draw(support.low.constant(1 - tail)) - support.low).number().value_or(0);
  };
  // Between these two tails a normal's reach grows 1.9 times and an exponential's 3 times.
  const double usual = reach(0.5);
  const bool light = usual > 0 && reach(1e-9) < 3.5 * reach(1e-3);
  return light ? std::optional(4 * usual) : std::nullopt;
}

Transformed constrain(const Range& range, Expr coordinate) {
  const graph::Support& bounds = range.bounds;
  const Expr zero = coordinate.constant(0);
  if (!bounds.low && !bounds.high) return {coordinate, zero};
  if (!bounds.high && range.knee) {
    return {bounds.low + *range.knee * softplus(coordinate),
            coordinate - softplus(coordinate) + std::log(*range.knee)};
  }
  if (!bounds.high) return {bounds.low + exp(coordinate), coordinate};
  if (!bounds.low) return {bounds.high - exp(coordinate), coordinate};
  if (const std::optional<Range> logarithms = in_logarithms(bounds)) {
    const auto [exponent, log_jacobian] = constrain(*logarithms, coordinate);
    return {exp(exponent), log_jacobian + exponent};
  }
  const Expr width = max(bounds.high - bounds.low, zero);
  if (range.rows) {
    const auto [share, log_jacobian] = share_of(*range.rows, coordinate);
    return {bounds.low + width * share, log(width) + log_jacobian};
  }
  const std::optional<double> offset = centre(bounds);
  const Expr log_odds = coordinate + offset.value_or(0);
  const Expr share = logistic(log_odds);
  // Equal to low + width·share, but exact near zero: 3e-15 is still resolved within (-1, 1).
  const Expr value =
      offset ? -(bounds.high * share * expm1(-coordinate)) : bounds.low + width * share;
  return {value, log(width) + (log_odds - 2 * softplus(log_odds))};
}

Expr unconstrain(const Range& range, Expr value) {
  const graph::Support& bounds = range.bounds;
  if (!bounds.low && !bounds.high) return value;
  if (!bounds.high && range.knee) return inverse_softplus((1 / *range.knee) * (value - bounds.low));
  if (!bounds.high) return log(value - bounds.low);
  if (!bounds.low) return log(bounds.high - value);
  if (const std::optional<Range> logarithms = in_logarithms(bounds)) {
    return unconstrain(*logarithms, log(value));
  }
  if (range.rows) {
    const Expr share = (value - bounds.low) / (bounds.high - bounds.low);
    return inverse_softplus(sqrt(-2 * *range.rows * log1p(-share)));
  }
  if (bounds.low.number() == 0 && bounds.high.number() == 1) return log(value) - log1p(-value);
  if (centre(bounds)) return log1p(-(value / bounds.low)) - log1p(-(value / bounds.high));
  return log(value - bounds.low) - log(bounds.high - value);
}

}  // namespace inlier::model
