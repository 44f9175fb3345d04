#include "rough/profile.hpp"

#include <algorithm>
#include <cmath>

namespace inlier::rough {
namespace {

// The fit is lost at this drop, counted as if there were at most `most_counted_rows`: then the
// curve has moved by more than the scatter of the rows, which no other choice of noise would make
// up for.
constexpr double lost = 200;
constexpr double most_counted_rows = 200;
// A flat prior overweights a place by the factor that Jeffreys's has fallen by. Once the drop is
// three standard deviations a little of that is too much; a lot always is.
constexpr double unlikely = 4.5;
constexpr double plausible = 12;
constexpr double log_overweight = 2;
constexpr double log_plateau = 4;
// Where the parameter tightens this much the posterior is a funnel, as beside a pole.
constexpr double log_funnel = -1.4;
constexpr double nearly_zero = 0.003;
constexpr double unsaturated_share = 0.1;
constexpr int longest_walk = 40;
constexpr int most_retreats = 4;

class Walk {
 public:
  Walk(const Sample& sample, const Solution& solution, const Role& role, const Workers& workers)
      : sample_(sample), start_(solution), role_(role), descent_(sample, workers) {
    const Triangle triangle = descent_.triangle(solution);
    log_response_ = triangle.log_determinant();
    const Matrix root = triangle.root();
    sd_ = root.row(role.slot).norm();
    direction_ = root * root.row(role.slot).transpose() / (sd_ * sd_);
    responds_ = triangle.counts(role.slot) && direction_.allFinite();
    for (const Sample::Segment& segment : sample.segments) {
      freedom_ += segment.freedom;
      weight_ = std::min(weight_, segment.part->weight);
      const model::Observation& observation = *segment.part->observation;
      // Least squares leaves these out, and so is surer than it should be.
      if (!observation.processes.empty() || !observation.measured.empty() ||
          observation.limits.any() || sample.curves->ties_vectors) {
        doubt_ = 0.1;
      }
    }
  }

  Edge towards(double sign, Reach reach) {
    if (!responds_) return without_slope(sign);
    const Slot& slot = sample_.curves->slot(role_.slot);
    const double limit = sign < 0 ? slot.low : slot.high;
    const double first = start_.position[role_.slot];
    Point last{start_.position, 0, 0};
    Vector direction = direction_;
    Edge edge{.value = first, .extent = start_.position.cwiseAbs()};
    double step = std::max(sd_ / std::sqrt(weight_), 1e-14 * std::abs(first));
    for (int i = 0, retreats = 0; i < longest_walk; ++i) {
      double next = edge.value + sign * step;
      if (sign * (next - limit) >= 0) next = std::lerp(edge.value, limit, 0.7);
      const bool nears_zero =
          next * edge.value <= 0 && edge.value != 0 && stops_at_zero(last, direction);
      if (nears_zero) next = 0.3 * edge.value;
      const Point point = at(last.position, direction, next);
      step = std::abs(next - edge.value);
      // On a plateau the first step, one standard deviation, can be too long by any factor.
      if (is_step_too_long(last, point, reach) &&
          (edge.value == first || retreats++ < most_retreats)) {
        step /= 3;
        continue;
      }
      // A drop that shrinks again is past the ridge to another solution.
      if (!std::isfinite(point.drop) || (last.drop > unlikely && point.drop < last.drop)) break;
      if (last.drop < 2) edge.shift = point.overweight / std::sqrt(2 * std::max(point.drop, 0.5));
      direction = (point.position - last.position) / (next - edge.value);
      last = point;
      edge = {next, point.drop, false, edge.shift, std::move(edge.extent)};
      if (point.drop < plausible) edge.extent = edge.extent.cwiseMax(point.position.cwiseAbs());
      if (std::abs(next - limit) < nearly_zero * std::abs(first - limit)) {
        return {limit, point.drop, true, edge.shift, std::move(edge.extent)};
      }
      if (point.drop > reach.enough || has_ended(point, reach) ||
          (nears_zero && std::abs(next / first) < nearly_zero)) {
        break;
      }
      step = point.drop > 2 * unlikely ? 2.5 * step
                                       : std::min(1.5 * step, 1.5 * sd_ / std::sqrt(weight_) *
                                                                  std::exp(point.log_slackening));
    }
    return extend_to_saturation(std::move(edge), last, sign, reach);
  }

