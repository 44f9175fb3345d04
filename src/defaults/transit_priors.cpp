#include "defaults/transit_priors.hpp"

#include <fmt/format.h>

#include <cmath>
#include <map>
#include <numbers>

#include "defaults/formula.hpp"
#include "graph/slopes.hpp"
#include "rough/periods.hpp"
#include "support/diagnostics.hpp"
#include "support/text.hpp"

namespace inlier::defaults {
namespace {

using graph::Expr;

// In log-likelihood. A search over periods and epochs finds noise that gains up to about 15.
constexpr double gain_of_a_transit = 20;
constexpr double gain_of_a_second = 10;
constexpr double duration_factor = 4;

class TransitPriors {
 public:
  TransitPriors(const rough::RoughFit& fit, std::size_t part, const model::ShapeUse& use)
      : fit_(fit),
        curves_(*fit.sample.curves),
        part_(part),
        use_(use),
        parameters_(curves_.parameters(fit.solutions.front().position)),
        period_(value_of("period")),
        duration_(std::abs(use["duration"] ? value_of("duration")
                                           : period_ / (std::numbers::pi * value_of("a")))) {}

  void add(std::set<std::string>& missing, Priors& priors, Verdict& verdict) const {
    const auto name_of = [&](const std::string& argument) {
      const Expr leaf = use_[argument];
      const bool is_leaf =
          leaf && (leaf.op() == graph::Op::parameter || leaf.op() == graph::Op::element);
      return is_leaf ? curves_.problem.definition.unknowns[leaf.node().index].name : "";
    };
    const auto give = [&](const std::string& argument, const std::string& prior) {
      if (missing.erase(name_of(argument)) > 0) priors[name_of(argument)] = prior;
    };
    const auto around = [](double value, double reach) {
      return fmt::format("uniform({}, {})", rounded(value - reach, reach / 5, -1),
                         rounded(value + reach, reach / 5, 1));
    };
    const auto spanning = [](double low, double high) {
      return fmt::format("log_uniform({}, {})", roughly(low), roughly(high));
    };

    const std::map<double, double> by_orbit = gains();
    double gain = 0;
    double largest = 0;
    for (const auto& [orbit, own] : by_orbit) {
      gain += own;
      largest = std::max(largest, own);
    }
    const bool was_sought = missing.contains(name_of("period")) || missing.contains(name_of("t0"));
    if (was_sought && !(gain > gain_of_a_transit)) {
      add_diagnostic(verdict, "no_transit");
    }
    // A transit could not be missed by its whole length, at the middle or at the ends.
    if (gain - largest > gain_of_a_second) {
      const double orbits = by_orbit.rbegin()->first - by_orbit.begin()->first;
      give("period", around(period_, std::min(2 * duration_ / orbits, period_ / 2)));
    } else if (missing.contains(name_of("period")) && frequencies_of(curves_).empty()) {
      add_diagnostic(verdict, "single_transit", {{"parameter", printable(name_of("period"))}});
      const double reach = (by_row(use_["t"]) - value_of("t0")).abs().maxCoeff() + 2 * duration_;
      give("period", spanning(reach, 100 * reach));
    }
    if (use_["t0"].op() == graph::Op::parameter)
      give("t0", around(value_of("t0"), std::min(duration_, period_ / 2)));
    give("duration",
         spanning(duration_ / duration_factor, std::min(duration_ * duration_factor, period_ / 2)));
    give("a", "log_uniform(1, 1000)");
  }

 private:
  [[nodiscard]] rough::Array by_row(Expr value) const {
    return rough::values_at(curves_.problem, value, fit_.sample.rows_of(part_), parameters_);
  }
  [[nodiscard]] double value_of(const std::string& argument) const {
    return by_row(use_[argument]).mean();
  }

  // By orbit, what the weighted squares would rise by, halved, without its dip.
  [[nodiscard]] std::map<double, double> gains() const {
    const rough::Array orbits = ((by_row(use_["t"]) - value_of("t0")) / period_).round();
    const rough::Array pulls =
        by_row(slope(curves_.parts[part_].curve, use_.value) * (use_.value - 1)) *
        fit_.sample.segments[part_].of(fit_.solutions.front().weights);
    std::map<double, double> all;
    for (rough::Index i = 0; i < pulls.size(); ++i) {
      if (std::isfinite(orbits[i]) && std::abs(pulls[i]) > 0)
        all[orbits[i]] += pulls[i] * pulls[i] / 2;
    }
    return all;
  }

  const rough::RoughFit& fit_;
  const rough::Curves& curves_;
  std::size_t part_;
  const model::ShapeUse& use_;
  std::vector<double> parameters_;
  double period_;
  double duration_;
};

}  // namespace

void add_transit_priors(const rough::RoughFit& fit, std::set<std::string>& missing, Priors& priors,
                        Verdict& verdict) {
  const rough::Curves& curves = *fit.sample.curves;
  for (const model::ShapeUse& use : curves.problem.definition.shapes) {
    for (std::size_t part = 0; use.name == "transit" && part < curves.parts.size(); ++part) {
      if (reads(curves.parts[part].curve, use.value))
        TransitPriors(fit, part, use).add(missing, priors, verdict);
    }
  }
}

}  // namespace inlier::defaults
