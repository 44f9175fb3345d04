#pragma once

#include <atomic>
#include <filesystem>
#include <iosfwd>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "inlier/by_draw.hpp"
#include "inlier/figure.hpp"
#include "inlier/likelihood.hpp"
#include "inlier/model.hpp"
#include "inlier/options.hpp"
#include "inlier/prediction.hpp"
#include "inlier/summary.hpp"
#include "inlier/table.hpp"

namespace inlier {

struct SummaryStyle {
  bool quantiles = false;  ///< 16%, 50% and 84% in place of the median and the interval.
  bool unfolded = false;   ///< Every element of long vectors, and every outlier.
  bool notes = true;
  bool plots = false;  ///< A plot of the fit and a sparkline for each parameter, in characters.
};

/// The result of `fit`. It never changes, and copies share it.
class Fit {
 public:
  struct Contents;
  explicit Fit(std::shared_ptr<const Contents> contents) : contents_(std::move(contents)) {}

  /// Parameters and reported named expressions, in the order written.
  [[nodiscard]] const std::vector<Estimate>& parameters() const;
  /// These two throw `Error` for a name that is not among them.
  [[nodiscard]] const Estimate& parameter(std::string_view name) const;
  /// Chain after chain.
  [[nodiscard]] std::span<const double> draws(std::string_view name) const;
  [[nodiscard]] std::span<const DrawStatistics> draw_statistics() const;

  /// One for each observation of the model.
  [[nodiscard]] const std::vector<RowEstimates>& observations() const;
  /// By table row, for the first observation, if there is one.
  [[nodiscard]] std::span<const double> outlier_probability() const;
  [[nodiscard]] const std::vector<Outlier>& outliers() const;
  /// By table row: false where a missing value kept it from every observation.
  [[nodiscard]] const std::vector<bool>& used() const;
  /// The columns that the model reads, with every row and any selection.
  [[nodiscard]] Table data() const;
  /// The left side of one of the `observations`, by table row; NaN where it was not fitted.
  [[nodiscard]] std::vector<double> observed(std::size_t observation = 0) const;

  /// In the order of `draws`.
  [[nodiscard]] RowsByDraw by_draw(RowQuantity quantity, std::size_t observation = 0,
                                   const ByDrawOptions& options = {}) const;
  /// Nothing if a prior is flat, or there is none.
  [[nodiscard]] std::optional<PriorSample> sample_prior(bool with_replicates = true,
                                                        const ByDrawOptions& options = {}) const;

  [[nodiscard]] const std::vector<Mode>& modes() const;
  /// These two are empty unless the evidence was asked for.
  [[nodiscard]] const std::optional<Evidence>& evidence() const;
  [[nodiscard]] const DeadPoints& dead_points() const;
  [[nodiscard]] const SamplerSummary& sampler() const;
  [[nodiscard]] const Verdict& verdict() const;
  /// With all that was left out filled in.
  [[nodiscard]] const Model& model() const;

  [[nodiscard]] std::string summary(const SummaryStyle& style = {}) const;
  void write_json(std::ostream& out) const;

  /// At the rows of `inputs`, which needs the columns that the curve reads.
  [[nodiscard]] Prediction predict(const Table& inputs, const PredictOptions& options = {}) const;
  /// At the rows of the table that was fitted.
  [[nodiscard]] Prediction predict_fitted(const PredictOptions& options = {}) const;

  /// Those of "fit", "corner", "outliers", "model", "trace" and "nested" that this fit has.
  [[nodiscard]] std::vector<std::string> figure_names() const;
  /// Those that the fit was given.
  [[nodiscard]] const FigureOptions& figure_options() const;
  [[nodiscard]] Figure figure(std::string_view name = "fit") const;
  [[nodiscard]] Figure figure(std::string_view name, const FigureOptions& options,
                              const std::atomic<bool>* interrupt = nullptr) const;
  /// Writes report.html and figures/ alone.
  void save_report(const std::filesystem::path& folder, const FigureOptions& options,
                   const std::atomic<bool>* interrupt = nullptr) const;

  /// Opens what `save` wrote, in this release or an earlier one.
  static Fit load(const std::filesystem::path& folder);
  /// Replaces only the files of an earlier fit. `with_figures` overrules `FigureOptions::saved`.
  void save(const std::filesystem::path& folder, const std::atomic<bool>* interrupt = nullptr,
            std::optional<bool> with_figures = {}) const;
  /// Throws now what `save` would throw about the folder after a long fit.
  static void check_folder(const std::filesystem::path& folder, bool with_evidence = false,
                           const FigureOptions& figures = {});

  [[nodiscard]] const Contents& contents() const { return *contents_; }

 private:
  std::shared_ptr<const Contents> contents_;
};

/// Throws `Error` on bad input. A fit that should not be trusted is returned, with that verdict.
Fit fit(const Table& table, const Model& model, const Options& options = {});

/// Of `Model::line`.
Fit fit(const Table& table, const Options& options = {});
/// The same for a likelihood function. `priors` holds priors, `require` and named expressions.
Fit sample(const Likelihood& likelihood, const Model& priors, const Options& options = {});
/// In the order in which such a function gets them.
std::vector<std::string> parameter_names(const Model& priors);

}  // namespace inlier
