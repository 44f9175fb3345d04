// What a Fit holds.
#pragma once

#include <set>

#include "inlier/fit.hpp"
#include "inlier/version.hpp"
#include "model/problem.hpp"

namespace inlier {

struct Fit::Contents {
  Table table;
  Model model;
  NameRoles names;
  std::set<std::size_t> columns;  ///< Those of the table that the model reads.
  std::vector<bool> used;
  std::uint64_t seed = 0;
  double interval = 0;
  FigureOptions figures;
  std::string version{inlier::version()};  ///< Of the release that fitted it.
  bool reopened = false;  ///< Then `table` has only the columns that the model reads.
  bool looks_for_outliers = false;
  std::vector<std::string> row_parameters;  ///< Vectors with an element per row.

  std::vector<Estimate> parameters;
  std::vector<std::vector<double>> draws;  ///< As `parameters`.
  std::vector<DrawStatistics> statistics;
  std::vector<RowEstimates> observations;
  std::vector<Outlier> outliers;
  std::vector<Mode> modes;
  std::optional<Evidence> evidence;
  DeadPoints dead_points;
  SamplerSummary sampler;
  Verdict verdict;

  /// The results of the next observation, with the outliers among them.
  void add(RowEstimates rows);
  /// Sets `looks_for_outliers` and `row_parameters`.
  void describe(const model::Problem& problem);
  /// The model bound to its table again.
  [[nodiscard]] model::Problem problem() const;
  /// The draws of each of the problem's coordinates, as the parameters are written.
  [[nodiscard]] std::vector<std::span<const double>> draws_for(const model::Problem& problem) const;
};

}  // namespace inlier
