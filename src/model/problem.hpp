// A model and a table, checked against each other: what every later step works from.
#pragma once

#include "inlier/likelihood.hpp"
#include "inlier/table.hpp"
#include "language/syntax.hpp"
#include "model/binding.hpp"
#include "model/definition.hpp"

namespace inlier::graph {
class ProgramCache;
}

namespace inlier::model {

struct Problem {
  /// Fails on any fault that shows without choosing values for the parameters.
  /// The last `new_rows` rows are only there to be predicted.
  Problem(const language::Syntax& syntax, Table rows, Contents contents = Contents::whole,
          std::size_t new_rows = 0);
  /// The function must outlive it.
  Problem(const language::Syntax& priors, const Likelihood& likelihood);
  /// The same, where the function will not be called.
  explicit Problem(const language::Syntax& priors);

  [[nodiscard]] std::size_t dimension() const { return binding.data.dimension; }
  /// "alpha", or "offset[HARPS]" for element `i` of a vector.
  [[nodiscard]] std::string element_name(const std::string& name, const Grouping& grouping,
                                         std::optional<std::size_t> plate, std::size_t i) const;
  /// One row for a statement without a plate.
  [[nodiscard]] simd::Rows rows_of(std::optional<std::size_t> plate) const {
    return plate ? binding.data.plates[*plate] : simd::Rows{1};
  }
  /// The rows that have every cell that these expressions read.
  [[nodiscard]] std::vector<bool> rows_with(std::span<const Expr> expressions) const;

  Table table;
  Definition definition;
  Binding binding;
  const Likelihood* function = nullptr;     ///< In place of observations.
  graph::ProgramCache* programs = nullptr;  ///< Shared by the groups of a catalogue.
};

}  // namespace inlier::model
