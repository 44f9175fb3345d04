// Prints, as a Markdown table, how the stated error of log Z compares with its scatter over seeds.
// Usage: inlier_calibration [SEEDS [PROBLEM…]]
#include <fmt/format.h>

#include <cmath>
#include <iostream>

#include "analysis/summariser.hpp"
#include "known_evidences.hpp"

namespace {

using inlier::analysis::spread;

void calibrate(const std::string& name, std::uint64_t seeds) {
  const inlier::test::KnownEvidence known = inlier::test::known_evidence(name);
  std::vector<double> scores;
  std::vector<double> nested_scores;
  std::vector<double> errors;
  std::vector<double> calls;
  std::vector<double> seconds;
  int sound = 0;
  int sharpened = 0;
  for (std::uint64_t seed = 1; seed <= seeds; ++seed) {
    const inlier::Fit fit = inlier::sample(known.likelihood, known.priors,
                                           {.seed = seed, .sampler = inlier::Sampler::nested});
    const inlier::Evidence evidence = fit.evidence().value_or(inlier::Evidence());
    scores.push_back((evidence.log_z - known.log_z) / evidence.error);
    nested_scores.push_back((evidence.nested_log_z - known.log_z) / evidence.nested_error);
    errors.push_back(evidence.error);
    calls.push_back(static_cast<double>(fit.sampler().evaluations));
    seconds.push_back(fit.sampler().seconds);
    sound += fit.verdict().ok ? 1 : 0;
    sharpened += evidence.sharpened ? 1 : 0;
  }
  std::cout
      << fmt::format(
             "| {} | {:.4f} | {:.2f} ± {:.2f} | {:.2f} ± {:.2f} | {} | {} | {:.0f} | {:.3f} |",
             name, spread(errors).mean, spread(scores).mean, spread(scores).sd,
             spread(nested_scores).mean, spread(nested_scores).sd, sharpened, sound,
             spread(calls).mean, spread(seconds).mean)
      << '\n'
      << std::flush;
}

}  // namespace

int main(int count, char** words) {
  try {
    std::vector<std::string> names = {"gaussian_2", "gaussian_10",    "gaussian_30", "shells",
                                      "eggbox",     "spike_and_slab", "plateau"};
    if (count > 2) names.assign(words + 2, words + count);
    std::cout
        << "| Problem | Stated error | Score | The nested run's | Sharpened | Sound | Calls | "
           "Seconds |\n|---|--:|--:|--:|--:|--:|--:|--:|\n";
    for (const std::string& name : names) calibrate(name, count > 1 ? std::stoul(words[1]) : 100);
    return 0;
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 2;
  }
}