 private:
  struct Point {
    Vector position;
    double drop = infinity;
    double overweight = 0;
    double log_slackening = 0;  ///< Of the parameter's own standard deviation.
    double log_growth = 0;      ///< The part of that which only follows the parameter's size.

    [[nodiscard]] double slack(Reach reach) const {
      return reach.flat_prior || std::isinf(overweight) ? std::max(overweight, log_slackening)
                                                        : log_slackening - log_growth;
    }
  };

  static bool is_step_too_long(const Point& last, const Point& point, Reach reach) {
    return !std::isfinite(point.drop) ||
           (point.slack(reach) > last.slack(reach) + log_overweight && last.drop < 2 * unlikely);
  }

  Edge extend_to_saturation(Edge edge, const Point& last, double sign, Reach reach) {
    if (!reach.to_saturation || edge.drop > unlikely) return edge;
    const std::optional<double> saturation = find_saturation(sign);
    if (!saturation || sign * (*saturation - edge.value) <= 0) return edge;
    edge.value = *saturation;
    const Point far = at(last.position, Vector::Zero(direction_.size()), edge.value);
    if (std::isfinite(far.drop)) edge.drop = far.drop;
    return edge;
  }

  // The value by which the curve has made nearly all of the change that it ever will, with the
  // other slots held. Returns `std::nullopt` if it never stops changing.
  std::optional<double> find_saturation(double sign) {
    const Slot& slot = sample_.curves->slot(role_.slot);
    const double first = start_.position[role_.slot];
    const bool nears_zero = sign * first < 0 && stops_at_zero({start_.position, 0, 0}, direction_);
    const double step = first == 0 ? sd_ : std::min(sd_, std::abs(first));
    std::vector<std::pair<double, Array>> path;
    Vector position = start_.position;
    for (int i = 0; i < longest_walk; ++i) {
      const double value = position[role_.slot];
      if (value < slot.low || value > slot.high || !descent_.slopes().move_to(position)) break;
      path.emplace_back(value, descent_.slopes().curve);
      const double next = first + sign * std::ldexp(step, i);
      position[role_.slot] = nears_zero && next / value < 0.5 ? value / 2 : next;
    }
    if (path.size() < 3) return std::nullopt;
    const auto get_remainder = [&](const std::pair<double, Array>& point) {
      // One input that happens to sit on the curve's midpoint would answer to any slope.
      const Array changes = (point.second - path.back().second).abs();
      return (changes < changes.maxCoeff()).select(changes, 0).maxCoeff();
    };
    const double tolerance = unsaturated_share * get_remainder(path.front());
    std::size_t saturated = path.size();
    while (saturated > 0 && !(get_remainder(path[saturated - 1]) > tolerance)) --saturated;
    if (saturated + 2 > path.size()) return std::nullopt;
    return path[saturated].first;
  }

  // A step has no slope, but the rows tell its place. Of any other such parameter nothing is known.
  Edge without_slope(double sign) {
    const Curves& curves = *sample_.curves;
    const Slot& slot = curves.slot(role_.slot);
    const double value = start_.position[role_.slot];
    if (!curves.may_jump() || !role_.other || role_.term != curves.unknown(role_.slot).leaf) {
      return {
          std::clamp(value * std::pow(3, sign * std::copysign(1, value)) + (value == 0 ? sign : 0),
                     slot.low, slot.high)};
    }
    const Array places =
        role_.sign * values_at(curves.problem, role_.other, sample_.rows_of(role_.part),
                               curves.parameters(start_.position));
    const double end =
        std::clamp(sign < 0 ? places.minCoeff() : places.maxCoeff(), slot.low, slot.high);
    for (int halvings = 6; halvings > 0; --halvings) {
      const double place = std::lerp(value, end, std::ldexp(1, -halvings));
      const Point point = at(start_.position, Vector::Zero(curves.size()), place);
      if (point.drop * doubt_ > lost) return {place, point.drop};
    }
    return {end, 0, true};
  }

