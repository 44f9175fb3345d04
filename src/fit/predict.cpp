#include "fit/predict.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <tuple>

#include "analysis/bands.hpp"
#include "fit/contents.hpp"
#include "fit/csv_writer.hpp"
#include "fit/new_rows.hpp"
#include "fit/tracker.hpp"
#include "model/dependencies.hpp"
#include "model/levels.hpp"
#include "support/random.hpp"
#include "support/text.hpp"
#include "table/columns.hpp"

namespace inlier {
namespace {

constexpr double nan = Estimate::unknown;
constexpr double most_drawn_numbers = 1e8;

template <typename Named>
const Named& find_named(const std::vector<Named>& all, const std::string& name,
                        std::string_view kind) {
  std::vector<std::string> names;
  for (const Named& one : all) {
    if (names.emplace_back(one.name) == name) return one;
  }
  throw Error(fmt::format("the model has no {} {}; it has {}", kind, in_quotes(name),
                          names.empty() ? "none" : listed(names)));
}

/// What is to be predicted.
struct Subject {
  Subject(const model::Problem& problem, const PredictOptions& options) {
    const model::Definition& definition = problem.definition;
    if (!options.term.empty()) {
      term = find_named(definition.terms, options.term, "named expression");
      return;
    }
    observation = options.observation.empty()
                      ? definition.observations.data()
                      : &find_named(definition.observations, options.observation, "observation");
    term = observation->whole_curve();
    noise = observation->good_noise_expressions();
  }

  const model::Observation* observation = nullptr;  ///< Null for a named term.
  model::Term term;
  std::vector<graph::Expr> noise;
};

fitting::ColumnNeeds needs_of(const model::Problem& problem, const Subject& subject) {
  const model::Definition& definition = problem.definition;
  fitting::ColumnNeeds needs{
      .curve = table_columns(definition, dependencies(definition, subject.term.expressions())),
      .noise = table_columns(definition, dependencies(definition, subject.noise)),
      .all = problem.binding.columns};
  for (const model::ColumnSource& source : definition.columns) {
    if (source.kind == model::ColumnSource::Kind::numbers) needs.numbers.insert(source.column);
  }
  for (const model::Unknown& unknown : definition.unknowns) {
    needs.labels.insert(unknown.grouping.begin(), unknown.grouping.end());
  }
  return needs;
}

void refuse_new_levels(const model::Problem& problem, std::span<const graph::Expr> expressions,
                       const simd::Rows& rows, const Table& inputs) {
  for (const std::size_t index : dependencies(problem.definition, expressions).unknowns) {
    const model::Unknown& unknown = problem.definition.unknowns[index];
    if (!unknown.is_vector()) continue;
    const std::vector<bool> labelled = problem.rows_with(std::span(&unknown.leaf, 1));
    for (std::size_t i = 0; i < rows.count; ++i) {
      if (!labelled[rows[i]] ||
          problem.binding.data.indices[index][rows[i]] < problem.dimension()) {
        continue;
      }
      throw Error(
          fmt::format("{}: the fit has no {}[{}], since no such row was fitted", inputs.place(i),
                      printable(unknown.name),
                      printable(model::level_label(problem.table, unknown.grouping, rows[i]))));
    }
  }
}

// In a stack, an observation may be known by its table, or by the columns that are given for it.
PredictOptions with_observation(PredictOptions options, const model::Problem& problem,
                                const Table* inputs) {
  const Table& table = problem.table;
  if (table.origin().members.empty() || !options.term.empty()) return options;
  const auto suits = [&](const model::Observation& one) {
    if (!options.observation.empty()) {
      return table.member_at(problem.rows_of(one.plate)[0]).name == options.observation;
    }
    const auto is_given = [&](std::size_t i) {
      return fitting::input_for(table, table.column(i), *inputs) != nullptr;
    };
    return inputs == nullptr ||
           std::ranges::all_of(needs_of(problem, Subject(problem, {.observation = one.name})).curve,
                               is_given);
  };
  const std::vector<model::Observation>& all = problem.definition.observations;
  if (const auto found = std::ranges::find_if(all, suits); found != all.end())
    options.observation = found->name;
  return options;
}

// The table of a stack that the subject reads.
Table::Member member_for(const model::Problem& problem, const Subject& subject) {
  const Table& table = problem.table;
  const std::set<std::size_t> columns = needs_of(problem, subject).curve;
  if (subject.observation == nullptr && !columns.empty())
    return table.member_of(table.column(*columns.begin()).name);
  return table.member_at(
      problem.rows_of(subject.observation == nullptr ? 0 : subject.observation->plate)[0]);
}

void check(const Fit::Contents& fit, const PredictOptions& options, std::size_t rows) {
  Options{.threads = options.threads, .interval = options.interval.value_or(0.5)}.validate();
  if (fit.observations.empty()) {
    throw Error("a fit of a likelihood function has no curve to predict");
  }
  if (!options.term.empty() && !options.observation.empty()) {
    throw Error("term and observation each say what to predict; give only one");
  }
  const double most =
      std::floor(most_drawn_numbers / static_cast<double>(rows + fit.parameters.size()));
  if (options.draws < 0 || options.draws > most) {
    throw Error(fmt::format("draws is {}, but for {} must be from 0 to {}", options.draws,
                            counted(rows, "row"), most));
  }
}

class Predictor {
 public:
  Predictor(const fitting::Drawn& drawn, const model::Problem& problem, const simd::Rows& rows,
            const PredictOptions& options, const fitting::Extent& extent)
      : problem_(problem),
        options_(options),
        extent_(extent),
        workers_(options.threads, options.interrupt),
        subject_(problem, options),
        draws_(drawn.draws),
        fitted_rows_(drawn.rows),
        interval_(options.interval.value_or(drawn.interval)),
        all_(rows) {
    const std::vector<bool> complete = problem.rows_with(subject_.term.expressions());
    for (std::size_t i = 0; i < rows.count; ++i) {
      if (complete[rows[i]]) complete_.push_back(static_cast<std::uint32_t>(rows[i]));
    }
  }

