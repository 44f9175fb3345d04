// Times through C++ what python_features.py times through Python, and prints a line of JSON.
// Usage: inlier_feature_bench DATA MODEL OTHER_MODEL FOLDER REPEATS
#include <cmath>
#include <iostream>
#include <nlohmann/json.hpp>

#include "inlier/inlier.hpp"
#include "timing.hpp"

namespace {

using bench::Clock;

nlohmann::json measure(std::span<const std::string> words) {
  const int repeats = std::stoi(words[4]);
  nlohmann::json seconds;
  const auto time = [&](const char* name, const auto& call) {
    std::vector<double> times;
    for (int i = 0; i < repeats; ++i) {
      const Clock::time_point start = Clock::now();
      call();
      times.push_back(bench::seconds_since(start));
    }
    seconds[name] = bench::median(times);
  };
  const inlier::Table table = inlier::Table::read(words[0]);
  const std::array models = {inlier::Model::read(words[1]), inlier::Model::read(words[2])};
  const std::string text = models[0].text();
  const inlier::Fit fit = inlier::fit(table, models[0]);

  std::vector<double> beside;
  time("fit", [&] {
    const Clock::time_point start = Clock::now();
    inlier::Table copy;
    for (std::size_t i = 0; i < table.columns(); ++i) copy.add(table.column(i));
    const double inference = inlier::fit(copy, inlier::Model(text)).sampler().seconds;
    beside.push_back(bench::seconds_since(start) - inference);
  });
  seconds["fit, beside the inference: dict"] = bench::median(beside);
  time("read", [&] { return inlier::Table::read(words[0]); });
  time("check", [&] { return inlier::check(table, models[0]); });
  const inlier::Table grid = inlier::grid(std::array<std::string, 1>{"x=0:100:200"});
  time("predict at 200 points", [&] { return fit.predict(grid); });
  time("save", [&] { fit.save(words[3]); });
  time("load", [&] { return inlier::Fit::load(words[3]); });
  time("notebook display", [&] { return fit.summary() + fit.figure().svg(); });
  time("outlier_draws", [&] { return fit.by_draw(inlier::RowQuantity::outlier_probability); });
  if (table.rows() > 1000) return seconds;

  time("compare", [&] { return inlier::compare(table, models); });
  const inlier::Likelihood ring{[](std::span<const double> p) {
    const double miss = (std::sqrt(p[0] * p[0] + p[1] * p[1]) - 2) / 0.1;
    return -0.5 * miss * miss;
  }};
  const inlier::Model priors("a ~ uniform(-6, 6); b ~ uniform(-6, 6)");
  time("sample: numba",
       [&] { return inlier::sample(ring, priors, {.sampler = inlier::Sampler::nested}); });
  return seconds;
}

}  // namespace

int main(int count, char** words) {
  try {
    if (count != 6) {
      throw inlier::Error("usage: inlier_feature_bench DATA MODEL OTHER_MODEL FOLDER REPEATS");
    }
    std::cout << measure(std::vector<std::string>(words + 1, words + count)) << '\n';
    return 0;
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 2;
  }
}
