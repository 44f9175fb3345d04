// A problem's data, with leaves and plates that the model's text does not name.
#pragma once

#include <cstdint>
#include <deque>
#include <vector>

#include "graph/substitution.hpp"
#include "model/problem.hpp"
#include "simd/panels.hpp"

namespace inlier::model {

using Rewrite = std::function<Expr(Expr)>;

class ExtendedData {
 public:
  explicit ExtendedData(const Problem& problem)
      : data(problem.binding.data), graph_(*problem.definition.graph) {}
  ExtendedData(const ExtendedData&) = delete;
  ExtendedData& operator=(const ExtendedData&) = delete;
  ~ExtendedData() = default;

  Expr add_column(std::vector<double> values, bool non_negative = false);
  /// These two may read past the parameters, where the caller puts numbers of its own.
  Expr add_element(std::vector<std::uint32_t> coordinates, bool non_negative = false);
  Expr add_parameter(std::size_t coordinate);
  std::size_t add_plate(simd::Rows rows);

  simd::Data data;

 private:
  graph::Graph& graph_;
  std::deque<std::vector<double>> columns_;
  std::deque<std::vector<std::uint32_t>> indices_;
};

/// A plate with a row for each entry of a matrix, and the covariance of that pair of table rows.
struct PairPlate {
  struct Side {
    simd::Rows rows;
    std::span<const gp::Process> processes;
  };
  /// `rewrite` is applied to the kernel's expressions first.
  PairPlate(ExtendedData& extended, const simd::PanelLayout& layout, const Side& left,
            const Side& right, const Rewrite& rewrite = std::identity());

  std::size_t plate;
  Expr covariance;
};

}  // namespace inlier::model
