// A fit, or a model about to be fitted, made ready for drawing.
#pragma once

#include "fit/contents.hpp"
#include "fit/predict.hpp"
#include "inlier/figure.hpp"

namespace inlier::report {

struct Subject {
  /// The options are not yet checked.
  Subject(const Fit::Contents& of, FigureOptions chosen, const std::atomic<bool>* stop = nullptr);

  /// Throws `Error` if they do not suit it.
  void check_options() const;
  [[nodiscard]] const Column* column(const std::string& name) const;
  [[nodiscard]] figure::Text label(const std::string& name) const;
  /// With the unit of the column that the name stands for, if any, unless it has a label.
  [[nodiscard]] figure::Text axis_title(const std::string& name, const Column* column) const;
  /// Before a fit it has no draws.
  [[nodiscard]] fitting::Drawn posterior() const;
  [[nodiscard]] bool is_fitted() const { return !fit.observations.empty(); }

  const Fit::Contents& fit;
  model::Problem problem;
  FigureOptions options;
  const std::atomic<bool>* interrupt;
  Workers workers;
};

}  // namespace inlier::report
