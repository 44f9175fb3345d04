#include "report/subject.hpp"

#include "figure/labels.hpp"
#include "figure/lettering.hpp"
#include "fit/figure_options.hpp"
#include "table/units.hpp"

namespace inlier::report {
namespace {

FigureOptions with_threads(FigureOptions options, const Fit::Contents& fit) {
  if (options.threads == 0) options.threads = fit.figures.threads;
  return options;
}

}  // namespace

Subject::Subject(const Fit::Contents& of, FigureOptions chosen, const std::atomic<bool>* stop)
    : fit(of),
      problem(of.problem()),
      options(with_threads(std::move(chosen), of)),
      interrupt(stop),
      workers(options.threads, stop) {}

void Subject::check_options() const {
  fitting::check_figure_options(std::array{&problem}, options, fit.reopened);
}

const Column* Subject::column(const std::string& name) const {
  return fitting::named_column(name, problem.table, options);
}

figure::Text Subject::label(const std::string& name) const {
  return figure::label_for(name, options.labels);
}

figure::Text Subject::axis_title(const std::string& name, const Column* column) const {
  if (column == nullptr || options.labels.contains(name)) return label(name);
  const std::string bare(table::split_unit(column->name).name);
  for (const std::string& other : {column->name, bare}) {
    if (options.labels.contains(other)) return label(other);
  }
  if (column->unit.empty() || table::split_unit(name).name != name) return label(name);
  return figure::plain(name + " (" + column->unit + ")");
}

fitting::Drawn Subject::posterior() const {
  if (!is_fitted()) return {fit.model.syntax(), problem};
  return {fit.model.syntax(), problem, fit.draws_for(problem), fit.interval, fit.observations};
}

}  // namespace inlier::report