  void fill(Prediction& result) && {
    for (auto* list :
         {&result.mean, &result.sd, &result.low, &result.high, &result.new_low, &result.new_high}) {
      list->assign(all_.count, nan);
    }
    result.draws.assign(static_cast<std::size_t>(options_.draws), result.mean);
    if (complete_.empty()) return;
    if (extent_.from_prior) {
      fill_draws(result);
      return;
    }
    fill_bands(result);
    // One such row would spoil a joint draw of all the others.
    const std::size_t undefined = std::erase_if(
        complete_, [&](std::size_t row) { return !std::isfinite(result.sd[place_of(row)]); });
    if (undefined > 0) {
      result.notes.push_back(fmt::format("The curve is not finite, for some draws, in {}.",
                                         counted(undefined, "row")));
    }
    if (options_.draws > 0 && !complete_.empty()) fill_draws(result);
  }

 private:
  [[nodiscard]] simd::Rows rows() const { return {complete_.size(), 0, complete_.data()}; }
  [[nodiscard]] std::size_t place_of(std::size_t row) const {
    return all_.list == nullptr
               ? row - all_.first
               : static_cast<std::size_t>(std::lower_bound(all_.list, all_.list + all_.count, row) -
                                          all_.list);
  }

  void fill_bands(Prediction& result) const {
    fitting::Tracker tracker({.progress = options_.progress});
    tracker.stage("predicting", complete_.size());
    const model::CurveDraws curve(problem_, subject_.term, {draws_, fitted_rows_}, workers_,
                                  extent_.draws);
    const model::Observation* noisy = extent_.new_points ? subject_.observation : nullptr;
    const analysis::Bands bands(problem_, noisy, curve.batches(), interval_, workers_);
    const std::vector<bool> has_noise = problem_.rows_with(subject_.noise);
    curve.for_each_chunk(rows(), [&](const simd::Rows& chunk, const model::CurveMoments& moments) {
      const std::vector<analysis::Band> points = noisy == nullptr
                                                     ? std::vector<analysis::Band>(chunk.count)
                                                     : bands.of_new_points(chunk, moments);
      for (std::size_t i = 0; i < chunk.count; ++i) {
        const std::size_t row = place_of(chunk[i]);
        std::tie(result.mean[row], result.sd[row]) = moments.mean_and_sd(i);
        const analysis::Band band = bands.of_curve(moments, i);
        result.low[row] = band.low;
        result.high[row] = band.high;
        if (!has_noise[chunk[i]]) continue;
        result.new_low[row] = points[i].low;
        result.new_high[row] = points[i].high;
      }
      tracker.advance(chunk.count);
    });
  }

  void fill_draws(Prediction& result) const {
    const std::size_t count = result.draws.size();
    sampling::Random random(options_.seed, sampling::Purpose::prediction);
    std::vector<std::vector<double>> picked(draws_.size());
    for (std::size_t draw = 0; draw < count; ++draw) {
      const std::size_t source = random() % model::count_of(draws_);
      for (std::size_t i = 0; i < draws_.size(); ++i) picked[i].push_back(draws_[i][source]);
    }
    std::vector<double> normals(subject_.term.processes.empty() ? 0 : count * complete_.size());
    std::ranges::generate(normals, [&] { return random.normal(); });
    const std::vector<std::span<const double>> columns(picked.begin(), picked.end());
    const std::vector<double> curves =
        model::CurveDraws(problem_, subject_.term, {columns, fitted_rows_}, workers_, count)
            .joint(rows(), normals, !extent_.from_prior);
    for (std::size_t i = 0; i < curves.size(); ++i) {
      result.draws[i % count][place_of(complete_[i / count])] = curves[i];
    }
  }

