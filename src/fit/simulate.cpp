// New tables from a model.
#include "inlier/simulate.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <ranges>

#include "analysis/replicates.hpp"
#include "defaults/complete.hpp"
#include "fit/completed.hpp"
#include "fit/contents.hpp"
#include "fit/csv_writer.hpp"
#include "fit/new_rows.hpp"
#include "fit/reporter.hpp"
#include "fit/true_values.hpp"
#include "inlier/error.hpp"
#include "language/printer.hpp"
#include "model/dependencies.hpp"
#include "model/names.hpp"
#include "model/quoted_error.hpp"
#include "rough/statistics.hpp"
#include "support/text.hpp"
#include "table/columns.hpp"

namespace inlier {
namespace fitting {
namespace {

// In its place if the table has one of that name, and otherwise last.
Table with_columns(const Table& table, std::vector<Column> columns) {
  Table::Origin origin = table.origin();
  origin.columns.clear();
  Table changed(table.source(), {}, {}, std::move(origin));
  for (std::size_t i = 0; i < table.columns(); ++i) {
    const auto own = std::ranges::find(columns, table.column(i).name, &Column::name);
    changed.add(own == columns.end() ? table.column(i) : *own);
    if (own != columns.end()) columns.erase(own);
  }
  for (Column& column : columns) changed.add(std::move(column));
  if (table.selection() != nullptr) changed.select(*table.selection());
  return changed;
}

/// What each left side needs before the model can be bound: a column of stand-ins.
struct LeftSides {
  LeftSides(const language::Syntax& syntax, const Table& inputs) {
    using language::Node;
    const model::Names names(syntax, inputs, model::Contents::priors);
    std::vector<Column> columns;
    for (const language::Statement& statement : syntax.statements) {
      const Node* left = &statement.left;
      if (statement.kind != language::Statement::Kind::distributed ||
          left->kind == Node::Kind::indexed ||
          (names.is_prior(statement) && names.is_read(left->word))) {
        continue;
      }
      while (left->kind == Node::Kind::call && left->children.size() == 1)
        left = left->children.data();
      if (left->kind != Node::Kind::name) {
        syntax.source.fail(statement.left.span,
                           "to be simulated, a left side is a column, or its log, log10 or sqrt");
      }
      columns.push_back(stand_in(syntax.source, *left, inputs));
    }
    table = with_columns(inputs, std::move(columns));
  }

  Table table;
  std::vector<std::string> invented;  ///< Those that the inputs have no values for.

 private:
  // Given values are kept, since a row without one is skipped, and the noise may read them.
  Column stand_in(const language::Source& source, const language::Node& name, const Table& inputs) {
    const Column* given = counterpart({.name = name.word}, inputs);
    Column column{.name = given == nullptr ? name.word : given->name};
    if (given != nullptr)
      column = {.name = given->name,
                .alias = given->alias,
                .numbers = given->numbers,
                .unit = given->unit};
    if (std::ranges::any_of(column.numbers, [](double value) { return std::isfinite(value); }))
      return column;
    const Table::Member member = inputs.member_of(column.name);
    const std::vector<Table::Member>& members = inputs.origin().members;
    if (!members.empty() && !std::ranges::contains(members, member.name, &Table::Member::name)) {
      source.fail(name.span, fmt::format("say which table this is in, as in {}.{}",
                                         members.front().name, name.word));
    }
    column.numbers.assign(inputs.rows(), Estimate::unknown);
    std::ranges::fill(std::span(column.numbers).subspan(member.first, member.rows), 1);
    invented.push_back(column.name);
    return column;
  }
};

class Simulator {
 public:
  Simulator(const Model& model, const Table& inputs, const SimulateOptions& options)
      : left_(model.syntax(), inputs),
        whole_(left_.table, model, {.threads = options.threads, .defaults = options.defaults},
               model::Contents::simulation),
        problem_(whole_.problem),
        workers_(options.threads, options.interrupt),
        random_(options.seed, sampling::Purpose::simulation) {}

  Simulation run(const NamedValues& set, NamedValues otherwise) && {
    const model::Definition& definition = problem_.definition;
    for (const model::Observation& observation : definition.observations) {
      refuse_unsuited(observation);
      // Beside quoted errors, the default noise has no scatter unless it is asked for.
      for (const std::size_t i :
           dependencies(definition, observation.good_noise_expressions()).unknowns) {
        const model::Unknown& unknown = definition.unknowns[i];
        if (unknown.is_flat() && unknown.name.ends_with(".scatter") &&
            model::quoted_error(*observation.good_noise())) {
          otherwise.try_emplace(unknown.name, 0);
        }
      }
    }
    values_ = true_values(problem_, set, otherwise, random_, workers_);
    for (const double& value : values_) draws_.emplace_back(&value, 1);
    std::vector<Column> columns;
    for (const model::Observation& observation : definition.observations)
      columns.append_range(columns_for(observation));
    Table::Named tables = with_columns(left_.table, std::move(columns)).unstack();
    for (auto& [name, own] : tables) own = table::only_selected(own);
    return {Table::stack(std::move(tables)), reported()};
  }

