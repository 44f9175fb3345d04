// Fits, checks and comparisons as text for people.
#include <fmt/format.h>

#include <algorithm>

#include "figure/text_plot.hpp"
#include "inlier/check.hpp"
#include "language/printer.hpp"
#include "report/comparison_section.hpp"
#include "report/fit_sections.hpp"
#include "report/scene_curves.hpp"
#include "report/text_sections.hpp"
#include "support/text.hpp"

namespace inlier {
namespace {

using report::data_line;
using report::indented;
using report::verdict_section;

std::string model_section(const std::string& model, const NameRoles& names) {
  const auto as_written = [](const std::vector<std::string>& raw) {
    std::vector<std::string> written;
    std::ranges::transform(raw, std::back_inserter(written), language::print_name);
    return listed(written, 50);
  };
  return fmt::format("\nModel\n{}  # columns: {}\n  # parameters: {}\n", indented(model),
                     as_written(names.columns), as_written(names.parameters));
}

std::string set_apart(const std::string& text) { return text.empty() ? "" : "\n" + text; }

std::string text_of(const report::Section& section) {
  return section.title.empty()
             ? ""
             : fmt::format("\n{}\n{}", section.title, report::aligned(section.rows));
}

std::string plot_section(const Fit::Contents& fit) {
  if (fit.observations.empty()) return "";
  const report::Subject subject(fit, fit.figures);
  report::Staged staged = stage(subject, 0, /*may_use_fitted=*/true);
  add_posterior(staged, subject, /*whole=*/false);
  return set_apart(figure::text_plot(staged.scene));
}

}  // namespace

std::string Fit::summary(const SummaryStyle& style) const {
  const Contents& fit = *contents_;
  const report::Folding folding =
      style.unfolded
          ? report::Folding()
          : report::Folding{
                .elements = 12, .outliers = 20, .columns = 6, .modes = 3, .rest = "--all"};
  return (fit.observations.empty() ? "" : data_line(fit.table, fit.used)) +
         model_section(fit.model.text(), fit.names) + (style.plots ? plot_section(fit) : "") +
         text_of(parameter_section(fit, style, folding)) +
         text_of(mode_section(fit, style, folding)) + text_of(outlier_section(fit, folding)) +
         set_apart(report::format_goodness_of_fit(fit)) +
         set_apart(report::evidence_section(fit.evidence)) + set_apart(report::sampler_line(fit)) +
         verdict_section(fit.verdict, report::verdict_line(fit), style.notes);
}

std::string Check::summary() const {
  return data_line(checked ? checked->table : Table(source, {}, {}), used) +
         model_section(model, names) + set_apart(report::density_line(*this)) +
         verdict_section(verdict, report::verdict_line(*this), true);
}

std::string Comparison::summary(const SummaryStyle& style) const {
  const Fit::Contents& first = models.front().fit.contents();
  return data_line(first.table, first.used) +
         text_of(report::ranking_section(*this, /*brief=*/false)) +
         set_apart(printable(conclusion) + "\n") +
         verdict_section(verdict, report::verdict_line(*this), style.notes);
}

}  // namespace inlier
