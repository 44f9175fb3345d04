#include "report/comparison_figure.hpp"

#include <algorithm>

#include "analysis/ranking.hpp"
#include "figure/compare.hpp"
#include "figure/layout.hpp"
#include "fit/figure_options.hpp"
#include "fit/new_rows.hpp"
#include "report/comparison_section.hpp"
#include "report/scene_curves.hpp"

namespace inlier {
namespace report {
namespace {

// The observation of this name, or else the first.
std::size_t observation_named(const Subject& subject, const std::string& name) {
  const std::vector<RowEstimates>& all = subject.fit.observations;
  const auto found = std::ranges::find(all, name, &RowEstimates::observation);
  return found == all.end() ? 0 : static_cast<std::size_t>(found - all.begin());
}

void add_if_absent(Table& table, const Column& column) {
  const Column* present = fitting::counterpart(column, table);
  if (present == nullptr || present->name != column.name) table.add(column);
}

// The input of the best model that has just one.
void share_x(std::span<Subject* const> ranked, const std::string& observation) {
  for (const Subject* leader : ranked) {
    const Column* input = lone_input(*leader, observation_named(*leader, observation));
    if (input == nullptr || !leader->options.against.empty()) continue;
    for (Subject* subject : ranked) {
      subject->options.against = input->name;
      add_if_absent(subject->options.table, *input);
      subject->options.labels.insert(leader->options.labels.begin(), leader->options.labels.end());
    }
  }
}

}  // namespace

std::list<Subject> subjects_of(const Comparison& comparison, const FigureOptions& options,
                               const std::atomic<bool>* interrupt) {
  std::list<Subject> subjects;
  std::vector<const model::Problem*> problems;
  for (const Comparison::Entry& entry : comparison.models) {
    problems.push_back(&subjects.emplace_back(entry.fit.contents(), options, interrupt).problem);
  }
  fitting::check_figure_options(problems, options, subjects.front().fit.reopened);
  for (Subject& subject : subjects) {
    subject.options = fitting::figure_options_for(subject.problem, subject.options);
  }
  return subjects;
}

Figure draw_comparison(const Comparison& comparison, std::list<Subject>& subjects) {
  const std::vector<std::size_t> order = analysis::ranked(comparison);
  std::vector<Subject*> ranked;
  for (const std::size_t i : order) {
    ranked.push_back(&*std::next(subjects.begin(), static_cast<std::ptrdiff_t>(i)));
  }
  const std::string& observation = subjects.front().fit.observations.front().observation;
  share_x(ranked, observation);
  std::vector<figure::Contender> contenders;
  std::string notes;
  for (std::size_t i = 0; i < order.size(); ++i) {
    const Comparison::Entry& entry = comparison.models[order[i]];
    const Subject& subject = *ranked[i];
    Staged staged =
        stage(subject, observation_named(subject, observation), /*may_use_fitted=*/false);
    notes += add_posterior(staged, subject, /*whole=*/false);
    const std::optional<Evidence>& evidence = entry.fit.evidence();
    const Difference score =
        evidence ? Difference{evidence->log_z, evidence->error} : entry.elpd_difference;
    contenders.push_back({short_name(comparison, entry.name), score.value, score.error,
                          entry.probability, std::move(staged.scene)});
  }
  Figure figure = figure::compare_figure(contenders, comparison.by_evidence);
  figure.caption += notes;
  if (!comparison.verdict.ok) {
    figure::add_warning(figure, "Do not trust this comparison: see the verdict.");
  }
  return figure;
}

}  // namespace report

FigureOptions Comparison::figure_options() const {
  FigureOptions all = models.front().fit.figure_options();
  for (const Entry& entry : std::span(models).subspan(1)) {
    const FigureOptions& own = entry.fit.figure_options();
    all.labels.insert(own.labels.begin(), own.labels.end());
    all.parameters.append_range(own.parameters);
    for (std::size_t i = 0; i < own.table.columns(); ++i) {
      report::add_if_absent(all.table, own.table.column(i));
    }
  }
  return all;
}

Figure Comparison::figure() const { return figure(figure_options()); }

Figure Comparison::figure(const FigureOptions& options, const std::atomic<bool>* interrupt) const {
  std::list<report::Subject> subjects = report::subjects_of(*this, options, interrupt);
  return draw_comparison(*this, subjects);
}

}  // namespace inlier
