#include "defaults/far_rows.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <ranges>

#include <map>
#include "defaults/degeneracy.hpp"
#include "defaults/formula.hpp"
#include "defaults/row_lists.hpp"
#include "graph/slopes.hpp"
#include "graph/special.hpp"
#include "graph/substitution.hpp"
#include "model/dependencies.hpp"
#include "sample/weights.hpp"
#include "support/numbers.hpp"
#include "support/text.hpp"

namespace inlier::defaults {
namespace {

using graph::Expr;
using rough::Array;
using rough::Index;
using Rows = std::vector<std::uint32_t>;

constexpr double far_in_sds = 3;
constexpr double rejection_level = 0.001;
constexpr Index most_discrete_values = 5;
// Beyond one for each parameter, the bulk needs these rows; and these more for each nonlinear one.
constexpr Index spare_rows = 4;
constexpr Index rows_per_nonlinear = 5;

simd::Rows view(const Rows& rows) { return {rows.size(), 0, rows.data()}; }

// Each input as the curve uses it, such as log(x); or the plain column if it does so in several
// ways.
std::vector<Expr> inputs_as_used(const rough::Curves& curves) {
  const model::Definition& definition = curves.problem.definition;
  graph::Graph& graph = *definition.graph;
  const rough::Curves::Part& part = curves.parts.front();
  std::map<std::size_t, std::set<graph::Id>> uses;
  for (const graph::Id id : graph.reachable(std::span(&part.curve, 1))) {
    if ((graph[id].varies & graph::by_parameter) == 0) continue;
    for (const graph::Id operand : graph[id].inputs()) {
      const Expr use(&graph, operand);
      if (use.variation() != graph::by_row) continue;
      for (const std::size_t source : dependencies(definition, std::span(&use, 1)).sources) {
        uses[source].insert(operand);
      }
    }
  }
  std::vector<Expr> inputs;
  for (const std::size_t source : part.inputs) {
    const Expr input = uses[source].size() == 1 ? Expr(&graph, *uses[source].begin())
                                                : graph.leaf(graph::Op::column, source);
    if (!std::ranges::contains(inputs, input)) inputs.push_back(input);
  }
  return inputs;
}

class Rule {
 public:
  Rule(const rough::Curves& curves, std::uint64_t seed, const Workers& workers,
       std::uint64_t& evaluations)
      : curves_(curves),
        problem_(curves.problem),
        part_(curves.parts.front()),
        seed_(seed),
        workers_(workers),
        evaluations_(evaluations) {}

  std::optional<FarRows> apply(bool may_list) {
    if (!split()) return std::nullopt;
    if (far_.empty()) return FarRows();
    if (std::ssize(bulk_) <
        curves_.size() + spare_rows + rows_per_nonlinear * (curves_.size() - curves_.linear)) {
      return std::nullopt;
    }
    const rough::RoughFit bulk = fitted(bulk_);
    if (bulk.solutions.empty() ||
        !interchangeable(bulk.sample, bulk.solutions.front().position, workers_).empty()) {
      return std::nullopt;
    }
    FarRows found{rejected_by(bulk)};
    // A straight extrapolation may be wrong for a nonlinear curve, and among many rows some are
    // rejected by chance. There the rule steps in only if the far rows do drag the fit.
    const bool cautious =
        curves_.size() > curves_.linear || found.rows.size() > max_listed_rows / 10;
    if (found.rows.empty() || (cautious && !is_dragged(bulk))) return FarRows();
    std::ranges::sort(found.rows);
    found.listed = may_list && found.rows.size() <= max_listed_rows;
    found.condition = found.listed ? format_row_condition(found.rows, problem_.table)
                                   : condition_for(bulk, found.rows);
    if (found.condition.empty()) return std::nullopt;
    found.note = note_on(bulk, found.rows);
    return found;
  }

