#include "evaluation.hpp"

#include <gtest/gtest.h>

#include <cmath>

namespace inlier::test {

Evaluated evaluate(const simd::BoundProgram& program, std::span<const double> position,
                   int threads) {
  const std::size_t width = program.width;
  std::vector<double> positions(position.size() * width);
  std::vector<double> gradients(positions.size());
  for (std::size_t i = 0; i < positions.size(); ++i) {
    positions[i] = position[i / width] + 0.01 * static_cast<double>(width - 1 - i % width);
  }
  const Workers workers(threads);
  simd::Evaluator evaluator(program, workers);
  evaluator.run(positions.data(), gradients.data());
  Evaluated result{evaluator.value(0).back()};
  for (std::size_t i = width - 1; i < gradients.size(); i += width) {
    result.gradient.push_back(gradients[i]);
  }
  return result;
}

void for_each_layout(const std::function<void(const simd::InstructionSet&, std::size_t)>& test) {
  for (const simd::InstructionSet& set : simd::instruction_sets()) {
    for (std::size_t width = 1; width <= set.lanes; width *= 2) {
      SCOPED_TRACE(testing::Message() << set.name << ", width " << width);
      test(set, width);
    }
  }
}

graph::Program with_gradient(graph::Graph& graph, const std::vector<graph::Addend>& addends) {
  return compile(graph,
                 {.values = {total(graph, addends)}, .gradient = differentiate(graph, addends)});
}

void expect_true_gradient(const simd::BoundProgram& program, std::vector<double> position,
                          double tolerance) {
  constexpr double step = 1e-6;
  const Evaluated here = evaluate(program, position);
  ASSERT_TRUE(std::isfinite(here.value));
  for (std::size_t i = 0; i < position.size(); ++i) {
    const double centre = position[i];
    position[i] = centre + step;
    const double ahead = evaluate(program, position).value;
    position[i] = centre - step;
    const double slope = (ahead - evaluate(program, position).value) / (2 * step);
    position[i] = centre;
    EXPECT_NEAR(here.gradient[i], slope,
                tolerance * (1 + std::abs(slope)) + 1e-8 * std::abs(here.value))
        << "coordinate " << i;
  }
}

}  // namespace inlier::test
