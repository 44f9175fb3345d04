#pragma once

#include <iosfwd>
#include <span>
#include <string>
#include <vector>

#include "inlier/fit.hpp"

namespace inlier {

/// How well each row is predicted from the others, by Pareto-smoothed importance sampling.
struct LeaveOneOut {
  double elpd = 0;  ///< The sum of the rows' log predictive densities.
  double error = 0;
  std::size_t unreliable_rows = 0;  ///< Those with a Pareto k above 0.7.
  std::vector<double> by_row;       ///< For each row of the table; 0 where none is fitted.
};

/// From the model that ranks first.
struct Difference {
  double value = 0;
  double error = 0;
};

struct Comparison {
  struct Entry {
    std::string name;
    Fit fit;
    LeaveOneOut loo;
    /// With equal prior odds. Without an evidence it is a pseudo-BMA weight.
    double probability = 0;
    Difference log_z_difference;
    Difference elpd_difference;
  };

  std::vector<Entry> models;  ///< In the order given.
  bool by_evidence = true;    ///< Or else by leave-one-out.
  std::string conclusion;
  Verdict verdict;

  [[nodiscard]] std::string summary(const SummaryStyle& style = {}) const;
  void write_json(std::ostream& out) const;

  /// These five are as those of `Fit`, and each model's fit has a folder inside.
  [[nodiscard]] FigureOptions figure_options() const;
  [[nodiscard]] Figure figure() const;
  [[nodiscard]] Figure figure(const FigureOptions& options,
                              const std::atomic<bool>* interrupt = nullptr) const;
  void save(const std::filesystem::path& folder, const std::atomic<bool>* interrupt = nullptr,
            std::optional<bool> with_figures = {}) const;
  void save_report(const std::filesystem::path& folder, const FigureOptions& options,
                   const std::atomic<bool>* interrupt = nullptr) const;
  /// It has no `LeaveOneOut::by_row`.
  static Comparison load(const std::filesystem::path& folder);
  static bool is_saved_in(const std::filesystem::path& folder);
  static void check_folder(const std::filesystem::path& folder, std::span<const Model> models,
                           const FigureOptions& figures = {});
};

/// Fits each model, under the name that it was given. Throws `Error` unless they all describe the
/// same values in the same rows.
Comparison compare(const Table& table, std::span<const Model> models, const Options& options = {});

}  // namespace inlier
