// Runs compiled programs for the tests.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "graph/algebra.hpp"
#include "simd/evaluator.hpp"

namespace inlier::test {

struct Evaluated {
  double value = 0;
  std::vector<double> gradient;
};

/// The first value and the gradient. The position goes in the last lane and others beside it.
Evaluated evaluate(const simd::BoundProgram& program, std::span<const double> position,
                   int threads = 1);

/// For every instruction set of this machine, at each width it has.
void for_each_layout(
    const std::function<void(const simd::InstructionSet&, std::size_t width)>& test);

/// The total of the addends, with its gradient.
graph::Program with_gradient(graph::Graph& graph, const std::vector<graph::Addend>& addends);

/// Compares with central differences of the program's own value.
void expect_true_gradient(const simd::BoundProgram& program, std::vector<double> position,
                          double tolerance = 1e-6);

}  // namespace inlier::test