 private:
  rough::RoughFit fitted(const Rows& rows) {
    rough::RoughFit fit = rough_fit(curves_, {rows}, seed_, workers_);
    evaluations_ += fit.evaluations;
    return fit;
  }

  // False if no input is continuous.
  bool split() {
    Eigen::ArrayX<bool> is_far = Eigen::ArrayX<bool>::Constant(std::ssize(part_.rows), false);
    for (const Expr input : inputs_as_used(curves_)) {
      const Array values = rough::values_at(problem_, input, view(part_.rows));
      if (!values.allFinite()) continue;
      const double reach = far_in_sds * rough::spread(values);
      if (reach == 0 || rough::gaps(values).size() < most_discrete_values) continue;
      const Expr beyond = less(input.constant(reach), abs(input - rough::median(values)));
      is_far = is_far || (values - rough::median(values)).abs() > reach;
      far_condition_ = far_condition_ ? max(far_condition_, beyond) : beyond;
    }
    for (Index i = 0; i < is_far.size(); ++i) {
      (is_far[i] ? far_ : bulk_).push_back(part_.rows[static_cast<std::size_t>(i)]);
    }
    return static_cast<bool>(far_condition_);
  }

  // Errors in the inputs, and limits, flatten a least-squares slope by up to about this share.
  [[nodiscard]] Array flattening() const {
    const auto fitted_rows = static_cast<double>(problem_.rows_of(part_.observation->plate).count);
    Array share =
        Array::Constant(std::ssize(far_), 1 - static_cast<double>(part_.rows.size()) / fitted_rows);
    for (const model::Measurement& input : part_.observation->measured) {
      if (input.error.varies(graph::by_parameter)) continue;
      const Array values = rough::values_at(problem_, input.marker, view(bulk_));
      const Array offsets =
          rough::values_at(problem_, input.marker, view(far_)) - rough::median(values);
      const double spread = rough::nonzero_spread(values);
      share +=
          rough::values_at(problem_, input.error, view(bulk_)).square().mean() / (spread * spread) +
          rough::values_at(problem_, input.error, view(far_)) / offsets.abs().max(spread);
    }
    return share;
  }

  using NoisePosterior = std::vector<std::pair<double, Array>>;

  // On few rows a robust fit can explain away a good share of them, and so is surer of its scale
  // and of the noise's form than it should be. This share of what the rows say is believed.
  static double get_efficiency(const rough::RoughFit& bulk) {
    const double freedom = bulk.sample.segments.front().freedom;
    return freedom / (freedom + spare_rows);
  }

  // From log probabilities.
  static NoisePosterior normalise(NoisePosterior posterior, const rough::RoughFit& bulk) {
    if (posterior.empty()) return posterior;
    rough::Vector logarithms(std::ssize(posterior));
    std::ranges::copy(posterior | std::views::keys, logarithms.begin());
    const rough::Vector probabilities = sampling::normalised_exp(get_efficiency(bulk) * logarithms);
    for (auto&& [i, entry] : std::views::enumerate(posterior)) entry.first = probabilities[i];
    return posterior;
  }

  // The variances of the far rows under each form that the noise may take, with its probability.
  NoisePosterior predict_noise(const rough::RoughFit& bulk, const rough::Sample& far,
                               const Array& curve) const {
    if (!part_.may_grow || part_.error || bulk.exact) {
      return {{1, bulk.variance_functions.front().compute_variances(curve, far.errors)}};
    }
    const rough::Scatter scatter = get_scatter(bulk, 0, workers_);
    const auto form = graph::good_part(part_.observation->noise)->scaled_normal();
    if (form && form->sd.varies(graph::by_row)) {
      if (NoisePosterior written = predict_written_noise(bulk, scatter, form->sd); !written.empty())
        return written;
    }
    NoisePosterior posterior;
    for (const auto& [function, probability] : fit_variance_functions(scatter)) {
      posterior.emplace_back(std::log(probability), function.compute_variances(curve, far.errors));
    }
    return normalise(std::move(posterior), bulk);
  }

