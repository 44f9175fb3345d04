#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace inlier {

/// Which ends of a parameter's interval the data set, and not its prior.
enum class Constraint : std::uint8_t { two_sided, lower_limit, upper_limit, none };
/// The enumerator's name, as JSON has it.
std::string_view to_string(Constraint constraint);

/// The posterior of one parameter or named expression. What cannot be computed is NaN.
struct Estimate {
  static constexpr double unknown = std::numeric_limits<double>::quiet_NaN();

  std::string name;      ///< "alpha" or "offset[HARPS]".
  std::string vector;    ///< "offset" for an element of a vector, else empty.
  bool derived = false;  ///< A named expression.
  double mean = unknown;
  double sd = unknown;
  double median = unknown;
  double low = unknown;  ///< With `high`, the narrowest interval that holds `Options::interval`.
  double high = unknown;
  double q16 = unknown;
  double q84 = unknown;
  double ess_bulk = unknown;
  double ess_tail = unknown;
  double r_hat = unknown;
  double map = unknown;  ///< At the peak of the posterior density of the parameters as written.
  double q10 = unknown;
  double q90 = unknown;
  double max_likelihood = unknown;       ///< At the likelihood's peak; only from nested sampling.
  std::optional<Constraint> constraint;  ///< Unset in a fit that was saved before 0.10.0.
};

/// Over the rows that are neither flagged nor limits. What has no meaning for the noise is NaN.
struct GoodnessOfFit {
  double chi_square = Estimate::unknown;  ///< Against the quoted errors; for counts, Pearson's.
  double degrees_of_freedom = Estimate::unknown;
  double p_value = Estimate::unknown;
  double r_squared = Estimate::unknown;
  double rmse = Estimate::unknown;
  double deviance = Estimate::unknown;  ///< For counts.
};

/// What a fit says of each row of the table, for one observation. NaN where a row was skipped.
struct RowEstimates {
  std::string observation;    ///< The left side, as in "y" or "log(mass)".
  std::vector<double> curve;  ///< The posterior mean of the good component's location.
  std::vector<double> curve_sd;
  std::vector<double> residual;
  std::vector<double> outlier_probability;
  /// In a stack of tables, the rows of the one that it is in. Otherwise all.
  std::size_t first_row = 0;
  std::size_t rows = 0;
  GoodnessOfFit goodness_of_fit;
};

/// A row that is more likely than not an outlier.
struct Outlier {
  static constexpr double threshold = 0.5;

  std::size_t row = 0;  ///< Counting from 1, in its observation's table.
  std::size_t observation = 0;
  double probability = 0;
};

/// A separate solution, from the draws that fall in it; if too few do, from a normal approximation.
struct Mode {
  double weight = 1;
  std::vector<double> means;  ///< In the order of `Fit::parameters`.
  std::vector<double> sds;
};

struct SamplerSummary {
  std::string name = "nuts";
  std::string instruction_set;
  std::size_t chains = 0;
  std::size_t warmup = 0;  ///< Per chain, as is `draws`.
  std::size_t draws = 0;
  std::uint64_t evaluations = 0;  ///< Of the density, the search and the warm-up included.
  std::size_t divergences = 0;
  double step_size = 0;
  double acceptance = 0;
  double seconds = 0;  ///< All of the inference: everything but reading and writing.
};

/// The probability of the data under the model, and how it was found.
struct Evidence {
  double log_z = 0;
  double error = 0;        ///< A standard deviation.
  bool sharpened = false;  ///< These two come from importance sampling, not the nested run.
  double information = 0;  ///< H: how far the posterior is from the prior, in nats.
  double ess = 0;          ///< Of the weighted samples behind the posterior.

  /// "converged", "plateau" (all live points have one likelihood) or "budget".
  std::string stopped;
  std::size_t live_points = 0;
  std::size_t samples = 0;
  std::size_t phantom_samples = 0;
  std::uint64_t nested_calls = 0;
  double nested_log_z = 0;
  double nested_error = 0;
  double insertion_p = 1;  ///< The p-value of the insertion-order test.

  std::uint64_t importance_calls = 0;
  double pareto_k = Estimate::unknown;

  /// `nested_calls`, split by the round of births that they were spent on, the first draws first.
  std::vector<std::uint64_t> round_calls;
};

/// The points of a nested run, in ascending likelihood.
struct DeadPoints {
  std::vector<std::vector<double>> values;  ///< In the order of `Fit::parameters`.
  std::vector<double> log_likelihood;
  std::vector<double> birth;  ///< The log-likelihood above which each was drawn.
};

/// How NUTS reached one draw. Nested sampling gives only the log density.
struct DrawStatistics {
  double log_density = 0;
  double acceptance = 0;
  double step_size = 0;
  double energy = 0;
  int tree_depth = 0;
  int steps = 0;
  bool divergent = false;
};

/// One finding of the checks on a result.
struct Diagnostic {
  enum class Severity : std::uint8_t { note, problem };
  using Values = std::map<std::string, std::variant<double, std::string>>;

  std::string code;  ///< Such as "misfit". It stays the same when the message is reworded.
  Severity severity = Severity::note;
  std::string message;
  Values values;  ///< The names and numbers in the message.
};

/// `ok` means that the numbers as reported, with their errors and limits, can be used.
struct Verdict {
  bool ok = true;
  std::vector<std::string> problems;  ///< Why not to trust the result, each with a remedy.
  std::vector<std::string> notes;
  std::vector<Diagnostic> diagnostics;  ///< `problems` and `notes` are their messages.

  void add(Diagnostic diagnostic);
};

/// What the names in a model turned out to be.
struct NameRoles {
  std::vector<std::string> columns;
  std::vector<std::string> parameters;
};

}  // namespace inlier
