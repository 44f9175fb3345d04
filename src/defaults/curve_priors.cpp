#include "defaults/curve_priors.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <ranges>

#include "defaults/formula.hpp"
#include "graph/slopes.hpp"
#include "graph/substitution.hpp"
#include "language/printer.hpp"
#include "rough/jeffreys.hpp"
#include "rough/labelling.hpp"
#include "rough/periods.hpp"
#include "rough/profile.hpp"
#include "support/diagnostics.hpp"
#include "support/text.hpp"

namespace inlier::defaults {
namespace {

using graph::Expr;
using rough::Array;
using rough::Edge;
using rough::Index;

// The drop at the ends of a 90% interval. A parameter whose curve stops responding sooner is open.
constexpr double least_drop = 1.35;
// At this many times its plausible size, a linear parameter's prior moves it by under 0.01 sd.
constexpr double linear_margin = 10;
// Beside a pole, a profile can carry an amplitude to any size.
constexpr double max_linear_growth = 1000;
constexpr double weighty_cost = 6;
// In the logarithm of Jeffreys's prior. Two true basins differ by far less.
constexpr double max_response_loss = 12;
// A flat prior may shift the nonlinear parameters by this many standard deviations.
constexpr double tolerable_shift = 0.2;
constexpr Index most_under_jeffreys = 16;
// Beyond the logarithm of the number of frequencies. Noise passes it about once in twenty tables.
constexpr double gain_over_noise = 4;
constexpr double room_for_aliases = 1.05;
constexpr double widest_plain_phase = 0.3;

// The rows of Jeffreys's prior must see every feature of the curve, and at an alias of a period
// they would not.
bool may_use_jeffreys(const rough::Curves& curves) {
  return curves.oscillations.empty() && curves.size() <= most_under_jeffreys && !curves.may_jump();
}

bool are_jeffreys_rows_representative(const rough::RoughFit& fit, const Workers& workers) {
  const rough::Curves& curves = *fit.sample.curves;
  const auto compute_log_slopes = [&](const rough::Sample& sample) -> Array {
    const rough::Solution plain{
        .position = fit.solutions.front().position,
        .weights = Array::Constant(sample.size(), 1 / std::sqrt(sample.size()))};
    const rough::Triangle triangle = rough::Descent(sample, workers).triangle(plain);
    return triangle.factor().diagonal().head(curves.size()).array().log();
  };
  const rough::Sample few(curves, rows_for_jeffreys(curves));
  return few.size() == fit.sample.size() ||
         ((compute_log_slopes(few) - compute_log_slopes(fit.sample)).abs() < 0.5).all();
}

class CurvePriors {
 public:
  CurvePriors(const rough::RoughFit& fit, const std::set<std::string>& missing, bool jeffreys,
              const Workers& workers, Priors& priors)
      : fit_(fit),
        curves_(*fit.sample.curves),
        best_(fit.solutions.front()),
        missing_(missing),
        jeffreys_(jeffreys),
        workers_(workers),
        priors_(priors),
        root_(rough::Descent(fit.sample, workers).triangle(best_).root()),
        roles_(roles_of(curves_)) {
    std::erase_if(roles_, [&](const rough::Role& role) {
      return !is_missing(role.slot) || curves_.slot(role.slot).angle;
    });
    edges_ = edges_by_solution();
  }

  /// Whether the likelihood stays level to some side of the best solution.
  [[nodiscard]] bool has_plateau() const { return !std::ranges::all_of(edges_.front(), is_basin); }

  /// Whether flat priors would shift an estimate.
  [[nodiscard]] bool is_skewed() const {
    const auto shifts = [](const std::array<Edge, 2>& ends) {
      return std::abs(ends[1].shift - ends[0].shift) / 2 > tolerable_shift;
    };
    return std::ranges::any_of(edges_.front(), shifts);
  }

