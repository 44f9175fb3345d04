#include "analysis/residual_checks.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "model/dependencies.hpp"
#include "rough/statistics.hpp"
#include "simd/sort.hpp"
#include "support/diagnostics.hpp"
#include "support/random.hpp"
#include "support/text.hpp"

namespace inlier::analysis {
namespace {

using rough::Array;
using rough::Index;

// Each test is passed by chance about once in two thousand fits.
constexpr double significant_sds = 3.5;
constexpr Index fewest_rows = 10;
constexpr double least_correlation = 0.15;
constexpr double least_explained = 0.02;
constexpr std::size_t most_inputs = 6;
constexpr int most_waves = 6;
constexpr double far_factor = 2;
constexpr double huge_factor = 30;
constexpr double most_outliers = 0.35;
constexpr double most_bending = 0.15;

class Checks {
 public:
  Checks(const Residuals& residuals, const GoodnessOfFit& goodness)
      : data_(residuals),
        goodness_(goodness),
        problem_(residuals.problem),
        observation_(residuals.observation),
        name_(in_quotes(observation_.name)) {}

  Verdict run() && {
    check_fraction();
    check_bending();
    if (data_.quoted_errors.size() > 0) check_huge_errors();
    check_chi_square();
    // The weight has allowed for it.
    has_pattern_ = observation_.weight < 1;
    const model::Definition& definition = problem_.definition;
    std::set<std::size_t> sources =
        dependencies(definition, observation_.whole_curve().expressions()).sources;
    std::erase_if(sources, [&](std::size_t i) {
      return definition.columns[i].kind != model::ColumnSource::Kind::numbers;
    });
    for (const std::size_t source :
         sources.size() <= most_inputs ? sources : std::set<std::size_t>()) {
      const Array input = data_.evaluate(definition.graph->leaf(graph::Op::column, source));
      if (!input.allFinite()) continue;
      const std::size_t column = definition.columns[source].column;
      const std::string name =
          column == model::row_number ? "row" : printable(problem_.table.column(column).name);
      const std::vector<std::uint32_t> order = order_along(input);
      if (data_.sds.size() > 0) check_pattern(order, name);
      if (sources.size() == 1) check_runs(order, name);
    }
    return std::move(verdict_);
  }

 private:
  [[nodiscard]] std::string row_name(Index i) const {
    const std::size_t row = data_.rows[static_cast<std::size_t>(i)];
    return std::to_string(problem_.table.number(row) - problem_.table.member_at(row).first);
  }

  // Ties are shuffled, since a table may be sorted by its values within them.
  static std::vector<std::uint32_t> order_along(const Array& input) {
    std::vector<std::uint32_t> order = simd::ascending_order(sampling::as_span(input));
    sampling::Random random(0, sampling::Purpose::bootstrap);
    for (std::size_t i = 1, first = 0; i < order.size(); ++i) {
      if (input[order[i]] != input[order[first]]) first = i;
      if (first < i) std::swap(order[i], order[first + random() % (i - first + 1)]);
    }
    return order;
  }

  void check_fraction() {
    const double share = data_.outlier_probabilities.mean();
    if (share <= most_outliers) return;
    add_diagnostic(verdict_, "many_outliers", {{"percent", 100 * share}, {"observation", name_}});
  }

  void check_bending() {
    if (!observation_.blurred) return;
    const Array shares = data_.evaluate(observation_.blurred->variance_from_bending /
                                        observation_.blurred->variance);
    if (shares.isFinite().select(shares, 0).mean() < most_bending) return;
    add_diagnostic(verdict_, "curved_measurement", {{"observation", name_}});
  }

  void check_huge_errors() {
    const double usual = rough::median(data_.sds);
    std::vector<std::string> idle;
    for (Index i = 0; i < data_.sds.size(); ++i) {
      const double error = data_.quoted_errors[i];
      if (error > huge_factor * std::max(usual, data_.curve_sds[i]) &&
          error > std::abs(data_.values[i]))
        idle.push_back(row_name(i));
    }
    if (idle.empty()) return;
    add_diagnostic(verdict_, "uninformative_rows",
                   {{"observation", name_},
                    {"factor", huge_factor},
                    {"row_count", counted(idle.size(), "row")},
                    {"rows", listed(idle, 10)},
                    {"verb", idle.size() == 1 ? "tells" : "tell"}});
  }

