#include "analysis/replicates.hpp"

#include <algorithm>

#include "analysis/count_search.hpp"
#include "model/extended_data.hpp"
#include "simd/evaluator.hpp"

namespace inlier::analysis {
namespace {

using graph::Expr;

/// An expression of one draw of the parameters and of one more number for each row.
class RowFunction {
 public:
  RowFunction(const model::Problem& problem, const simd::Rows& rows,
              const std::function<Expr(Expr)>& of_number, const Workers& workers)
      : extended_(problem),
        first_(problem.dimension() + 1),
        position_(first_ + rows.count),
        program_(bound(problem, rows, of_number)),
        evaluator_(program_, workers) {}

  void choose(const double* draw) { std::copy_n(draw, first_, position_.begin()); }
  std::span<double> numbers() { return std::span(position_).subspan(first_); }
  std::span<const double> operator()() {
    evaluator_.run(position_.data());
    evaluator_.take_rows(0, values_);
    return values_;
  }

 private:
  simd::BoundProgram bound(const model::Problem& problem, const simd::Rows& rows,
                           const std::function<Expr(Expr)>& of_number) {
    std::vector<std::uint32_t> places(problem.table.rows());
    for (std::size_t i = 0; i < rows.count; ++i) {
      places[rows[i]] = static_cast<std::uint32_t>(first_ + i);
    }
    const Expr value = of_number(extended_.add_element(std::move(places)));
    extended_.data.plates = {rows};
    return simd::bind(compile(*problem.definition.graph, {.rows = {{0, value}}}), extended_.data,
                      1);
  }

  model::ExtendedData extended_;
  std::size_t first_;  ///< Of the rows' numbers in the position.
  std::vector<double> position_;
  simd::BoundProgram program_;
  simd::Evaluator evaluator_;
  std::vector<double> values_;
};

// A prior can put a truncated distribution so far beyond its limit that its quantiles round to an
// end of the range. What is left of it then falls off exponentially from the nearer limit.
Expr draw_within(const graph::Distribution& noise, Expr uniform) {
  const Expr usual = noise.draw(uniform);
  const auto [low, high] = noise.support();
  if (!low && !high) return usual;
  const Expr infinity = uniform.constant(HUGE_VAL);
  const auto rate_at = [&](Expr end) {
    return end ? exp(guarded_log_density(noise, end)) : uniform.constant(0);
  };
  const Expr bottom = low ? low : -infinity;
  const Expr top = high ? high : infinity;
  const Expr rate = max(rate_at(low), rate_at(high));
  const Expr far =
      where(less(rate_at(high), rate), bottom - log(uniform) / rate, top + log(uniform) / rate);
  const Expr is_inside = less(bottom, usual) * less(usual, top);
  return where(max(is_inside, less_equal(rate, uniform.constant(0))), usual, far);
}

void find_counts(RowFunction& cdf, std::span<CountSearch> searches) {
  for (int step = 0;
       step < CountSearch::most_steps && std::ranges::any_of(searches, &CountSearch::open);
       ++step) {
    std::ranges::transform(searches, cdf.numbers().begin(), &CountSearch::trial);
    const std::span<const double> chances = cdf();
    for (std::size_t i = 0; i < searches.size(); ++i) searches[i].answer(chances[i]);
  }
}

}  // namespace

std::vector<double> drawn_curves(const model::Problem& problem,
                                 const model::Observation& observation, const model::Term& term,
                                 const model::Fitted& fitted, bool conditioned,
                                 sampling::Random& random, const Workers& workers) {
  const simd::Rows rows = problem.rows_of(observation.plate);
  const std::size_t draws = model::count_of(fitted.draws);
  std::vector<double> normals(term.processes.empty() ? 0 : draws * rows.count);
  std::ranges::generate(normals, [&] { return random.normal(); });
  return model::CurveDraws(problem, term, fitted, workers, draws).joint(rows, normals, conditioned);
}

void add_noise(const model::Problem& problem, const model::Observation& observation,
               const graph::Distribution& noise, const model::Fitted& fitted,
               std::span<double> values, sampling::Random& random, const Workers& workers) {
  if (const std::vector<gp::Process> shared = observation.shared_errors(); !shared.empty()) {
    const std::vector<double> errors = drawn_curves(
        problem, observation, {observation.name, observation.curve.constant(0), shared}, fitted,
        /*conditioned=*/false, random, workers);
    std::ranges::transform(values, errors, values.begin(), std::plus());
  }
  const bool counts = noise.discrete();
  const simd::Rows rows = problem.rows_of(observation.plate);
  const std::size_t draws = model::count_of(fitted.draws);
  const model::DrawBatches batches(fitted.draws, draws, 1);
  const auto of_number = [&](Expr number) {
    return counts ? exp(noise.log_cdf(number))
                  : draw_within(noise, number) - observation.noise->location();
  };
  RowFunction function(problem, rows, of_number, workers);
  std::vector<CountSearch> searches;
  for (std::size_t draw = 0; draw < draws; ++draw) {
    workers.stop_if_interrupted();
    const auto value = [&](std::size_t row) -> double& { return values[row * draws + draw]; };
    function.choose(batches[draw]);
    if (counts) {
      searches.clear();
      for (std::size_t i = 0; i < rows.count; ++i) {
        searches.emplace_back(random.uniform(), value(i), std::sqrt(value(i)));
      }
      find_counts(function, searches);
      // A count too large for its distribution function stays at its mean.
      for (std::size_t i = 0; i < rows.count; ++i) {
        value(i) = std::isfinite(searches[i].found()) ? searches[i].found() : std::round(value(i));
      }
    } else {
      std::ranges::generate(function.numbers(), [&] { return random.uniform(); });
      const std::span<const double> deviations = function();
      for (std::size_t i = 0; i < rows.count; ++i) value(i) += deviations[i];
    }
  }
}

std::vector<double> replicates(const model::Problem& problem, const model::Observation& observation,
                               const model::Fitted& fitted, bool conditioned,
                               sampling::Random random, const Workers& workers) {
  const graph::Distribution& noise = *observation.noise;
  if (!observation.measured.empty() ||
      (!noise.discrete() && !noise.draw(observation.curve.constant(0.5)))) {
    return {};
  }
  std::vector<double> values = drawn_curves(problem, observation, observation.whole_curve(), fitted,
                                            conditioned, random, workers);
  add_noise(problem, observation, noise, fitted, values, random, workers);
  return values;
}

}  // namespace inlier::analysis