  // The noise's own parameters are drawn over many decades. Only the shape that they give counts.
  NoisePosterior predict_written_noise(const rough::RoughFit& bulk, const rough::Scatter& scatter,
                                       Expr sd) const {
    constexpr int draw_count = 64;
    constexpr double decades = 12;
    sampling::Random random(seed_, sampling::Purpose::rough_starts);
    NoisePosterior posterior;
    for (int draw = 0; draw < draw_count; ++draw) {
      std::vector<double> parameters = curves_.parameters(bulk.solutions.front().position);
      for (double& value : parameters) {
        if (std::isnan(value)) value = std::pow(10, decades * (random.uniform() - 0.5));
      }
      const Array shape = rough::values_at(problem_, sd, bulk.sample.rows_of(0), parameters).abs();
      if (!shape.allFinite() || !(shape > 0).all()) continue;
      const rough::ScaleFit found = fit_scale(scatter, shape / shape.mean());
      if (!std::isfinite(found.log_likelihood)) continue;
      posterior.emplace_back(
          found.log_likelihood,
          (found.scale / shape.mean() * rough::values_at(problem_, sd, view(far_), parameters))
              .square());
    }
    return normalise(std::move(posterior), bulk);
  }

  Rows rejected_by(const rough::RoughFit& bulk) {
    const rough::Solution& best = bulk.solutions.front();
    const rough::Sample far(curves_, {far_});
    rough::Slopes there(far, workers_);
    if (!there.move_to(best.position)) return {};
    const rough::Matrix root = rough::Descent(bulk.sample, workers_).triangle(best).root();
    const double middle = rough::median(bulk.sample.observed - best.residuals);
    const Array curve_variances = (there.by_slot * root).rowwise().squaredNorm().array() +
                                  (flattening() * (there.curve - middle)).square();
    const Array misses = (far.observed - there.curve).abs();
    // The tail probability of Student's t, averaged over the noises that the bulk allows.
    const double freedom = get_efficiency(bulk) * bulk.sample.segments.front().freedom;
    Array p_values = Array::Zero(far.size());
    for (const auto& [probability, variances] : predict_noise(bulk, far, there.curve)) {
      if (probability < rejection_level / 100) continue;
      p_values += probability *
                  (misses.square() / (variances + curve_variances)).unaryExpr([&](double square) {
                    return std::exp(
                        graph::special::log_beta_p(freedom / 2, 0.5, freedom / (freedom + square)));
                  });
    }
    Rows rejected;
    for (Index i = 0; i < far.size(); ++i) {
      if (!(p_values[i] < rejection_level)) continue;
      rejected.push_back(far_[static_cast<std::size_t>(i)]);
      least_miss_ = std::min(least_miss_, misses[i]);
    }
    return rejected;
  }

  bool is_dragged(const rough::RoughFit& bulk) {
    const rough::RoughFit all = fitted(part_.rows);
    const rough::Solution& best = bulk.solutions.front();
    rough::Slopes slopes(bulk.sample, workers_);
    const auto is_displaced = [&](const rough::Solution& other) {
      if (!slopes.move_to(other.position)) return true;
      const double rise = (best.weights * (bulk.sample.observed - slopes.curve)).square().sum() -
                          (best.weights * best.residuals).square().sum();
      return rise > 12 + 3 * static_cast<double>(curves_.size());
    };
    return all.solutions.empty() || std::ranges::any_of(all.solutions, is_displaced);
  }

