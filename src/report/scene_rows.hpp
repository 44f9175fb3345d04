// Decides how an observation is plotted, and gathers its rows.
#pragma once

#include "figure/scene.hpp"
#include "report/subject.hpp"

namespace inlier::report {

struct Plan {
  /// How a curve along x can be had.
  enum class Route : std::uint8_t {
    none,     ///< x and the group do not settle it.
    by_grid,  ///< At any x.
    by_rows,  ///< At fitted rows alone.
  };

  const model::Observation* observation = nullptr;
  const Column* x = nullptr;  ///< Null for the row number or the fitted value.
  Route route = Route::none;
  model::Grouping grouping;
  std::vector<std::uint32_t> first_rows;   ///< Of each group.
  std::vector<std::size_t> noise_columns;  ///< Those that only the noise reads, such as yerr.
};

/// The column along which the curve is drawn by default, if it has just one input.
const Column* lone_input(const Subject& subject, std::size_t observation);

struct Staged {
  Plan plan;
  figure::Scene scene;  ///< Without its curves.
};
/// Unless `may_use_fitted`, a curve of several inputs is drawn against the row number.
Staged stage(const Subject& subject, std::size_t observation, bool may_use_fitted);

}  // namespace inlier::report
