#pragma once

#include <cstddef>
#include <iosfwd>
#include <string>

#include "inlier/fit.hpp"
#include "inlier/model.hpp"
#include "inlier/options.hpp"
#include "inlier/summary.hpp"
#include "inlier/table.hpp"

namespace inlier {

/// How a model reads against a table, and how it behaves on draws from its priors.
struct Check {
  std::string model;
  NameRoles names;
  std::string source;
  std::vector<bool> used;  ///< By table row.
  std::size_t parameters = 0;
  std::size_t draws = 0;
  std::size_t finite_draws = 0;
  Verdict verdict;
  std::shared_ptr<const Fit::Contents> checked;  ///< What the figures are drawn from.

  [[nodiscard]] std::string summary() const;
  void write_json(std::ostream& out) const;
  /// "model" or "prior".
  [[nodiscard]] Figure figure(std::string_view name) const;
  /// Writes report.html and figures/. Returns notes on what could not be drawn.
  std::vector<std::string> save(const std::filesystem::path& folder,
                                const std::atomic<bool>* interrupt = nullptr) const;
};

/// Throws `Error` wherever `fit` would before it samples.
Check check(const Table& table, const Model& model, const Options& options = {});

}  // namespace inlier
