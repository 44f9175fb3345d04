#include "report/pages.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "analysis/ranking.hpp"
#include "figure/page.hpp"
#include "report/comparison_figure.hpp"
#include "report/comparison_section.hpp"
#include "report/figures.hpp"
#include "report/fit_sections.hpp"
#include "report/model_diagram.hpp"
#include "report/text_sections.hpp"
#include "support/text.hpp"

namespace inlier::report {
namespace {

constexpr std::string_view dot_file = "figures/model.dot";
constexpr Folding folding{
    .elements = 60, .outliers = 100, .columns = 8, .modes = 6, .rest = "points.csv"};

std::string path_of(std::string_view figure) { return fmt::format("figures/{}.svg", figure); }

/// A page, and the files of the figures on it.
class Report {
 public:
  Report(std::string_view kind, const Fit::Contents& fit, const std::vector<bool>& used)
      : page(fmt::format("{} {}", kind,
                         std::filesystem::path(fit.table.source()).filename().string()),
             used.empty() ? "" : data_line(fit.table, used)) {}

  void verdict(const Verdict& verdict, std::string_view line) {
    std::vector<std::string> details = verdict.problems;
    for (const std::string& note : verdict.notes) details.push_back("Note: " + note);
    page.verdict(verdict.ok, line, details);
  }

  void add(const Section& section) {
    if (section.title.empty()) return;
    page.section(section.title);
    page.table(section.rows);
  }

  void add(const Figure& figure) {
    page.add(figure);
    files_[path_of(figure.name)] = figure.svg();
  }

  void add_model(const Subject& subject) {
    page.section("Model");
    page.listing(subject.fit.model.text());
    const figure::Diagram diagram = diagram_of(subject);
    add(figure::model_figure(diagram));
    files_[std::string(dot_file)] = figure::dot_of(diagram);
  }

  Files finish(const Fit::Contents& fit, const FigureOptions& options) && {
    page.section("How it was made");
    page.listing(options.command);
    page.paragraph(fmt::format(
        "inlier {}, with seed {}.{}", fit.version, fit.seed,
        fit.version == version() ? "" : fmt::format(" Drawn by inlier {}.", version())));
    files_[std::string(page_file)] = page.html();
    return std::move(files_);
  }

  figure::Page page;

 private:
  Files files_;
};

}  // namespace

std::vector<std::string> fit_paths(bool with_evidence) {
  std::vector<std::string> paths = {std::string(page_file), std::string(dot_file)};
  for (const char* name : {"fit", "corner", "outliers", "model", "trace"}) {
    paths.push_back(path_of(name));
  }
  if (with_evidence) paths.push_back(path_of("nested"));
  return paths;
}

std::vector<std::string> check_paths() {
  return {std::string(page_file), std::string(dot_file), path_of("model"), path_of("prior")};
}

std::vector<std::string> comparison_paths() { return {std::string(page_file), path_of("compare")}; }

Files fit_files(const Subject& subject) {
  const Fit::Contents& fit = subject.fit;
  const std::vector<std::string> names = figure_names(fit);
  Report report("Fit to", fit, fit.used);
  const auto add_figure = [&](std::string_view name) {
    if (std::ranges::contains(names, name)) report.add(draw(subject, name));
  };
  report.verdict(fit.verdict, verdict_line(fit));
  if (subject.is_fitted()) report.page.section("Fit");
  add_figure("fit");
  if (!fit.parameters.empty()) report.add(parameter_section(fit, {}, folding));
  add_figure("corner");
  report.add(mode_section(fit, {}, folding));
  report.add(outlier_section(fit, folding));
  add_figure("outliers");
  report.add_model(subject);
  const std::string diagnostics =
      format_goodness_of_fit(fit) + sampler_line(fit) + evidence_section(fit.evidence);
  if (!diagnostics.empty()) report.page.section("Diagnostics");
  report.page.listing(diagnostics);
  add_figure("trace");
  add_figure("nested");
  return std::move(report).finish(fit, subject.options);
}

Files check_files(const Check& check, const Subject& subject, std::vector<std::string>& notes) {
  Report report("Check of a model for", subject.fit, check.used);
  report.verdict(check.verdict, verdict_line(check));
  report.add_model(subject);
  report.page.section("Priors");
  report.page.paragraph(density_line(check));
  try {
    report.add(draw_prior(subject));
  } catch (const Error& error) {
    report.page.paragraph(
        notes.emplace_back(fmt::format("No curves are drawn from the priors: {}", error.what())));
  }
  return std::move(report).finish(subject.fit, subject.options);
}

Files comparison_files(const Comparison& comparison, const FigureOptions& options,
                       std::span<const std::string> folders, const std::atomic<bool>* interrupt) {
  std::list<Subject> subjects = subjects_of(comparison, options, interrupt);
  Files all;
  const std::string* folder = folders.data();
  for (const Subject& subject : subjects) {
    for (auto& [path, contents] : fit_files(subject)) {
      all[fmt::format("{}/{}", *folder, path)] = std::move(contents);
    }
    ++folder;
  }
  const Fit::Contents& first = subjects.front().fit;
  Report report("Models of", first, first.used);
  report.verdict(comparison.verdict, verdict_line(comparison));
  report.page.paragraph(comparison.conclusion);
  report.add(ranking_section(comparison, /*brief=*/true));
  report.add(draw_comparison(comparison, subjects));
  report.page.section("Each model");
  for (const std::size_t i : analysis::ranked(comparison)) {
    report.page.link(comparison.models[i].name, fmt::format("{}/{}", folders[i], page_file));
    report.page.listing(comparison.models[i].fit.model().text());
  }
  all.merge(std::move(report).finish(first, options));
  return all;
}

}  // namespace inlier::report
