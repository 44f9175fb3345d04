// Tries a model on draws from its priors.
#include "inlier/check.hpp"

#include <fmt/format.h>

#include <cmath>

#include "fit/completed.hpp"
#include "fit/contents.hpp"
#include "fit/figure_options.hpp"
#include "fit/posterior.hpp"
#include "fit/reporter.hpp"
#include "fit/starts.hpp"
#include "model/faults.hpp"
#include "support/diagnostics.hpp"

namespace inlier {
namespace {

// Fewer, down to the least, where they would take more than about ten seconds.
constexpr double most_prior_draws = 200;
constexpr double least_prior_draws = 5;
constexpr double affordable_nanoseconds = 1e10;
// The density may be finite in a sliver only: at least this many, and more while they are cheap.
constexpr double further_batches = 20;
constexpr double cheap_nanoseconds = 2e7;
constexpr std::size_t candidates_per_batch = 64;

struct Failures {
  std::size_t count = 0;
  sampling::Matrix first;

  void add(const sampling::Matrix& position) {
    if (count++ == 0) first = position;
  }
};

}  // namespace

Check check(const Table& table, const Model& model, const Options& options) {
  options.validate();
  const Workers workers(options.threads, options.interrupt);
  const fitting::Completed whole(table, model, options);
  const model::Problem& problem = whole.problem;
  fitting::check_figure_options(std::array{&problem}, options.figures);
  model::Coordinates coordinates(problem.definition, model::Space::unconstrained);
  const fitting::Posterior posterior(problem, coordinates, model::Measure::coordinates, workers);
  const std::unique_ptr<sampling::Density> density = posterior.density(1);
  fitting::Starts starts(problem, coordinates, options.seed, workers);
  model::VectorFunction parameters = fitting::reporter(problem, coordinates, workers);

  sampling::Vector gradient(problem.dimension());
  const auto log_density = [&](const double* position) {
    double value = 0;
    density->evaluate(position, &value, gradient.data());
    return std::isfinite(value) && !gradient.allFinite() ? std::numeric_limits<double>::quiet_NaN()
                                                         : value;
  };
  const auto prior_draws = static_cast<std::size_t>(std::clamp(
      affordable_nanoseconds / posterior.shape().nanoseconds, least_prior_draws, most_prior_draws));
  Failures undefined;
  Failures impossible;
  for (std::size_t i = 0; i < prior_draws; ++i) {
    const sampling::Matrix position = starts.prior_draws(1);
    const double value = log_density(position.data());
    if (!std::isfinite(value)) (value < 0 ? impossible : undefined).add(position);
  }

  Check result{.model = whole.model.text(),
               .names = fitting::name_roles(problem),
               .source = table.source(),
               .used = problem.binding.used,
               .parameters = problem.dimension(),
               .draws = prior_draws,
               .finite_draws = prior_draws - undefined.count - impossible.count,
               .verdict = whole.completion.verdict,
               .checked = std::make_shared<const Fit::Contents>(
                   Fit::Contents{.table = table,
                                 .model = whole.model,
                                 .seed = options.seed,
                                 .figures = fitting::figure_options_for(problem, options)})};
  bool anywhere_finite = result.finite_draws > 0;
  const auto batches = static_cast<int>(std::max(
      further_batches, cheap_nanoseconds / candidates_per_batch / posterior.shape().nanoseconds));
  for (int batch = 0; batch < batches && !anywhere_finite; ++batch) {
    const sampling::Matrix candidates = starts.candidates(candidates_per_batch);
    for (const auto& position : candidates.colwise()) {
      anywhere_finite = anywhere_finite || std::isfinite(log_density(position.data()));
    }
  }
  if (!anywhere_finite) {
    fitting::fail_as_nowhere_finite(
        problem,
        parameters(sampling::as_span((undefined.count > 0 ? undefined : impossible).first)));
  }
  const auto report = [&](const Failures& failures, std::string_view code) {
    if (failures.count == 0) return;
    add_diagnostic(
        result.verdict, code,
        {{"count", static_cast<double>(failures.count)},
         {"draws", static_cast<double>(prior_draws)},
         {"example", explain_density(problem, parameters(sampling::as_span(failures.first)))
                         .value_or("its gradient overflows.")}});
  };
  add_data_notes(result.verdict, problem.binding.notes);
  report(undefined, "undefined_density");
  report(impossible, "zero_density");
  return result;
}

}  // namespace inlier