  // Far out, and at least as far from the bulk's curve as the nearest rejected row. Empty if the
  // curve cannot be written down.
  std::string condition_for(const rough::RoughFit& bulk, Rows& rows) const {
    const std::vector<double> parameters = curves_.parameters(bulk.solutions.front().position);
    graph::Substitution numbers;
    for (Index i = 0; i < curves_.size(); ++i) {
      if (curves_.unknown(i).is_vector()) return "";
      numbers.replace(curves_.unknown(i).leaf,
                      part_.curve.constant(parameters[curves_.slot(i).first]));
    }
    const Expr miss = abs(part_.observation->observed - numbers(part_.curve));
    const Expr condition = far_condition_ * less(miss.constant(0.999 * least_miss_), miss);
    const Array holds = rough::values_at(problem_, condition, view(part_.rows));
    rows.clear();
    for (Index i = 0; i < holds.size(); ++i) {
      if (holds[i] != 0) rows.push_back(part_.rows[static_cast<std::size_t>(i)]);
    }
    std::ranges::sort(rows);
    return formula(condition, problem_.definition, problem_.table).value_or("");
  }

  // The other answer: least squares with every far row trusted.
  [[nodiscard]] Diagnostic::Values note_on(const rough::RoughFit& bulk,
                                           const Rows& rejected) const {
    const rough::Sample all(curves_, {part_.rows});
    rough::Descent descent(all, workers_);
    descent.slopes().move_to(bulk.solutions.front().position);
    const Array curve = descent.slopes().curve;
    const Array sds = bulk.variance_functions.front().compute_variances(curve, all.errors).sqrt();
    Array weights = sds.inverse();
    for (Index i = 0; i < all.size(); ++i) {
      const bool trusted =
          std::ranges::binary_search(rejected, part_.rows[static_cast<std::size_t>(i)]);
      if (!trusted && std::abs(all.observed[i] - curve[i]) > 5 * sds[i]) weights[i] = 0;
    }
    rough::Solution other = descent.project(bulk.solutions.front().position, weights);
    descent.least_squares(other, 50, 1e-3);
    const rough::Vector errors = descent.triangle(other).root().rowwise().norm() *
                                 std::sqrt(other.squares / all.segments.front().freedom);
    std::vector<std::string> answers;
    for (Index i = 0; i < curves_.size(); ++i) {
      if (curves_.slot(i).angle) continue;
      answers.push_back(fmt::format("{} = {}", printable(curves_.name(i)),
                                    with_error(other.position[i], errors[i])));
    }
    std::vector<std::string> numbers;
    for (const std::size_t number : get_row_numbers(rejected, problem_.table)) {
      numbers.push_back(std::to_string(number));
    }
    return {{"rows", (numbers.size() == 1 ? "row " : "rows ") + listed(numbers, 12)},
            {"pronoun", numbers.size() == 1 ? "it" : "them"},
            {"estimates", listed(answers, 8)}};
  }

  const rough::Curves& curves_;
  const model::Problem& problem_;
  const rough::Curves::Part& part_;
  std::uint64_t seed_;
  const Workers& workers_;
  std::uint64_t& evaluations_;
  Rows bulk_;
  Rows far_;
  Expr far_condition_;
  double least_miss_ = rough::infinity;
};

}  // namespace

std::optional<FarRows> rejected_far_rows(const rough::Curves& curves, bool may_list,
                                         std::uint64_t seed, const Workers& workers,
                                         std::uint64_t& evaluations) {
  if (!curves.parts.front().observation->processes.empty() || curves.ties_vectors) {
    return std::nullopt;
  }
  return Rule(curves, seed, workers, evaluations).apply(may_list);
}

FarRows shared_by(std::span<const FarRows> all, const Table& table) {
  if (all.empty()) return {};
  FarRows shared = std::ranges::min(all, {}, [](const FarRows& one) { return one.rows.size(); });
  if (!shared.listed) return shared;
  std::erase_if(shared.rows, [&](std::uint32_t row) {
    return std::ranges::any_of(
        all, [&](const FarRows& one) { return !std::ranges::binary_search(one.rows, row); });
  });
  return {shared.rows, format_row_condition(shared.rows, table)};
}

}  // namespace inlier::defaults
