#pragma once

#include <filesystem>
#include <functional>
#include <iosfwd>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "inlier/compare.hpp"
#include "inlier/groups.hpp"

namespace inlier {

/// What a catalogue keeps of one group. What was not computed is NaN.
struct GroupResult {
  enum class Status : std::uint8_t { sound, untrusted, failed };

  /// Within the heaviest mode. `low` and `high` bound the narrowest interval.
  struct Parameter {
    std::string name;
    double mean = Estimate::unknown;
    double sd = Estimate::unknown;
    double low = Estimate::unknown;
    double high = Estimate::unknown;
    double median = Estimate::unknown;
    std::string constraint;  ///< The name of a `Constraint`.
  };

  struct OfModel {
    std::string name;  ///< Empty unless models are compared.
    /// But for vectors by row, and those of more than 64 elements.
    std::vector<Parameter> parameters;
    double mode_weight = 1;
    std::size_t modes = 1;
    double ess = Estimate::unknown;  ///< With `r_hat`, the worst over the parameters.
    double r_hat = Estimate::unknown;
    double log_z = Estimate::unknown;
    double log_z_error = Estimate::unknown;
    double probability = Estimate::unknown;  ///< These three come from a comparison.
    double elpd = Estimate::unknown;
    double elpd_error = Estimate::unknown;
    GoodnessOfFit goodness_of_fit;  ///< Of the first observation.
  };

  std::vector<std::string> label;  ///< A cell for each column that makes the groups.
  Status status = Status::failed;
  std::string reason;  ///< Why it is not sound.
  std::vector<std::string> notes;
  std::size_t attempts = 0;
  std::size_t rows = 0;
  std::size_t used = 0;
  std::vector<OfModel> models;  ///< Empty if it failed.
  std::size_t best = 0;         ///< The model that ranks first, which the rest are from.
  std::size_t outliers = 0;

  std::vector<std::string> columns;  ///< Those of the table that the model reads.
  /// "row", "curve", "curve_sd", "residual", "outlier_probability", "used" and so on.
  std::vector<std::string> point_names;
  std::vector<double> points;  ///< Those numbers, row after row.
  std::string json;            ///< The line that `--json` prints.
};

struct CatalogueOptions {
  /// Gets each group as it is finished. The same call takes up again whatever it finds there.
  std::filesystem::path folder;
  bool restart = false;  ///< Discard a catalogue that the folder holds.
  /// Called for every group in order, from any thread but never from two at once.
  std::function<void(const GroupResult&)> each_group;
  std::ostream* csv = nullptr;  ///< Gets the table of results at the end.
  /// These groups are a share of a larger catalogue, so it is no error if none can be fitted.
  bool is_share = false;
};

/// The overview of a catalogue, whose size does not grow with it.
struct Catalogue {
  /// Of one parameter over the sound groups; or over about 10,000 of them, picked at random.
  struct Spread {
    std::string name;
    std::size_t groups = 0;
    std::vector<double> means;
    std::vector<double> sds;
  };
  /// Groups that share a trouble or a note, with the first few.
  struct Remark {
    std::string title;
    std::size_t groups = 0;
    std::vector<std::pair<std::string, std::string>> examples;  ///< A label, and its own text.
  };

  std::string source;
  std::size_t rows = 0;  ///< Of the table; 0 if each group has a file of its own.
  std::vector<std::string> by;
  std::vector<std::string> models;  ///< As written.
  std::vector<std::string> notes;   ///< On the table as a whole.
  std::string version;
  std::uint64_t seed = 0;
  FigureOptions figures;

  std::size_t groups = 0;
  std::size_t sound = 0;
  std::size_t untrusted = 0;
  std::size_t failed = 0;
  std::size_t retried = 0;
  std::size_t resumed = 0;                  ///< Finished by an earlier call.
  std::map<std::string, std::size_t> wins;  ///< The groups in which each model ranks first.
  std::vector<Spread> spreads;              ///< Of the first 24 parameters.
  std::vector<Remark> concerns;             ///< The groups that need a look.
  std::vector<Remark> remarks;              ///< The groups' notes.

  [[nodiscard]] bool ok() const { return sound == groups; }
  [[nodiscard]] std::string summary() const;
  /// A histogram of each parameter.
  [[nodiscard]] Figure figure() const;
  /// Writes report.html and figures/ alone.
  void save_report(const std::filesystem::path& folder) const;

  /// Opens a finished one, of this release or an earlier one.
  static Catalogue load(const std::filesystem::path& folder,
                        const std::function<void(const GroupResult&)>& each_group = {});
  static bool is_saved_in(const std::filesystem::path& folder);
  /// Where in its folder the command saves the whole fit of one group.
  static std::filesystem::path folder_of_group(const std::filesystem::path& folder,
                                               std::string_view label);
};

/// Fits the model to every group, or compares several; with none, it fits the default line. A
/// group's result depends only on the seed, its label and its rows, in any order. Throws `Error`
/// for what is wrong in all groups alike.
Catalogue fit_groups(const Groups& groups, std::span<const Model> models,
                     const Options& options = {}, const CatalogueOptions& catalogue = {});
Catalogue fit_groups(const Groups& groups, const Model& model, const Options& options = {},
                     const CatalogueOptions& catalogue = {});

/// The whole result behind one group's row. Its rows count within the group.
Fit fit_group(const Groups& groups, std::string_view label, std::span<const Model> model,
              const Options& options = {});
Comparison compare_group(const Groups& groups, std::string_view label,
                         std::span<const Model> models, const Options& options = {});

}  // namespace inlier
