// A distribution as formulas over graph nodes. Every density is normalised.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "graph/algebra.hpp"

namespace inlier::graph {

/// An unset end is unbounded.
struct Support {
  Expr low;
  Expr high;
};

/// Where both hold.
Support intersection(const Support& a, const Support& b);

class Distribution;
using DistributionPtr = std::shared_ptr<const Distribution>;

/// X = mean + sd·√V·Z for a standard normal Z, where V follows `variance_factor`, or is 1 if unset.
struct ScaledNormal {
  Expr mean;
  Expr sd;
  DistributionPtr variance_factor;
  Expr freedom;  ///< Set if X is a Student-t.
};

/// X is nearly M + share·(M − origin)·Z for a standard normal Z, where M follows `centre`.
struct SmearedNormal {
  DistributionPtr centre;
  Expr origin;
  Expr share;
};

class Distribution {
 public:
  Distribution() = default;
  Distribution(const Distribution&) = delete;
  Distribution& operator=(const Distribution&) = delete;
  virtual ~Distribution() = default;

  /// Valid inside the support only; `guarded_log_density` holds everywhere.
  [[nodiscard]] virtual Terms log_density(Expr x) const = 0;
  /// log P(X <= x), for any x.
  [[nodiscard]] virtual Expr log_cdf(Expr x) const = 0;
  /// log P(X > x), for any x.
  [[nodiscard]] virtual Expr log_survival(Expr x) const = 0;
  /// Turns a uniform number in (0, 1) into a draw. Unset for counts and for `flat`.
  [[nodiscard]] virtual Expr draw(Expr /*uniform*/) const { return {}; }
  /// Where the good points lie: what is reported as the curve.
  [[nodiscard]] virtual Expr location() const = 0;

  [[nodiscard]] virtual Support support() const { return {}; }
  [[nodiscard]] virtual bool discrete() const { return false; }
  [[nodiscard]] virtual bool proper() const { return true; }
  [[nodiscard]] virtual std::optional<ScaledNormal> scaled_normal() const { return std::nullopt; }
  [[nodiscard]] virtual std::optional<SmearedNormal> smeared_normal() const { return std::nullopt; }
  /// With this variance added to the square of its scale. Null if it has no such scale.
  [[nodiscard]] virtual DistributionPtr widened(Expr /*variance*/) const { return nullptr; }
  /// The scales of a normal that is split at its mode, as written: for a negated one, as they were.
  [[nodiscard]] virtual std::optional<std::pair<Expr, Expr>> split_scales() const {
    return std::nullopt;
  }
  /// These two are set for counts alone.
  [[nodiscard]] virtual Expr count_variance() const { return {}; }
  [[nodiscard]] virtual Expr unit_deviance(Expr /*x*/) const { return {}; }
  /// The chance that x came from the bad side of an `outliers` mixture. Unset if there is none.
  [[nodiscard]] virtual Expr outlier_probability(Expr /*x*/) const { return {}; }
};

/// 1 where x lies in the support, else 0.
Expr within(const Support& support, Expr x);
/// The log density, or minus infinity outside the support.
Expr guarded_log_density(const Distribution& distribution, Expr x);
/// A term of a log density that forbids all but the condition.
Expr only_if(Expr condition);
/// log(1 - exp(a)).
inline Expr log_complement(Expr a) { return log(-expm1(a)); }

}  // namespace inlier::graph