 private:
  [[nodiscard]] std::size_t column_of(const model::Observation& observation) const {
    return *table_columns(problem_.definition,
                          dependencies(problem_.definition, std::span(&observation.observed, 1)))
                .begin();
  }

  void refuse_unsuited(const model::Observation& observation) const {
    const model::Definition& definition = problem_.definition;
    if (!observation.measured.empty() || observation.limits.any()) {
      definition.source.fail(observation.span,
                             "measured(…) and censored(…) cannot be simulated; leave them out");
    }
    const auto columns_in = [&](std::span<const graph::Expr> parts) {
      return table_columns(definition, dependencies(definition, parts));
    };
    const std::set<std::size_t> of_curve = columns_in(observation.whole_curve().expressions());
    const std::set<std::size_t> of_noise =
        columns_in(observation.noise->log_density(observation.curve.constant(0.5)));
    for (const model::Observation& other : definition.observations) {
      const std::string& name = problem_.table.column(column_of(other)).name;
      if (of_curve.contains(column_of(other)) ||
          (of_noise.contains(column_of(other)) && std::ranges::contains(left_.invented, name))) {
        definition.source.fail(
            observation.span,
            fmt::format("this reads {}, which is itself to be simulated", in_quotes(name)));
      }
    }
  }

  // From the scale of the left side to that of its column.
  void invert(const model::Observation& observation, std::span<double> values) const {
    using graph::Op;
    for (graph::Expr left = observation.observed; left.op() != Op::column; left = left.operand(0)) {
      const Op op = left.op();
      if (op != Op::log && op != Op::log10 && op != Op::sqrt) {
        problem_.definition.source.fail(
            observation.span,
            "to be simulated, a left side is a column, or its log, log10 or sqrt");
      }
      for (double& value : values) {
        if (op == Op::sqrt) {
          value = value < 0 ? Estimate::unknown : value * value;
        } else {
          value = op == Op::log ? std::exp(value) : std::pow(10, value);
        }
      }
    }
  }

  std::vector<Column> columns_for(const model::Observation& observation) {
    const simd::Rows rows = problem_.rows_of(observation.plate);
    const model::Fitted truth{draws_};
    const std::vector<double> curve =
        analysis::drawn_curves(problem_, observation, observation.whole_curve(), truth,
                               /*conditioned=*/false, random_, workers_);
    std::vector<double> points(rows.count);
    std::vector<double> are_bad(rows.count);
    // Each row goes on through the components until their weights have used up its number.
    std::vector<double> left(rows.count);
    std::ranges::generate(left, [&] { return random_.uniform(); });
    const sampling::Random start = random_;
    for (const graph::Component& part : components(observation.noise)) {
      std::vector<double> own = curve;
      random_ = start;  // So that all have the same shared errors.
      analysis::add_noise(problem_, observation, *part.distribution, truth, own, random_, workers_);
      const rough::Array weights = rough::values_at(problem_, part.weight, rows, values_);
      for (std::size_t i = 0; i < rows.count; ++i) {
        if (left[i] < 0) continue;
        left[i] -= weights[static_cast<Eigen::Index>(i)];
        points[i] = own[i];
        are_bad[i] = part.bad ? 1 : 0;
      }
    }
    invert(observation, points);

    const Column& given = problem_.table.column(column_of(observation));
    const Table::Member member = problem_.table.member_of(given.name);
    const auto is_beside = [&](const model::Observation& one) {
      return member.holds(problem_.rows_of(one.plate)[0]);
    };
    const bool is_alone = std::ranges::count_if(problem_.definition.observations, is_beside) == 1;
    const std::string prefix = is_alone ? member.prefix() : given.name + '.';
    const auto column = [&](std::string name, std::span<const double> values,
                            std::string unit = "") {
      Column made{.name = std::move(name),
                  .numbers = std::vector(problem_.table.rows(), Estimate::unknown),
                  .unit = std::move(unit)};
      for (std::size_t i = 0; i < rows.count; ++i) made.numbers[rows[i]] = values[i];
      return made;
    };
    return {column(given.name, points, given.unit), column(prefix + "truth", curve),
            column(prefix + "outlier", are_bad)};
  }

