// Expressions of the position, laid end to end as one vector.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "model/problem.hpp"
#include "simd/evaluator.hpp"

namespace inlier::model {

class VectorFunction {
 public:
  /// One number, or one for each row of the plate.
  struct Part {
    Expr value;
    std::optional<std::size_t> plate;
  };

  VectorFunction(const Problem& problem, std::vector<Part> parts, const Workers& workers);
  VectorFunction(const VectorFunction&) = delete;
  VectorFunction& operator=(const VectorFunction&) = delete;
  ~VectorFunction() = default;

  [[nodiscard]] std::size_t size() const { return size_; }
  /// For positions laid end to end, their results laid end to end.
  std::vector<double> operator()(std::span<const double> positions);

 private:
  std::vector<Part> parts_;
  std::size_t size_;
  simd::BoundProgram program_;
  simd::Evaluator evaluator_;
};

graph::Outputs outputs_for(std::span<const VectorFunction::Part> parts);

/// After a run of those outputs, gives each part's values in turn, side by side.
template <typename Take>
void read_parts(std::span<const VectorFunction::Part> parts, simd::Evaluator& evaluator,
                std::vector<double>& scratch, Take take) {
  std::size_t next_value = 0;
  std::size_t next_rows = 0;
  for (const VectorFunction::Part& part : parts) {
    if (part.plate) evaluator.take_rows(next_rows++, scratch);
    take(part.plate ? std::span<const double>(scratch) : evaluator.value(next_value++));
  }
}

/// `of_unknown` for each parameter, in the order of the coordinates.
std::vector<VectorFunction::Part> for_each_parameter(
    const Problem& problem, const std::function<Expr(std::size_t)>& of_unknown);

}  // namespace inlier::model
