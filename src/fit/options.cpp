#include "inlier/options.hpp"

#include <fmt/format.h>

#include "inlier/error.hpp"
#include "language/lexer.hpp"

namespace inlier {
namespace {

void check_range(std::string_view name, std::optional<std::int64_t> value, std::int64_t low,
                 std::int64_t high) {
  if (value && (*value < low || *value > high)) {
    throw Error(fmt::format("{} is {}, but must be from {} to {}", name, *value, low, high));
  }
}

}  // namespace

std::vector<std::string> Defaults::names() const {
  std::vector<std::string> all = {x, y, yerr, xerr};
  for (const std::string& text : {x, y, yerr, xerr}) {
    try {
      for (const language::Token& token : language::tokenise({text})) all.push_back(token.word);
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): it can then only be a column's name.
    }
  }
  return all;
}

void Options::validate() const {
  check_range("threads", threads, 0, 4096);
  check_range("chains", chains, 1, 1024);
  check_range("warmup", warmup, 0, 10'000'000);
  check_range("draws", draws, 4, 10'000'000);
  check_range("ess", ess, 1, 10'000'000);
  check_range("max-evaluations", max_evaluations, 100, 1'000'000'000'000'000);
  check_range("live-points", live_points, 4, 100'000);
  const bool reachable = evidence_error >= 1e-4;
  if (!reachable) {
    throw Error(fmt::format("evidence-error is {}, but must be at least 0.0001", evidence_error));
  }
  const bool is_probability = interval > 0 && interval < 1;
  if (!is_probability) {
    throw Error(fmt::format("interval is {}, but must be between 0 and 1, such as 0.9", interval));
  }
  if (draws && ess) throw Error("draws and ess each say when to stop; give only one");
}

}  // namespace inlier