  void add(Draft& draft, Completion& completion) {
    const std::string pi = draft.has_taken("pi") ? fmt::format("{}", std::numbers::pi) : "pi";
    for (Index slot = curves_.linear; slot < curves_.size(); ++slot) {
      if (is_missing(slot) && curves_.slot(slot).angle) add_phase(slot, pi);
    }
    std::map<std::size_t, Range> ranges;
    for (std::size_t i = 0; i < roles_.size(); ++i) {
      const Index slot = roles_[i].slot;
      for (std::size_t k = 0; k < edges_.size(); ++k) {
        if (!is_representative(k)) continue;
        ranges[curves_.slot(slot).unknown].include(edges_[k][i], fit_.solutions[k].position[slot]);
      }
      if (curves_.slot(slot).size > 1) ranges[curves_.slot(slot).unknown].widen(curves_.slot(slot));
      if (!curves_.ties_vectors && !is_basin(edges_[0][i])) {
        completion.open_ends[curves_.name(slot)] = {is_open(edges_[0][i][0]),
                                                    is_open(edges_[0][i][1])};
        ranges[curves_.slot(slot).unknown].is_open = true;
      }
    }
    if (roles_.size() > 1) order_components(ranges, draft);
    const std::vector<rough::Frequency> frequencies = frequencies_of(curves_);
    for (const rough::Frequency& frequency : frequencies) {
      if (!is_missing(frequency.slot)) continue;
      judge_signal(frequency, completion.verdict);
      ranges[curves_.slot(frequency.slot).unknown].take_as_frequency(edges_.size() > 1);
    }
    for (const auto& [index, range] : ranges) {
      const model::Unknown& unknown = curves_.problem.definition.unknowns[index];
      if (std::isfinite(range.high - range.low)) {
        priors_[unknown.name] = range.prior(jeffreys_ && !unknown.is_vector());
      }
    }
    add_linear_priors();
  }

 private:
  using Edges = std::vector<std::array<Edge, 2>>;  ///< By role.

  struct Range {
    void include(const std::array<Edge, 2>& edges, double value) {
      if (edges[0].value < low) low_room = (std::min(value, low) - edges[0].value) / 5;
      if (edges[1].value > high) high_room = (edges[1].value - std::max(value, high)) / 5;
      low = std::min(low, edges[0].value);
      high = std::max(high, edges[1].value);
    }

    // For elements that were fitted as one, and may each lie far from the rest.
    void widen(const rough::Slot& slot) {
      const double more = 3 * (high - low);
      low = std::max({low - more, low > 0 ? low / 10 : -rough::infinity, slot.low});
      high = std::min({high + more, high < 0 ? high / 10 : rough::infinity, slot.high});
    }

    void take_as_frequency(bool has_aliases) {
      // No alias should sit right at a bound.
      if (has_aliases && low > 0) {
        include({{{low / room_for_aliases}, {high * room_for_aliases}}}, std::sqrt(low * high));
      }
      in_logarithms = low > 0 && high > 1.5 * low;
    }

    [[nodiscard]] std::string prior(bool jeffreys) const {
      const auto bound = [&](double value, double room, int direction) {
        const double least = 1e-12 * std::abs(value);
        // Rounding must not carry it to zero, or past it.
        return value == 0
                   ? "0"
                   : rounded(value + direction * (room < least ? least : 0),
                             std::min(std::max(room, least), std::abs(value) / 5), direction);
      };
      const std::string_view plain =
          in_logarithms || (is_open && low > 0) ? "log_uniform" : "uniform";
      return fmt::format("{}({}, {})", jeffreys ? "jeffreys" : plain, bound(low, low_room, -1),
                         bound(high, high_room, 1));
    }

    double low = rough::infinity;
    double high = -rough::infinity;
    double low_room = 0;
    double high_room = 0;
    bool in_logarithms = false;
    bool is_open = false;  ///< The data leave an end of it to the prior.
  };

  static bool is_open(const Edge& edge) { return !edge.is_limit && edge.drop < least_drop; }
  static bool is_basin(const std::array<Edge, 2>& edges) {
    return std::ranges::none_of(edges, is_open);
  }

  [[nodiscard]] std::vector<Edges> edges_by_solution() const {
    std::vector<Edges> all(weighty(), Edges(roles_.size()));
    workers_.for_each(
        all.size() * roles_.size(), 1e3 * static_cast<double>(fit_.sample.size()),
        [&](std::size_t i) {
          const std::size_t k = i / roles_.size();
          // Under Jeffreys's prior a wider range costs nothing, and may hold modes.
          const rough::Reach reach{
              .flat_prior = !jeffreys_,
              .to_saturation = jeffreys_ && k == 0 &&
                               !curves_.unknown(roles_[i % roles_.size()].slot).is_vector()};
          all[k][i % roles_.size()] =
              edges_of(fit_.sample, fit_.solutions[k], roles_[i % roles_.size()], workers_, reach);
        });
    return all;
  }

  // Any other solution is a point on a plateau, where the search happened to stop.
  [[nodiscard]] bool is_representative(std::size_t solution) const {
    return solution == 0 ||
           (std::ranges::all_of(edges_[solution], is_basin) &&
            fit_.solutions[solution].log_response > best_.log_response - max_response_loss);
  }

  [[nodiscard]] double compute_separation(std::pair<Index, Index> slots) const {
    return std::abs(best_.position[slots.first] - best_.position[slots.second]) /
           (root_.row(slots.first).norm() + root_.row(slots.second).norm());
  }

