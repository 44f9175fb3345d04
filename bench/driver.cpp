// Times one workload through the C++ library, on one thread, and prints a line of JSON.
// Usage: inlier_bench DATA MODEL SEEDS [DRAWS]
#include <algorithm>
#include <iostream>
#include <nlohmann/json.hpp>

#include "fit/posterior.hpp"
#include "inlier/inlier.hpp"
#include "timing.hpp"

namespace {

using bench::Clock;
using bench::median;
using bench::seconds_since;

// One position at a time, with no sampler around it.
double seconds_per_gradient(const inlier::Table& table, const inlier::Model& model) {
  const inlier::Workers workers;
  const inlier::model::Problem problem(model.syntax(), table);
  inlier::model::Coordinates coordinates(problem.definition, inlier::model::Space::unconstrained);
  const inlier::fitting::Posterior posterior(problem, coordinates,
                                             inlier::model::Measure::coordinates, workers);
  const auto density = posterior.density(1);
  const std::vector<double> position(problem.dimension(), -1);
  std::vector<double> gradient(problem.dimension());
  double value = 0;
  return bench::seconds_per_call(posterior.shape().nanoseconds, [&] {
    density->evaluate(position.data(), &value, gradient.data());
  });
}

nlohmann::json measure(std::span<const std::string> words) {
  const inlier::Table table = inlier::Table::read(words[0]);
  const inlier::Model model = inlier::Model::read(words[1]);
  inlier::Options options{.threads = 1};
  if (words.size() > 3) options.draws = std::stoi(words[3]);
  std::map<std::string, std::vector<double>> figures;
  for (options.seed = 1; options.seed <= std::stoul(words[2]); ++options.seed) {
    const Clock::time_point start = Clock::now();
    const inlier::Fit fit = inlier::fit(table, model, options);
    const double seconds = seconds_since(start);
    const double ess = std::ranges::min(fit.parameters(), {}, &inlier::Estimate::ess_bulk).ess_bulk;
    figures["warm_s"].push_back(seconds);
    figures["ess"].push_back(ess);
    figures["ess_per_s"].push_back(ess / seconds);
    figures["evaluations"].push_back(static_cast<double>(fit.sampler().evaluations));
    figures["warmup"].push_back(static_cast<double>(fit.sampler().warmup));
    figures["sound"].push_back(fit.verdict().ok ? 1 : 0);
  }
  nlohmann::json result;
  for (const auto& [name, values] : figures) result[name] = median(values);
  result["sound"] = std::ranges::count(figures["sound"], 1);
  result["ns_per_gradient"] = 1e9 * seconds_per_gradient(table, model);
  return result;
}

}  // namespace

int main(int count, char** words) {
  try {
    if (count < 4) throw inlier::Error("usage: inlier_bench DATA MODEL SEEDS [DRAWS]");
    std::cout << measure(std::vector<std::string>(words + 1, words + count)) << '\n';
    return 0;
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 2;
  }
}
