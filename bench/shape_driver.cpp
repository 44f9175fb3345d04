// Times a curve on 10,000 rows, with every argument a parameter, and prints one JSON object.
// Usage: inlier_shape_bench FORMULA FIRST_X LAST_X NAME=VALUE…
#include <fmt/format.h>

#include <span>

#include "inlier/inlier.hpp"
#include "model/problem.hpp"
#include "simd/evaluator.hpp"
#include "timing.hpp"

namespace {

using namespace inlier;  // NOLINT(google-build-using-namespace)

constexpr std::size_t rows = 10'000;

void time_curve(std::span<char* const> words) {
  std::string text;
  std::vector<double> position;
  for (const std::string_view setting : words.subspan(3)) {
    text += fmt::format("{} ~ flat()\n", setting.substr(0, setting.find('=')));
    position.push_back(std::stod(std::string(setting.substr(setting.find('=') + 1))));
  }
  const std::vector<std::string> axes = {fmt::format("x={}:{}:{}", words[1], words[2], rows),
                                         "y=0"};
  const model::Problem problem(Model(text + fmt::format("y ~ normal({}, 1)", words[0])).syntax(),
                               grid(axes));
  graph::Graph& graph = *problem.definition.graph;
  const graph::Expr curve = problem.definition.observations.front().location();
  const std::array summed = {graph::Addend{curve, 0}};
  const Workers workers(1);
  const auto nanoseconds = [&](const graph::Outputs& outputs) {
    const simd::BoundProgram program = simd::bind(compile(graph, outputs), problem.binding.data, 1);
    simd::Evaluator evaluator(program, workers);
    std::vector<double> gradient(position.size());
    double* wanted = outputs.rows.empty() ? gradient.data() : nullptr;
    return 1e9 *
           bench::seconds_per_call(20.0 * rows, [&] { evaluator.run(position.data(), wanted); }) /
           rows;
  };
  fmt::print(
      R"({{"ns_per_row":{},"ns_with_gradient":{}}})"
      "\n",
      nanoseconds({.rows = {{0, curve}}}),
      nanoseconds({.values = {total(graph, summed)}, .gradient = differentiate(graph, summed)}));
}

}  // namespace

int main(int count, char** words) {
  try {
    if (count < 5)
      throw inlier::Error("usage: inlier_shape_bench FORMULA FIRST_X LAST_X NAME=VALUE…");
    time_curve(std::span(words, static_cast<std::size_t>(count)).subspan(1));
  } catch (const std::exception& error) {
    std::fputs(error.what(), stderr);
    return 2;
  }
}