  [[nodiscard]] bool has_ended(const Point& point, Reach reach) const {
    const double doubted = point.drop * doubt_;
    return doubted * std::min(1.0, most_counted_rows / freedom_) > lost ||
           point.slack(reach) > log_plateau ||
           (doubted > unlikely &&
            (point.slack(reach) > log_overweight || point.log_slackening < log_funnel));
  }

  // A divisor cannot pass through zero, nor can a factor if the curve stops responding there or has
  // its mirror image beyond.
  bool stops_at_zero(const Point& last, const Vector& direction) {
    if (role_.term && role_.power < 0) return true;
    Vector mirrored = start_.position;
    mirrored[role_.slot] *= -1;
    const double ratio = descent_.project(mirrored, start_.weights).squares /
                         descent_.project(start_.position, start_.weights).squares;
    if (std::abs(ratio - 1) < 1e-9) return true;
    const Point near = at(last.position, direction, 0.03 * last.position[role_.slot]);
    return !std::isfinite(near.drop) || near.overweight > last.overweight + log_overweight;
  }

  Point at(const Vector& from, const Vector& direction, double value) {
    Solution best;
    for (const bool follows : {true, false}) {
      Vector position = follows ? from + (value - from[role_.slot]) * direction : from;
      for (Index i = 0; i < position.size(); ++i) {
        const Slot& slot = sample_.curves->slot(i);
        if (std::isnan(position[i]) || position[i] <= slot.low || position[i] >= slot.high) {
          position[i] = from[i];
        }
      }
      position[role_.slot] = value;
      Solution trial = descent_.project(position, start_.weights);
      if (trial.squares < best.squares) best = std::move(trial);
      if (sample_.curves->size() == sample_.curves->linear + 1) break;
    }
    descent_.least_squares(best, 12, 0.2, role_.slot);
    if (!best.found()) return {};
    // The scale of the noise may rise to meet the residuals, but cannot fall below its floor.
    const double rise =
        std::max(best.squares - start_.squares, 0.0) / std::max(start_.squares, freedom_);
    const Triangle triangle = descent_.triangle(best);
    const double drop = 0.5 * weight_ * freedom_ * (weight_ < 1 ? rise : std::log1p(rise));
    const double slackening = std::log(triangle.root().row(role_.slot).norm() / sd_);
    const double overweight = has_orbit_ ? slackening : log_response_ - triangle.log_determinant();
    // A penalised start is no optimum, and a scale may have to grow by decades to pass one.
    const double growth =
        sample_.penalises_plateaus && rise == 0
            ? std::fmax(std::log(std::abs(value / start_.position[role_.slot])), 0)
            : 0;
    return {best.position, drop, triangle.counts(role_.slot) ? overweight : infinity, slackening,
            growth};
  }

  const Sample& sample_;
  const Solution& start_;
  const Role& role_;
  Descent descent_;
  double log_response_ = 0;
  double sd_ = 0;
  Vector direction_;  ///< How the other slots follow at first.
  bool responds_ = true;
  /// A circular orbit does not respond to omega, nor a central transit to b, and neither is a
  /// plateau.
  bool has_orbit_ = std::ranges::any_of(
      sample_.curves->problem.definition.shapes,
      [](const model::ShapeUse& use) { return use.name == "kepler_rv" || use.name == "transit"; });
  double freedom_ = 0;
  double doubt_ = 1;
  double weight_ = 1;  ///< Of the likelihood. Below 1, the scale of the noise is held by its prior.
};

}  // namespace

std::array<Edge, 2> edges_of(const Sample& sample, const Solution& solution, const Role& role,
                             const Workers& workers, Reach reach) {
  Walk walk(sample, solution, role, workers);
  return {walk.towards(-1, reach), walk.towards(1, reach)};
}

}  // namespace inlier::rough