  // Like components must not swap, and are ordered by the parameter that separates them best.
  void order_components(const std::map<std::size_t, Range>& ranges, Draft& draft) const {
    std::set<std::pair<Index, Index>> ordered;
    for (const rough::SlotPairs& pairs : exchangeable(fit_.sample, best_, workers_)) {
      auto [low, high] =
          std::ranges::max(pairs, {}, [&](const auto& slots) { return compute_separation(slots); });
      if (best_.position[low] > best_.position[high]) std::swap(low, high);
      const auto below = ranges.find(curves_.slot(low).unknown);
      const auto above = ranges.find(curves_.slot(high).unknown);
      if (below == ranges.end() || above == ranges.end() || curves_.unknown(low).is_vector() ||
          curves_.unknown(high).is_vector() || below->second.high < above->second.low ||
          !ordered.emplace(low, high).second) {
        continue;
      }
      draft.add(fmt::format("require {} < {}", language::print_name(curves_.unknown(low).name),
                            language::print_name(curves_.unknown(high).name)),
                curves_.unknown(high).span);
    }
  }

  // By unknown, a size well beyond any that a linear parameter has along the profiles, or would
  // need to move the curve by the whole spread of the data.
  [[nodiscard]] std::map<std::size_t, double> find_linear_scales() const {
    const Array centred = fit_.sample.observed - rough::median(fit_.sample.observed);
    const double reach = (best_.weights * centred).matrix().norm() + 10;
    std::map<std::size_t, double> scales;
    for (Index i = 0; i < curves_.linear; ++i) {
      double size = 0;
      double extent = 0;
      for (std::size_t k = 0; k < edges_.size(); ++k) {
        if (!is_representative(k)) continue;
        size =
            std::max(size, std::abs(fit_.solutions[k].position[i]) + reach * root_.row(i).norm());
        for (const Edge& edge : edges_[k] | std::views::join) {
          if (edge.extent.size() > 0) extent = std::max(extent, edge.extent[i]);
        }
      }
      double& scale = scales[curves_.slot(i).unknown];
      scale = std::max(scale, linear_margin * std::clamp(extent, size, max_linear_growth * size));
    }
    return scales;
  }

  void add_linear_priors() {
    const std::map<std::size_t, double> scales = find_linear_scales();
    for (Index i = 0; i < curves_.linear; ++i) {
      if (is_missing(i) && curves_.slot(i).high != 1) {
        add_linear(i, scales.at(curves_.slot(i).unknown),
                   jeffreys_ && !curves_.unknown(i).is_vector());
      }
    }
  }

  void add_linear(Index slot, double scale, bool jeffreys) {
    const bool positive =
        curves_.slot(slot).low == 0 || turns_with_phase(slot) || adds_to_rate(slot);
    const bool negative = curves_.slot(slot).high == 0;
    // Rounder scales would often equal other constants, and each coincidence is another program.
    const std::string size = std::isnormal(scale) ? roughly(scale) : "1";
    std::string& prior = priors_[curves_.unknown(slot).name];
    if (jeffreys) {
      prior = fmt::format("jeffreys({}, {})", positive ? "0" : "-" + size, negative ? "0" : size);
    } else {
      prior =
          fmt::format("vague({}{}{})", size, positive ? ", low=0" : "", negative ? ", high=0" : "");
    }
  }

  [[nodiscard]] bool is_missing(Index slot) const {
    return missing_.contains(curves_.unknown(slot).name);
  }

  [[nodiscard]] std::size_t weighty() const {
    return static_cast<std::size_t>(std::ranges::count_if(
        fit_.solutions,
        [&](const rough::Solution& one) { return one.cost <= best_.cost + weighty_cost; }));
  }

  [[nodiscard]] Expr factor_of(Index slot) const {
    for (const rough::Curves::Part& part : curves_.parts) {
      if (reads(part.curve, curves_.unknown(slot).leaf)) {
        return slope(part.curve, curves_.unknown(slot).leaf);
      }
    }
    return curves_.parts.front().curve.constant(0);
  }

  // Half a turn of a free phase would undo its sign.
  [[nodiscard]] bool turns_with_phase(Index slot) const {
    for (Index phase = curves_.linear; phase < curves_.size(); ++phase) {
      const auto shares = [&](Index i) { return reads(factor_of(i), curves_.unknown(phase).leaf); };
      if (!curves_.is_phase(phase) || !is_missing(phase) || !shares(slot)) continue;
      Index sharing = 0;
      for (Index i = 0; i < curves_.linear; ++i) sharing += shares(i) ? 1 : 0;
      if (sharing == 1 && best_.position[slot] > 0) return true;
    }
    return false;
  }

