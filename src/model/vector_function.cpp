#include "model/vector_function.hpp"

#include <algorithm>

namespace inlier::model {
namespace {

// Past this many results, a vector's own rows fill the lanes and wider registers only cost memory.
constexpr std::size_t most_results_side_by_side = 256;

std::size_t total_size(const Problem& problem, std::span<const VectorFunction::Part> parts) {
  std::size_t size = 0;
  for (const VectorFunction::Part& part : parts) size += problem.rows_of(part.plate).count;
  return size;
}

simd::BoundProgram bound(const Problem& problem, std::span<const VectorFunction::Part> parts,
                         std::size_t size) {
  const std::size_t width =
      size <= most_results_side_by_side ? simd::chosen_instruction_set().lanes : 1;
  return simd::bind(compile(*problem.definition.graph, outputs_for(parts)), problem.binding.data,
                    width);
}

}  // namespace

graph::Outputs outputs_for(std::span<const VectorFunction::Part> parts) {
  graph::Outputs outputs;
  for (const auto& [value, plate] : parts) {
    if (plate) {
      outputs.rows.push_back({*plate, value});
    } else {
      outputs.values.push_back(value);
    }
  }
  return outputs;
}

VectorFunction::VectorFunction(const Problem& problem, std::vector<Part> parts,
                               const Workers& workers)
    : parts_(std::move(parts)),
      size_(total_size(problem, parts_)),
      program_(bound(problem, parts_, size_)),
      evaluator_(program_, workers) {}

std::vector<double> VectorFunction::operator()(std::span<const double> positions) {
  const std::size_t width = program_.width;
  const std::size_t dimension = program_.dimension;
  const std::size_t count = positions.size() / dimension;
  std::vector<double> results(count * size_);
  std::vector<double> side_by_side(dimension * width);
  std::vector<double> rows;
  for (std::size_t first = 0; first < count; first += width) {
    const std::size_t sets = std::min(width, count - first);
    for (std::size_t k = 0; k < sets; ++k) {
      for (std::size_t i = 0; i < dimension; ++i) {
        side_by_side[i * width + k] = positions[(first + k) * dimension + i];
      }
    }
    evaluator_.run(side_by_side.data());
    double* out = &results[first * size_];
    read_parts(parts_, evaluator_, rows, [&](std::span<const double> values) {
      for (std::size_t i = 0; i < values.size(); i += width, ++out) {
        for (std::size_t k = 0; k < sets; ++k) out[k * size_] = values[i + k];
      }
    });
  }
  return results;
}

std::vector<VectorFunction::Part> for_each_parameter(
    const Problem& problem, const std::function<Expr(std::size_t)>& of_unknown) {
  std::vector<VectorFunction::Part> parts;
  for (const Block& block : problem.binding.blocks) {
    parts.push_back({of_unknown(block.unknown), problem.definition.unknowns[block.unknown].plate});
  }
  return parts;
}

}  // namespace inlier::model