  [[nodiscard]] std::vector<std::pair<std::string, double>> reported() const {
    std::vector<double> all = values_;
    for (const model::Quantity& quantity : problem_.definition.quantities) {
      all.append_range(
          rough::values_at(problem_, quantity.value, problem_.rows_of(quantity.plate), values_));
    }
    const std::vector<Estimate> named = named_estimates(problem_);
    std::vector<std::pair<std::string, double>> found;
    for (const std::size_t i : written_order(problem_)) found.emplace_back(named[i].name, all[i]);
    return found;
  }

  LeftSides left_;
  Completed whole_;
  const model::Problem& problem_;
  Workers workers_;
  sampling::Random random_;
  std::vector<double> values_;
  std::vector<std::span<const double>> draws_;
};

// The tables of a fit, with those that are given in their places.
Table rows_for(const Fit& fit, const Table& inputs) {
  Table::Named tables = fit.data().unstack();
  if (inputs.columns() == 0) return Table::stack(std::move(tables));
  const model::Problem problem = fit.contents().problem();
  std::set<std::size_t> needed = problem.binding.columns;
  for (const model::Observation& observation : problem.definition.observations) {
    for (const std::size_t i :
         table_columns(problem.definition,
                       dependencies(problem.definition, std::span(&observation.observed, 1)))) {
      needed.erase(i);
    }
  }
  for (auto& [name, own] : inputs.unstack()) {
    const auto place = std::ranges::find(tables, name, &Table::Named::value_type::first);
    if (place == tables.end())
      throw Error(name.empty() ? "say which table these rows are for, as in --data rv=FILE"
                               : "the fit has no table " + in_quotes(name));
    place->second = std::move(own);
  }
  Table all = Table::stack(std::move(tables));
  for (const std::size_t i : needed) {
    const Column& column = problem.table.column(i);
    if (counterpart(column, all) != nullptr) continue;
    throw Error(
        fmt::format("the model reads {}, which the new rows lack. Add {}.", in_quotes(column.name),
                    column.correlations
                        ? "--covariance"
                        : fmt::format("that column, or --grid {}=VALUE", printable(column.name))));
  }
  return all;
}

Simulation simulated(const Model& model, const Table& inputs, const SimulateOptions& options,
                     NamedValues otherwise) {
  Options{.threads = options.threads}.validate();
  if (inputs.rows() == 0) {
    throw Error(
        "there are no rows to simulate at. Give a table, or a grid such as --grid x=0:10:101.");
  }
  // New data have no rows that are known to be bad.
  language::Syntax syntax = model.syntax();
  const auto is_known = [](const language::Statement& one) {
    return one.kind == language::Statement::Kind::known_outliers;
  };
  const bool changed = std::erase_if(syntax.statements, is_known) > 0;
  return Simulator(changed ? Model(language::print(syntax), syntax.source.name) : model, inputs,
                   options)
      .run(options.values, std::move(otherwise));
}

}  // namespace
}  // namespace fitting

Simulation simulate(const Model& model, const Table& inputs, const SimulateOptions& options) {
  return fitting::simulated(model, inputs, options, {});
}

Simulation simulate(const Fit& fit, const Table& inputs, const SimulateOptions& options) {
  const Fit::Contents& contents = fit.contents();
  if (contents.observations.empty())
    throw Error("a fit of a likelihood function has no data to simulate");
  fitting::NamedValues drawn;
  const std::uint64_t pick = sampling::Random(options.seed, sampling::Purpose::simulation, 1)();
  for (std::size_t i = 0; i < contents.parameters.size(); ++i) {
    drawn[contents.parameters[i].name] = contents.draws[i][pick % contents.draws[i].size()];
  }
  return fitting::simulated(fit.model(), fitting::rows_for(fit, inputs), options, std::move(drawn));
}

void Simulation::write_csv(std::ostream& out, const std::string& member) const {
  Table::Named tables = table.unstack();
  const auto has_truth = [](const auto& one) {
    return std::ranges::any_of(table::names_of(one.second),
                               [](const std::string& name) { return name.ends_with("truth"); });
  };
  std::erase_if(tables, std::not_fn(has_truth));
  std::vector<std::string> names(std::from_range, std::views::keys(tables));
  if (!member.empty()) std::erase_if(tables, [&](const auto& one) { return one.first != member; });
  if (tables.size() != 1) {
    throw Error(names.size() == 1 && names.front().empty()
                    ? "--table chooses among several tables, and there is only one"
                    : fmt::format("choose the table to print with --table: {}", listed(names)));
  }
  const Table& own = tables.front().second;
  fitting::CsvWriter csv(out);
  csv.header({}, table::names_of(own), {}, "data.");
  for (std::size_t row = 0; row < own.rows() && out; ++row) {
    for (std::size_t i = 0; i < own.columns(); ++i) csv.cell(own.column(i), row);
    csv.end_row();
  }
}

}  // namespace inlier