  // A background or an amplitude in a rate of counts, which may come down to zero but not below.
  [[nodiscard]] bool adds_to_rate(Index slot) const {
    const rough::Curves::Part& part = curves_.parts.front();
    if (!part.observation->noise->discrete() || curves_.size() == curves_.linear) return false;
    for (Index i = 0; i < curves_.linear; ++i) {
      if (!factor_of(i).node().non_negative || best_.position[i] < -3 * root_.row(i).norm()) {
        return false;
      }
    }
    return reads(part.curve, curves_.unknown(slot).leaf);
  }

  // One whole turn. If the origin is so far from the data that the period moves the phase by more
  // than a little, the turn moves with the period.
  void add_phase(Index slot, const std::string& pi) {
    const model::Problem& problem = curves_.problem;
    const model::Unknown& unknown = curves_.unknown(slot);
    const Expr angle = curves_.slot(slot).angle;
    const double rate = slope(angle, unknown.leaf).number().value_or(1);
    const auto written = [&](const rough::Vector& position) {
      return curves_.parameters(position)[curves_.slot(slot).first];
    };
    const double value = written(best_.position);
    double variance = 0;
    for (const auto& step : root_.colwise()) {
      variance += std::pow(rate * (written(best_.position + step) - value), 2);
    }
    graph::Substitution without;
    without.replace(unknown.leaf, angle.constant(0));
    const Expr rest = without(angle);
    const double turn = 2 * std::numbers::pi;
    const auto text = formula(rest, problem.definition, problem.table);
    const bool moves = text && rest.varies(graph::by_parameter) &&
                       (weighty() > 1 || variance > widest_plain_phase * widest_plain_phase);
    // The whole turns are chosen to bring the phase near zero.
    const double centre =
        std::remainder(rate * value, turn) + (moves ? best_.position[slot] - rate * value : 0);
    std::string prior =
        fmt::format("{0} + uniform(-{1}, {1}){2}", rounded(std::isfinite(centre) ? centre : 0, 0.1),
                    pi, moves ? " - " + *text : "");
    if (rate != 1) prior = fmt::format("({})/({})", prior, rate);
    priors_[unknown.name] = prior;
  }

  // Among n frequencies, noise alone gives some a gain in log-likelihood of about log n.
  void judge_signal(const rough::Frequency& frequency, Verdict& verdict) const {
    rough::Descent descent(fit_.sample, workers_);
    rough::Solution with = best_;
    descent.settle(with, 0, 0);
    rough::Vector position = best_.position;
    position[frequency.slot] = frequency.idle_value(0, frequency.most_cycles);
    rough::Solution without = descent.project(position, best_.weights);
    descent.settle(without, 20, 0.01);
    if (without.cost - with.cost > std::log(frequency.most_cycles) + gain_over_noise ||
        std::abs(without.cost - with.cost) < 0.01) {
      return;
    }
    add_diagnostic(verdict, "no_oscillation",
                   {{"parameter", printable(curves_.name(frequency.slot))}});
  }

  const rough::RoughFit& fit_;
  const rough::Curves& curves_;
  const rough::Solution& best_;
  const std::set<std::string>& missing_;
  bool jeffreys_;
  const Workers& workers_;
  Priors& priors_;
  rough::Matrix root_;
  std::vector<rough::Role> roles_;  ///< Of the nonlinear slots that need a range.
  std::vector<Edges> edges_;        ///< By solution.
};

}  // namespace

void add_curve_priors(const rough::RoughFit& fit, const std::set<std::string>& missing,
                      std::uint64_t seed, const Workers& workers, Draft& draft, Priors& priors,
                      Completion& completion) {
  CurvePriors flat(fit, missing, /*jeffreys=*/false, workers, priors);
  if (!(flat.is_skewed() || flat.has_plateau()) || !may_use_jeffreys(*fit.sample.curves)) {
    flat.add(draft, completion);
    return;
  }
  // Least squares ends anywhere on a plateau, and ranges about such a point have no natural scale.
  const std::optional<rough::RoughFit> penalised =
      fit.exact ? std::nullopt : refit_off_plateaus(fit, seed, workers);
  if (penalised) completion.evaluations += penalised->evaluations;
  // Far along a ridge, rounding gives the profiles false walls.
  const bool is_better = penalised && (flat.has_plateau() ||
                                       penalised->solutions.front().log_response >
                                           fit.solutions.front().log_response + max_response_loss);
  const rough::RoughFit& regular = is_better ? *penalised : fit;
  CurvePriors(regular, missing, are_jeffreys_rows_representative(regular, workers), workers, priors)
      .add(draft, completion);
}

}  // namespace inlier::defaults
