// Times a Gaussian process through the C++ library, on one thread, and prints a line of JSON.
// Usage: inlier_process_bench DATA MODEL SEEDS ERROR   the evidence, to that error
//        inlier_process_bench DATA MODEL               one likelihood, at (1, 1, 0.3)
#include <iostream>
#include <nlohmann/json.hpp>

#include "fit/model_integrand.hpp"
#include "fit/posterior.hpp"
#include "fit/reporter.hpp"
#include "inlier/inlier.hpp"
#include "timing.hpp"

namespace {

namespace model = inlier::model;
namespace sampling = inlier::sampling;

nlohmann::json evidences(const inlier::Table& table, const inlier::Model& text, std::uint64_t seeds,
                         double error) {
  inlier::Options options{
      .threads = 1, .sampler = inlier::Sampler::nested, .evidence_error = error};
  nlohmann::json runs;
  for (options.seed = 1; options.seed <= seeds; ++options.seed) {
    const bench::Clock::time_point start = bench::Clock::now();
    const inlier::Fit fit = inlier::fit(table, text, options);
    const inlier::Evidence evidence = fit.evidence().value_or(inlier::Evidence());
    runs.push_back({{"seconds", bench::seconds_since(start)},
                    {"log_z", evidence.log_z},
                    {"error", evidence.error},
                    {"calls", fit.sampler().evaluations}});
  }
  return runs;
}

nlohmann::json likelihood(const inlier::Table& table, const inlier::Model& text) {
  const inlier::Workers workers;
  const model::Problem problem(text.syntax(), table);
  model::Coordinates coordinates(problem.definition, model::Space::unconstrained);
  model::VectorFunction to_coordinates =
      inlier::fitting::coordinates_of_parameters(problem, coordinates, workers);
  const std::vector<double> position = to_coordinates(std::array{1.0, 1.0, 0.3});

  const inlier::fitting::PriorDraws prior(problem, coordinates, 1, 1, workers);
  const inlier::fitting::ModelIntegrand integrand(problem, coordinates, prior, workers);
  const auto [dimension, width, nanoseconds] = integrand.shape();
  sampling::Batch batch = evaluated(
      integrand, sampling::Matrix::Map(position.data(), 1, dimension).replicate(width, 1), workers);
  const Eigen::Index sets = width;
  const double value =
      bench::seconds_per_call(nanoseconds, [&] { integrand.evaluate(batch, 0, sets); });

  const inlier::fitting::Posterior posterior(problem, coordinates, model::Measure::coordinates,
                                             workers);
  const auto density = posterior.density(1);
  std::vector<double> gradient(position.size());
  double log_density = 0;
  const double with_gradient = bench::seconds_per_call(
      nanoseconds, [&] { density->evaluate(position.data(), &log_density, gradient.data()); });
  return {{"log_likelihood", batch.log_likelihood[0]},
          {"value", 1e6 * value / static_cast<double>(sets)},
          {"gradient", 1e6 * with_gradient}};
}

}  // namespace

int main(int count, char** words) {
  try {
    if (count != 3 && count != 5) {
      throw inlier::Error("usage: inlier_process_bench DATA MODEL [SEEDS ERROR]");
    }
    const inlier::Table table = inlier::Table::read(words[1]);
    const inlier::Model text = inlier::Model::read(words[2]);
    std::cout << (count == 3 ? likelihood(table, text)
                             : evidences(table, text, std::stoul(words[3]), std::stod(words[4])))
              << '\n';
    return 0;
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 2;
  }
}