  void check_chi_square() {
    const double freedom = goodness_.degrees_of_freedom;
    const bool is_count = observation_.noise->discrete();
    // One count where almost none is expected would rule Pearson's statistic.
    const double statistic =
        is_count ? std::min(goodness_.chi_square, goodness_.deviance) : goodness_.chi_square;
    const double ratio = std::sqrt(statistic / freedom);
    // The cube root of a χ² is nearly normal (Wilson and Hilferty 1931).
    const double z_score = (std::cbrt(ratio * ratio) - 1) / std::sqrt(2 / (9 * freedom));
    if (freedom < 3 || !(std::abs(z_score) > significant_sds)) return;
    Diagnostic::Values values = {{"observation", name_},
                                 {"ratio", ratio},
                                 {"chi_square", goodness_.chi_square},
                                 {"degrees_of_freedom", freedom}};
    if (ratio < 1 / far_factor && !is_count) add_diagnostic(verdict_, "errors_too_large", values);
    if (ratio <= far_factor || observation_.weight < 1) return;
    if (is_count || data_.has_fixed_scale) {
      values["reference"] = is_count ? "such counts should" : "their error bars";
      values["remedy"] = is_count ? "extend the curve, or allow for overdispersion"
                                  : "add scatter, as in hypot(error, scatter)";
      add_diagnostic(verdict_, "poor_fit", values);
    } else {
      add_diagnostic(verdict_, "extra_scatter", values);
    }
  }

  // Slow waves in the order of the input show a wrong shape, and neighbours that agree a fast one.
  void check_pattern(std::span<const std::uint32_t> order, const std::string& input) {
    std::vector<double> kept;
    for (const std::uint32_t i : order) {
      if (data_.is_inlier[i] && data_.sds[i] > 0) {
        kept.push_back(std::clamp(data_.values[i] / data_.sds[i], -5.0, 5.0));
      }
    }
    const Index size = std::ssize(kept);
    if (size < fewest_rows || has_pattern_) return;
    Array pulls = Array::Map(kept.data(), size);
    pulls -= pulls.mean();
    const double total = pulls.square().sum();
    const auto count = static_cast<double>(size);
    // Those of an exact fit are the rounding of the arithmetic.
    if (!(total > 0.01 * count)) return;
    const double correlation = (pulls.head(size - 1) * pulls.tail(size - 1)).sum() / total;
    const Array first = (Array::LinSpaced(size, 0.5, count - 0.5) * std::numbers::pi / count).cos();
    Array before = Array::Ones(size);
    Array wave = first;
    double explained = 0;
    for (int k = 0; k < most_waves; ++k) {
      explained = std::max(explained, 2 * std::pow((wave * pulls).sum(), 2) / (count * total));
      before = std::exchange(wave, Array(2 * first * wave - before));
    }
    const bool trends = explained > least_explained && -(count - 2) * std::log1p(-explained) > 16;
    const bool correlates = correlation > least_correlation &&
                            std::atanh(correlation) * std::sqrt(count) > significant_sds;
    if (!trends && !correlates) return;
    has_pattern_ = true;
    add_diagnostic(verdict_, "correlated_residuals",
                   {{"observation", name_},
                    {"pattern", trends ? "trend" : "are correlated"},
                    {"input", input},
                    {"correlation", correlation}});
  }

  void check_runs(std::span<const std::uint32_t> order, const std::string& input) {
    const auto side = [&](std::size_t place) {
      return data_.outlier_probabilities[order[place]] > Outlier::threshold
                 ? std::copysign(1, data_.values[order[place]])
                 : 0;
    };
    std::size_t longest = 0;
    std::size_t start = 0;
    for (std::size_t first = 0, end = 1; first < order.size(); first = end++) {
      while (end < order.size() && side(end) == side(first)) ++end;
      if (side(first) == 0 || end - first <= longest) continue;
      longest = end - first;
      start = first;
    }
    if (longest < 3) return;
    double others = 1;
    for (std::size_t i = 0; i < order.size(); ++i) others += side(i) == side(start) ? 1 : 0;
    const auto count = static_cast<double>(order.size());
    const double share = (others - static_cast<double>(longest)) / count;
    if (count * std::pow(share, static_cast<double>(longest)) > 0.02) return;
    add_diagnostic(verdict_, "outlier_run",
                   {{"count", static_cast<double>(longest)},
                    {"observation", name_},
                    {"input", input},
                    {"side", side(start) > 0 ? "above" : "below"},
                    {"first_row", row_name(order[start])},
                    {"last_row", row_name(order[start + longest - 1])}});
  }

  const Residuals& data_;
  const GoodnessOfFit& goodness_;
  const model::Problem& problem_;
  const model::Observation& observation_;
  std::string name_;
  bool has_pattern_ = false;
  Verdict verdict_;
};

}  // namespace

Verdict judge_residuals(const Residuals& residuals, const GoodnessOfFit& goodness) {
  return Checks(residuals, goodness).run();
}

}  // namespace inlier::analysis
