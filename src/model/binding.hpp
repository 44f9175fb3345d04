// A definition with a table: which rows each statement covers, and where each parameter sits.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "graph/lookup.hpp"
#include "inlier/table.hpp"
#include "model/definition.hpp"
#include "simd/bound_program.hpp"

namespace inlier::model {

inline constexpr std::size_t most_parameters = 100'000;

/// The coordinates of one parameter or vector.
struct Block {
  std::size_t unknown = 0;
  std::size_t first = 0;
  std::size_t size = 1;
};

struct Binding {
  Binding() = default;
  Binding(Binding&&) =
      default;  // `data` points into the vectors below, which a move keeps in place.
  Binding& operator=(Binding&&) = default;
  ~Binding() = default;

  /// A row with no element of some vector points at coordinate `data.dimension`, one past the last.
  simd::Data data;
  /// Single parameters first and vectors by row last.
  std::vector<Block> blocks;
  /// This many leading coordinates are few enough for their correlations to be tracked.
  std::size_t dense_size = 0;
  simd::Rows selected;                    ///< No other row is fitted or predicted.
  std::vector<std::vector<bool>> usable;  ///< By observation: the row has all that it needs.
  std::vector<bool> used;                 ///< Usable by any observation.
  std::vector<bool> known_outlier;        ///< These are in no observation's plate.
  std::set<std::size_t> columns;          ///< The table columns that the model reads.
  std::vector<std::string> notes;

  std::vector<std::unique_ptr<const graph::Lookup>> lookups;
  std::vector<std::vector<double>> derived_columns;
  std::vector<std::vector<std::uint32_t>> indices;
  std::vector<std::vector<std::uint32_t>> row_lists;
};

/// The table must outlive the binding. Rows past the first `data_rows` are never fitted.
Binding bind(const Definition& definition, const Table& table, std::size_t data_rows);

/// The rows in which none of these columns is missing.
std::vector<bool> complete_rows(const Table& table, const std::set<std::size_t>& columns);

}  // namespace inlier::model
