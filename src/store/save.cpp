#include "store/save.hpp"

#include <algorithm>

#include "language/syntax.hpp"
#include "store/result_files.hpp"
#include "store/saved_correlations.hpp"
#include "store/saved_format.hpp"
#include "store/saved_options.hpp"

namespace inlier {
namespace store {

std::vector<std::string> all_page_paths() {
  std::set<std::string> all;
  for (const auto& paths :
       {report::fit_paths(true), report::check_paths(), report::comparison_paths()}) {
    all.insert(paths.begin(), paths.end());
  }
  return {all.begin(), all.end()};
}

Destination fit_destination(const std::filesystem::path& folder, bool with_evidence,
                            const FigureOptions& figures) {
  Destination destination{folder, Destination::Kind::fit, {}, all_page_paths()};
  const auto add = [&](std::string_view path, bool needed) {
    destination.outdated.emplace_back(path);
    if (needed) destination.needed.emplace_back(path);
  };
  for (const std::string_view path :
       {model_file, draws_file, points_file, summary_file, options_file}) {
    add(path, true);
  }
  for (const std::string_view path : {dead_points_file, dead_names_file}) add(path, with_evidence);
  add(correlations_file, false);
  add(overlay_file, !(figures.against + figures.truth + figures.mark).empty());
  if (figures.saved) {
    destination.needed.append_range(report::fit_paths(with_evidence));
  }
  return destination;
}

void write_results(const Fit& fit, const std::string& prefix, StagedFolder& staged,
                   const std::atomic<bool>* interrupt) {
  const Fit::Contents& contents = fit.contents();
  const Workers workers(1, interrupt);
  const auto write = [&](std::string_view name, const std::function<void(std::ostream&)>& writer) {
    workers.stop_if_interrupted();
    staged.write(prefix + std::string(name), writer);
  };
  write(model_file, [&](std::ostream& out) { out << fit.model().syntax().source.text; });
  write(draws_file, [&](std::ostream& out) { write_draws(contents, out, workers); });
  write(points_file, [&](std::ostream& out) { write_points(contents, out, workers); });
  if (fit.evidence()) {
    write(dead_points_file,
          [&](std::ostream& out) { write_dead_points(fit.dead_points(), out, workers); });
    write(dead_names_file, [&](std::ostream& out) { write_dead_names(contents, out); });
  }
  if (!correlated_columns(contents).empty()) {
    write(correlations_file, [&](std::ostream& out) { write_correlations(contents, out); });
  }
  if (!overlay_columns(contents).empty()) {
    write(overlay_file, [&](std::ostream& out) { write_overlay(contents, out); });
  }
  write(options_file, [&](std::ostream& out) { write_options(contents, out); });
  write(summary_file, [&](std::ostream& out) { fit.write_json(out); });
}

}  // namespace store

void Fit::check_folder(const std::filesystem::path& folder, bool with_evidence,
                       const FigureOptions& figures) {
  store::fit_destination(folder, with_evidence, figures).check();
}

void Fit::save(const std::filesystem::path& folder, const std::atomic<bool>* interrupt,
               std::optional<bool> with_figures) const {
  FigureOptions options = figure_options();
  options.saved = with_figures.value_or(options.saved);
  store::fit_destination(folder, evidence().has_value(), options)
      .fill([&](store::StagedFolder& staged) {
        store::write_results(*this, "", staged, interrupt);
        if (options.saved) staged.write(report::fit_files({*contents_, options, interrupt}));
      });
}

void Fit::save_report(const std::filesystem::path& folder, const FigureOptions& options,
                      const std::atomic<bool>* interrupt) const {
  const report::Subject subject(*contents_, options, interrupt);
  subject.check_options();
  store::Destination{folder, store::Destination::Kind::fit,
                     report::fit_paths(evidence().has_value()), store::all_page_paths()}
      .fill([&](store::StagedFolder& staged) { staged.write(report::fit_files(subject)); });
}

std::vector<std::string> Check::save(const std::filesystem::path& folder,
                                     const std::atomic<bool>* interrupt) const {
  std::vector<std::string> notes;
  store::Destination{folder, store::Destination::Kind::check, report::check_paths(),
                     store::all_page_paths()}
      .fill([&](store::StagedFolder& staged) {
        staged.write(report::check_files(*this, {*checked, checked->figures, interrupt}, notes));
      });
  return notes;
}

}  // namespace inlier