  const model::Problem& problem_;
  const PredictOptions& options_;
  fitting::Extent extent_;
  Workers workers_;
  Subject subject_;
  model::DrawColumns draws_;
  std::span<const RowEstimates> fitted_rows_;
  double interval_;
  simd::Rows all_;
  std::vector<std::uint32_t> complete_;  ///< Those with every cell that the curve reads.
};

}  // namespace

Prediction fitting::predict_new(const Drawn& drawn, const Table& inputs,
                                const PredictOptions& options, const Extent& extent) {
  const model::Problem& fitted = drawn.problem;
  Prediction result{.inputs = inputs, .notes = inputs.notes()};
  const ColumnNeeds needs = needs_of(fitted, Subject(fitted, options));
  const model::Problem problem(
      drawn.syntax, with_new_rows(fitted.table, fitted.binding.used, inputs, needs, result.notes),
      model::Contents::baseline, inputs.rows());
  const simd::Rows rows{inputs.rows(), fitted.table.rows()};
  const Subject subject(problem, options);
  refuse_new_levels(problem, subject.term.expressions(), rows, inputs);
  try {
    refuse_new_levels(problem, subject.noise, rows, inputs);
  } catch (const Error& error) {
    result.notes.push_back(
        fmt::format("{}. Such a row has no band for a new point.", error.what()));
  }
  Predictor(drawn, problem, rows, options, extent).fill(result);
  return result;
}

Prediction fitting::predict_rows(const Drawn& drawn, const simd::Rows& rows,
                                 const PredictOptions& options, const Extent& extent) {
  Prediction result;
  Predictor(drawn, drawn.problem, rows, options, extent).fill(result);
  return result;
}

Prediction Fit::predict(const Table& inputs, const PredictOptions& options) const {
  const Contents& fit = *contents_;
  check(fit, options, inputs.selected_rows());
  if (inputs.selected_rows() == 0) throw Error(inputs.source() + " has no rows of data");
  const model::Problem problem = fit.problem();
  const PredictOptions chosen = with_observation(options, problem, &inputs);
  Prediction result = fitting::predict_new(
      {fit.model.syntax(), problem, fit.draws_for(problem), fit.interval, fit.observations},
      table::only_selected(inputs), chosen);
  if (!fit.table.origin().members.empty()) result.observation = chosen.observation;
  return result;
}

Prediction Fit::predict_fitted(const PredictOptions& options) const {
  const Contents& fit = *contents_;
  check(fit, options, fit.table.selected_rows());
  const model::Problem problem = fit.problem();
  const PredictOptions chosen = with_observation(options, problem, nullptr);
  const Table::Member member = member_for(problem, Subject(problem, chosen));
  std::vector<std::uint32_t> rows;
  for (std::size_t row = member.first; member.holds(row); ++row) {
    if (fit.table.selected(row)) rows.push_back(static_cast<std::uint32_t>(row));
  }
  Prediction result = fitting::predict_rows(
      {fit.model.syntax(), problem, fit.draws_for(problem), fit.interval, fit.observations},
      {rows.size(), 0, rows.data()}, chosen);
  if (fit.table.origin().members.empty()) {
    result.inputs = table::only_selected(data());
    return result;
  }
  for (const std::size_t i : fit.columns) {
    const Column& column = fit.table.column(i);
    if (fit.table.member_of(column.name).name == member.name)
      result.inputs.add(table::cells_in(column, rows));
  }
  result.observation = chosen.observation;
  return result;
}

void Prediction::write_csv(std::ostream& out) const {
  std::vector<std::string> results = {"mean", "sd", "low", "high", "new_low", "new_high"};
  for (std::size_t i = 1; i <= draws.size(); ++i) results.push_back(fmt::format("draw_{}", i));
  if (!observation.empty()) results.emplace_back("observation");
  fitting::CsvWriter csv(out);
  csv.header({}, table::names_of(inputs), results, "data.");
  for (std::size_t row = 0; row < mean.size() && out; ++row) {
    for (std::size_t i = 0; i < inputs.columns(); ++i) csv.cell(inputs.column(i), row);
    for (const auto* list : {&mean, &sd, &low, &high, &new_low, &new_high}) {
      csv.number((*list)[row]);
    }
    for (const std::vector<double>& curve : draws) csv.number(curve[row]);
    if (!observation.empty()) csv.text(observation);
    csv.end_row();
  }
}

}  // namespace inlier
