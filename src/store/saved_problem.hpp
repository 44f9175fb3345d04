// Binds a saved model to its saved columns again.
#pragma once

#include <deque>

#include "fit/contents.hpp"

namespace inlier::store {

/// Columns named in a comment also answer to x, y and yerr, but release 0.1.0 did not record which
/// to which. If the columns as given will not do, every choice of those names in their order is
/// tried.
class SavedProblem {
 public:
  /// Without rows, the model is the priors of a likelihood function.
  SavedProblem(const Model& model, const Table& empty, std::vector<Column> columns,
               const std::optional<Table::Selection>& selection, std::size_t rows);

  /// The choices share their parameters and observations.
  [[nodiscard]] const model::Problem& any() const { return choices_.front(); }
  /// Under the choice that gives the fit's first draw its saved density.
  [[nodiscard]] const Table& table_for(const Fit::Contents& fit) const;

 private:
  std::deque<model::Problem> choices_;
};

}  // namespace inlier::store
