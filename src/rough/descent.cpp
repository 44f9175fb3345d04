#include "rough/descent.hpp"

#include <algorithm>
#include <cmath>

#include "rough/loss.hpp"

namespace inlier::rough {
namespace {

constexpr double first_damping = 1e-3;
constexpr int most_failures = 8;
constexpr double cost_of_a_breach = 1e6;
// Far along a ridge the terms of a curve cancel, and their rounding passes for a response. It shows
// as this share of the squares between the projected curve and the evaluated one.
constexpr double max_rounding_share = 1e-4;

}  // namespace

void Descent::stack(const Vector& position, const Array& weights, Index count) {
  const Index rows = sample_.size();
  columns_.resize(rows + count, sample_.curves->size() + 1);
  columns_.bottomRows(count).setZero();
  for (Index i = 0; i < count; ++i) {
    const Slot& slot = sample_.curves->slot(i);
    columns_.col(i).head(rows) = weights * slopes_.by_slot.col(i).array();
    columns_(rows + i, i) = 1 / slot.prior_sd;
    columns_(rows + i, count) = (slot.prior_mean - position[i]) / slot.prior_sd;
  }
  columns_.col(count).head(rows) = weights * (sample_.observed - slopes_.curve);
}

Solution Descent::project(Vector position, const Array& weights) {
  const Curves& curves = *sample_.curves;
  // From zero, since a curve that is far too large would round the data away.
  position.head(curves.linear).setZero();
  Solution solution{.position = position, .weights = weights};
  if (!position.allFinite() || !slopes_.move_to(position)) return solution;
  // One that passes a bound stays on it, and the rest are solved for again.
  std::vector<Index> on_bounds;
  for (bool again = curves.linear > 0; again;) {
    stack(position, weights, curves.linear);
    for (const Index i : on_bounds) {
      columns_.col(curves.linear) -= solution.position[i] * columns_.col(i);
      columns_.col(i).setZero();
    }
    const Vector best = Triangle(columns_.leftCols(curves.linear + 1)).solution();
    again = false;
    for (Index i = 0; i < curves.linear; ++i) {
      if (std::ranges::contains(on_bounds, i)) continue;
      solution.position[i] = std::clamp(best[i], curves.slot(i).low, curves.slot(i).high);
      if (best[i] < curves.slot(i).low || best[i] > curves.slot(i).high) {
        on_bounds.push_back(i);
        again = true;
      }
    }
  }
  solution.residuals = sample_.observed - slopes_.curve;
  double squares = 0;
  for (Index i = 0; i < curves.size(); ++i) {
    const double value = solution.position[i];
    if (i < curves.linear) solution.residuals -= value * slopes_.by_slot.col(i).array();
    squares += std::pow((value - curves.slot(i).prior_mean) / curves.slot(i).prior_sd, 2);
  }
  if (curves.has_conditions) slopes_.move_to(solution.position);
  solution.breaches = slopes_.breaches;
  solution.squares = squares + (weights * solution.residuals).square().sum();
  return solution;
}

Triangle Descent::triangle(const Solution& solution, std::optional<Index> held) {
  slopes_.move_to(solution.position);
  stack(solution.position, solution.weights, sample_.curves->size());
  if (held) columns_.col(*held).setZero();
  for (Index i = 0; i < sample_.curves->size(); ++i) {
    if (!std::isfinite(columns_.col(i).sum())) columns_.col(i).setZero();
  }
  return Triangle(columns_);
}

// The linear slots are left out, since their share depends on the origin of the input.
double Descent::compute_log_response(const Solution& solution, const Triangle& triangle) const {
  const double least = std::numeric_limits<double>::min();
  const Array rounding = solution.weights * (sample_.observed - slopes_.curve - solution.residuals);
  const Array diagonal = triangle.factor().diagonal().segment(
      sample_.curves->linear, triangle.size() - sample_.curves->linear);
  return diagonal.max(least).log().sum() +
         (rounding.square().sum() > max_rounding_share * solution.squares ? std::log(least) : 0);
}

bool Descent::enters_plateau(const Solution& solution, double log_response, const Solution& trial,
                             std::optional<Index> held) {
  const Curves& curves = *sample_.curves;
  const auto freedom =
      static_cast<double>(std::max<Index>((solution.weights > 0).count() - curves.size(), 1));
  double loss = log_response - compute_log_response(trial, triangle(trial, held));
  // The response to a divisor grows towards zero even on a plateau; that to its logarithm does not.
  for (Index i = curves.linear; i < curves.size(); ++i)
    loss += std::fmax(std::log(std::abs(solution.position[i] / trial.position[i])), 0);
  return 0.5 * freedom * std::log(solution.squares / trial.squares) < loss;
}

bool Descent::step(Solution& solution, double tolerance, std::optional<Index> held) {
  const Curves& curves = *sample_.curves;
  const Index count = curves.size() - curves.linear;
  const Triangle current = triangle(solution, held);
  const Matrix reduced = current.factor().block(curves.linear, curves.linear, count, count + 1);
  const double log_response =
      sample_.penalises_plateaus ? compute_log_response(solution, current) : 0;
  const double variance = solution.squares / static_cast<double>(sample_.size());
  if (!(reduced.col(count).squaredNorm() > tolerance * variance)) return false;
  for (int failures = 0; failures < most_failures; ++failures) {
    Matrix damped = Matrix::Zero(2 * count, count + 1);
    damped.topRows(count) = reduced;
    for (Index i = 0; i < count; ++i) {
      damped(count + i, i) = std::sqrt(damping_) * reduced.col(i).norm();
    }
    Vector position = solution.position;
    position.tail(count) += Triangle(damped).solution();
    for (Index i = curves.linear; i < curves.size(); ++i) {
      // A bound is approached but not met, since the curve may not exist there.
      const auto near = [&](double bound) { return 0.9 * bound + 0.1 * solution.position[i]; };
      position[i] =
          std::fmin(std::fmax(position[i], near(curves.slot(i).low)), near(curves.slot(i).high));
    }
    Solution trial = project(position, solution.weights);
    if (trial.squares < solution.squares && trial.breaches <= solution.breaches &&
        !(sample_.penalises_plateaus && enters_plateau(solution, log_response, trial, held))) {
      const bool gained = solution.squares - trial.squares > 0.01 * tolerance * variance;
      trial.scales = std::move(solution.scales);
      trial.starts = solution.starts;
      solution = std::move(trial);
      damping_ /= 10;
      return gained;
    }
    damping_ = std::max(damping_ * (failures < 3 ? 5 : 50), failures < 2 ? 1e-12 : 1e-5);
  }
  return false;
}

void Descent::least_squares(Solution& solution, int steps, double tolerance,
                            std::optional<Index> held) {
  damping_ = held ? 1e-9 : first_damping;
  const bool moves = sample_.curves->size() - sample_.curves->linear > (held ? 1 : 0);
  while (moves && solution.found() && steps-- > 0 && step(solution, tolerance, held)) {
  }
}

// The residual that half of the rows beyond an exact fit stay within.
double Descent::rough_scale(const Solution& solution, const Sample::Segment& segment) const {
  const Array sizes = (segment.of(solution.residuals) / segment.of(sample_.shape)).abs();
  const double scale =
      segment.part->robust
          ? 1.5 * nth_smallest(sizes, segment.count - 1 - static_cast<Index>(segment.freedom / 2.5))
          : std::sqrt(sizes.square().sum() / segment.freedom);
  const double of_trusted =
      std::sqrt((segment.of(sample_.trusted) * sizes).square().sum() / segment.freedom);
  return std::max({scale, of_trusted, segment.least_scale});
}

double Descent::score(const Solution& solution) const {
  if (!solution.found()) return infinity;
  double sum = cost_of_a_breach * solution.breaches;
  for (const Sample::Segment& segment : sample_.segments) {
    const double scale = rough_scale(solution, segment);
    const Array squares =
        (segment.of(solution.residuals) / segment.of(sample_.shape) / scale).square();
    sum += segment.freedom * std::log(scale) +
           0.5 * squares.min(segment.part->robust ? 6 : infinity).sum();
  }
  return sum;
}

void Descent::reweigh(Solution& solution) const {
  const double of_priors =
      solution.squares - (solution.weights * solution.residuals).square().sum();
  solution.cost = cost_of_a_breach * solution.breaches + 0.5 * of_priors;
  for (std::size_t i = 0; i < sample_.segments.size(); ++i) {
    const Sample::Segment& segment = sample_.segments[i];
    if (solution.scales.size() == i) solution.scales.push_back(rough_scale(solution, segment));
    double& scale = solution.scales[i];
    const Array squares = (segment.of(solution.residuals) / segment.of(sample_.shape)).square();
    const Loss loss(squares / (scale * scale), segment.part->robust, segment.of(sample_.trusted));
    solution.cost += loss.cost + segment.freedom * std::log(scale) + segment.log_shape;
    // The weights keep the units of the scale before this update, so that they go with the cost.
    segment.of(solution.weights) = loss.weights.sqrt() / segment.of(sample_.shape) / scale;
    scale =
        std::max(std::sqrt((loss.weights * squares).sum() / segment.freedom), segment.least_scale);
  }
  solution.squares = of_priors + (solution.weights * solution.residuals).square().sum();
}

void Descent::settle(Solution& solution, int steps, double tolerance) {
  const bool nonlinear = sample_.curves->size() > sample_.curves->linear;
  const bool weights_move = sample_.curves->robust() || sample_.segments.size() > 1;
  damping_ = first_damping;
  for (double before = infinity; solution.found();) {
    reweigh(solution);
    if (steps-- == 0 || std::abs(before - solution.cost) < tolerance) break;
    before = solution.cost;
    const double cost = solution.cost;
    if (nonlinear && step(solution, tolerance, {})) {
      before = weights_move ? before : infinity;
      continue;
    }
    damping_ = std::min(damping_, first_damping);
    Solution next = project(solution.position, solution.weights);
    if (!next.found()) {
      solution.cost = cost;
      break;
    }
    next.scales = std::move(solution.scales);
    next.starts = solution.starts;
    solution = std::move(next);
  }
  if (!std::isfinite(solution.cost)) solution.squares = infinity;
  if (!solution.found() || !nonlinear) return;
  const Triangle final = triangle(solution);
  solution.sds = final.root().rowwise().norm();
  const Array sizes = solution.position.tail(final.size() - sample_.curves->linear).cwiseAbs();
  solution.log_response = compute_log_response(solution, final) +
                          sizes.max(std::numeric_limits<double>::min()).log().sum();
}

}  // namespace inlier::rough
