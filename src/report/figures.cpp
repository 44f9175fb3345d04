#include "report/figures.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "figure/corner.hpp"
#include "figure/fit.hpp"
#include "figure/layout.hpp"
#include "figure/nested.hpp"
#include "figure/trace.hpp"
#include "fit/stand_ins.hpp"
#include "inlier/check.hpp"
#include "report/model_diagram.hpp"
#include "report/scene_curves.hpp"
#include "report/variables.hpp"
#include "report/violins.hpp"
#include "support/text.hpp"

namespace inlier {
namespace report {
namespace {

using figure::Scene;

constexpr std::size_t most_observations = 6;

std::vector<Staged> stage_all(const Subject& subject) {
  std::vector<Staged> all;
  for (std::size_t i = 0;
       i < std::min(subject.problem.definition.observations.size(), most_observations); ++i) {
    all.push_back(stage(subject, i, subject.is_fitted()));
  }
  return all;
}

std::vector<Scene> scenes_of(std::vector<Staged> all) {
  std::vector<Scene> scenes;
  for (Staged& staged : all) scenes.push_back(std::move(staged.scene));
  return scenes;
}

Figure draw_fit(const Subject& subject) {
  std::vector<Staged> all = stage_all(subject);
  std::string notes;
  for (Staged& staged : all) {
    notes += add_posterior(staged, subject, /*whole=*/true);
  }
  notes += add_trusting(all, subject);
  const Scene& first = all.front().scene;
  if ((subject.options.log_x && !first.across.log) || (subject.options.log_y && !first.up.log)) {
    notes += " An axis with no positive value on it is left linear.";
  }
  if (all.size() < subject.fit.observations.size()) {
    notes += fmt::format(" It shows the first {} observations.", all.size());
  }
  Figure figure = figure::fit_figure(scenes_of(std::move(all)));
  figure.caption += notes;
  return figure;
}

Figure draw_outliers(const Subject& subject) {
  std::vector<Scene> scenes;
  std::vector<std::vector<figure::RowDraws>> draws;
  const std::size_t observations = subject.fit.observations.size();
  for (std::size_t i = 0; i < observations && scenes.size() < most_observations; ++i) {
    Staged staged = stage(subject, i, /*may_use_fitted=*/true);
    if (!staged.scene.weighs) continue;
    draws.push_back(violins_of(subject, staged));
    scenes.push_back(std::move(staged.scene));
  }
  return figure::outliers_figure(scenes, draws, /*named=*/observations > 1);
}

Figure with_note(Figure figure, const Selection& selection) {
  figure.caption += selection.note;
  return figure;
}

Figure draw_named(const Subject& subject, std::string_view name) {
  const Fit::Contents& fit = subject.fit;
  if (name == "fit") return draw_fit(subject);
  if (name == "outliers") return draw_outliers(subject);
  if (name == "model") return figure::model_figure(diagram_of(subject));
  if (name == "nested") {
    return figure::nested_figure(fit.dead_points, fit.evidence.value_or(Evidence()));
  }
  const Selection selection = name == "corner" ? for_corner(subject) : for_trace(subject);
  return with_note(name == "corner" ? figure::corner_figure(selection.variables)
                                    : figure::trace_figure(selection.variables, fit.sampler.chains,
                                                           fit.statistics),
                   selection);
}

[[noreturn]] void fail_for_want_of(std::string_view name, std::span<const std::string> names) {
  throw Error(
      fmt::format("there is no figure {} here; there are {}", in_quotes(name), listed(names)));
}

}  // namespace

std::vector<std::string> figure_names(const Fit::Contents& fit) {
  std::vector<std::string> names;
  if (!fit.observations.empty()) names.emplace_back("fit");
  if (has_variables(fit)) names.emplace_back("corner");
  if (fit.looks_for_outliers) names.emplace_back("outliers");
  names.emplace_back("model");
  if (has_variables(fit) && fit.sampler.name == "nuts") names.emplace_back("trace");
  if (!fit.dead_points.birth.empty()) names.emplace_back("nested");
  return names;
}

Figure draw(const Subject& subject, std::string_view name) {
  subject.workers.stop_if_interrupted();
  Figure figure = draw_named(subject, name);
  if (!subject.fit.verdict.ok && name != "model") {
    figure::add_warning(figure, "Do not trust this fit: see the verdict.");
  }
  return figure;
}

Figure draw_prior(const Subject& subject) {
  fitting::OwnDraws draws =
      fitting::from_priors(subject.problem, subject.fit.seed, subject.workers);
  draws.resize(subject.problem.dimension());
  const fitting::Drawn prior{
      subject.fit.model.syntax(), subject.problem, {draws.begin(), draws.end()}};
  std::vector<Staged> all = stage_all(subject);
  for (Staged& staged : all) add_prior(staged, subject, prior);
  return figure::prior_figure(scenes_of(std::move(all)));
}

}  // namespace report

std::vector<std::string> Fit::figure_names() const { return report::figure_names(*contents_); }

Figure Fit::figure(std::string_view name) const { return figure(name, figure_options()); }

Figure Fit::figure(std::string_view name, const FigureOptions& options,
                   const std::atomic<bool>* interrupt) const {
  const std::vector<std::string> names = figure_names();
  if (!std::ranges::contains(names, name)) report::fail_for_want_of(name, names);
  const report::Subject subject(*contents_, options, interrupt);
  subject.check_options();
  return draw(subject, name);
}

Figure Check::figure(std::string_view name) const {
  const std::vector<std::string> all = {"model", "prior"};
  if (!std::ranges::contains(all, name)) report::fail_for_want_of(name, all);
  const report::Subject subject(*checked, checked->figures);
  return name == "prior" ? draw_prior(subject) : draw(subject, name);
}

}  // namespace inlier
