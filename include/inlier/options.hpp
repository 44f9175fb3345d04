#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <optional>
#include <string_view>

#include <string>
#include <vector>
#include "inlier/figure_options.hpp"

namespace inlier {

struct Progress {
  /// The one stage of a catalogue. Its pace is steady enough to tell the time left.
  static constexpr std::string_view groups = "groups";

  std::string_view stage;
  double fraction = 0;    ///< Of this stage, as far as its length is known.
  double step_size = 0;   ///< 0 outside warm-up and sampling, as is `acceptance`.
  double acceptance = 0;  ///< A running mean.
};

enum class Sampler : std::uint8_t { nuts, nested };

/// `gpu` is for catalogues. It has yet to run on a card, and so may change.
enum class Device : std::uint8_t { cpu, gpu };

/// On which side of the curve a row may be an outlier.
enum class Outliers : std::uint8_t { both, above, below, none };

/// Choices about what a model leaves out. Each text is a column, or an expression of columns.
struct Defaults {
  std::string x;  ///< With `y`, for `Model::line`.
  std::string y;
  /// Found by their names if empty. "none" for no errors, and "LOWER,UPPER" for asymmetric ones.
  std::string yerr;
  std::string xerr;
  Outliers outliers = Outliers::both;
  bool scatter = true;  ///< Allow for more than the quoted errors.
  /// The relative weight of a row, in place of a fitted variance function: "1/y", "1/y^2", "1/x",
  /// "1/x^2" or "1", where y is the curve and x its input.
  std::string weights;

  /// Every name in them, for `ReadOptions::only`.
  [[nodiscard]] std::vector<std::string> names() const;
};

/// `{}` gives a sound fit.
struct Options {
  std::uint64_t seed = 1;
  int threads = 0;  ///< 0 for every core. The result does not depend on it.
  int chains = 4;
  std::optional<int> warmup;  ///< Per chain. If unset, until the metric settles.
  std::optional<int> draws;   ///< Per chain. If unset, until `ess` is reached.
  std::optional<int> ess;     ///< If unset, 1,000; or 400 beyond 10,000 rows.
  std::optional<std::int64_t> max_evaluations;
  double interval = 0.9;

  /// Called now and then, from any thread but never from two at once.
  std::function<void(const Progress&)> progress;
  /// Set it, from any thread or a signal handler, and the call throws `Interrupted`.
  const std::atomic<bool>* interrupt = nullptr;

  /// If unset, NUTS; but `compare` takes nested sampling where the priors allow it.
  std::optional<Sampler> sampler;
  bool evidence = false;           ///< Beside NUTS. Nested sampling always gives it.
  std::optional<int> live_points;  ///< If unset, by the model's size and ruggedness.
  double evidence_error = 0.01;    ///< The error in log Z to reach.

  FigureOptions figures;  ///< Checked before the fit, and saved with it.
  Defaults defaults;
  Device device = Device::cpu;

  [[nodiscard]] bool wants_evidence() const { return evidence || sampler == Sampler::nested; }
  /// Throws `Error` for a value out of its range.
  void validate() const;
};

}  // namespace inlier
