#include "report/scene_rows.hpp"

#include <algorithm>
#include <numeric>

#include "figure/labels.hpp"
#include "figure/lettering.hpp"
#include "fit/figure_options.hpp"
#include "graph/slopes.hpp"
#include "model/dependencies.hpp"
#include "model/error_bars.hpp"
#include "model/levels.hpp"
#include "model/row_results.hpp"
#include "rough/statistics.hpp"

namespace inlier::report {
namespace {

using figure::Scene;
using model::row_number;

constexpr std::size_t most_groups = 100;
// Another input makes groups only if it has this few values.
constexpr std::size_t most_settings = 12;

/// Table columns, among which may be `row_number`.
struct Inputs {
  Inputs(const model::Definition& definition, std::span<const graph::Expr> expressions) {
    const model::Dependencies found = dependencies(definition, expressions);
    for (const std::size_t index : found.sources) {
      const model::ColumnSource& source = definition.columns[index];
      (source.kind == model::ColumnSource::Kind::numbers ? numbers : labels).insert(source.column);
      if (source.kind == model::ColumnSource::Kind::same_label) labels.insert(source.other);
    }
    for (const std::size_t index : found.unknowns) {
      const model::Grouping& grouping = definition.unknowns[index].grouping;
      labels.insert(grouping.begin(), grouping.end());
    }
  }
  Inputs(const model::Definition& definition, const model::Observation& observation)
      : Inputs(definition, observation.whole_curve().expressions()) {}

  /// Those that are not also labels, and so may vary within a group.
  [[nodiscard]] std::vector<std::size_t> free() const {
    std::vector<std::size_t> left;
    std::ranges::set_difference(numbers, labels, std::back_inserter(left));
    return left;
  }

  std::set<std::size_t> numbers;
  std::set<std::size_t> labels;
};

std::string group_name(const Table& table, const model::Grouping& grouping, std::size_t row) {
  std::string name;
  for (const std::size_t index : grouping) {
    const Column& column = table.column(index);
    if (!name.empty()) name += ", ";
    if (std::isfinite(column.numbers[row])) name.append(column.name).append(" = ");
    name += column.label(row);
  }
  return name;
}

class Stager {
 public:
  Stager(const Subject& subject, std::size_t index)
      : subject_(subject),
        table_(subject.problem.table),
        index_(index),
        observation_(subject.problem.definition.observations[index]),
        inputs_(subject.problem.definition, observation_),
        noise_(subject.problem.definition, observation_.good_noise_expressions()) {}

  Staged finish(bool may_use_fitted) && {
    plan_.observation = &observation_;
    scene_.first_row = table_.member_at(subject_.problem.rows_of(observation_.plate)[0]).first;
    const std::string& against = subject_.options.against;
    const bool is_chosen = !against.empty() && is_own(subject_.column(against));
    plan_.x = is_chosen ? subject_.column(against) : lone_input(subject_, index_);
    scene_.against_fitted = may_use_fitted && plan_.x == nullptr && !is_chosen &&
                            (inputs_.free().size() > 1 || inputs_.labels.contains(row_number));
    gather_rows();
    choose_groups();
    name_axes();
    add_overlays();
    return {std::move(plan_), std::move(scene_)};
  }

 private:
  // False for a column of another table in a stack.
  [[nodiscard]] bool is_own(const Column* column) const {
    return column == nullptr || table_.member_of(column->name).holds(scene_.first_row);
  }

  void gather_rows() {
    const model::Problem& problem = subject_.problem;
    std::vector<double> y = observed_values(problem, observation_, subject_.workers);
    for (std::size_t row = 0; row < y.size(); ++row) {
      if (!problem.binding.usable[index_][row]) y[row] = Estimate::unknown;
    }
    scene_.y = scene_.keep(std::move(y));
    scene_.counts = observation_.noise->discrete();
    scene_.interval = subject_.fit.interval;
    if (subject_.is_fitted()) {
      const RowEstimates& rows = subject_.fit.observations[index_];
      scene_.fitted = rows.curve;
      scene_.residual = rows.residual;
      scene_.probability = rows.outlier_probability;
      scene_.weighs = problem.definition.known_outlier || observation_.outlier_probability;
    }
    if (plan_.x != nullptr || scene_.against_fitted) {
      scene_.x = scene_.against_fitted ? scene_.fitted : plan_.x->numbers;
    } else {
      std::vector<double> numbers(table_.rows());
      std::ranges::iota(numbers, 1 - static_cast<std::ptrdiff_t>(scene_.first_row));
      scene_.x = scene_.keep(std::move(numbers));
    }
    for (std::size_t row = 0; row < table_.rows(); ++row) scene_.count += scene_.has(row) ? 1 : 0;
    if (const model::Limits& limits = observation_.limits; limits.any()) {
      scene_.limit_side = by_row(limits.lower - limits.upper);
    }
    if (scene_.dense()) return;
    for (const model::Measurement& input : observation_.measured) {
      const graph::Expr value = input.marker.operand(0);
      const std::set<std::size_t> sources =
          dependencies(problem.definition, std::span(&value, 1)).sources;
      if (sources.size() != 1 || input.error.varies(graph::by_parameter) ||
          !is_x(problem.definition.columns[*sources.begin()].column) || scene_.against_fitted) {
        continue;
      }
      scene_.sideways = by_row(
          abs(input.error / slope(value, value.graph().leaf(graph::Op::column, *sources.begin()))));
    }
    model::ErrorBars bars =
        error_bars(problem, observation_, subject_.posterior().draws, subject_.workers);
    scene_.below = std::move(bars.below);
    scene_.above = std::move(bars.above);
    scene_.quoted_errors = bars.quoted;
  }

  [[nodiscard]] std::vector<double> by_row(graph::Expr expression) const {
    const rough::Array values = rough::values_at(subject_.problem, expression, {table_.rows()});
    return {values.begin(), values.end()};
  }

  [[nodiscard]] bool is_x(std::size_t column) const {
    return column == row_number ? plan_.x == nullptr : &table_.column(column) == plan_.x;
  }

  // Fails if they would be more than `most`.
  bool try_groups(std::set<std::size_t> columns, std::size_t most) {
    std::erase_if(columns,
                  [&](std::size_t column) { return column == row_number || is_x(column); });
    if (columns.empty()) return true;
    const model::Grouping grouping(columns.begin(), columns.end());
    model::Levels levels =
        model::find_levels(table_, grouping, subject_.problem.binding.usable[index_]);
    if (levels.first_rows.size() > most) return false;
    plan_.grouping = grouping;
    plan_.first_rows = std::move(levels.first_rows);
    if (plan_.first_rows.size() == 1) return true;
    scene_.group = std::move(levels.of_row);
    for (const std::uint32_t row : plan_.first_rows) {
      scene_.group_names.push_back(group_name(table_, grouping, row));
    }
    return true;
  }

  // The noise's labels make groups too, if that leaves few enough.
  bool try_with_noise(const std::set<std::size_t>& columns, std::size_t most) {
    std::set<std::size_t> all = noise_.labels;
    all.insert(columns.begin(), columns.end());
    return (all != columns && try_groups(all, most_settings)) || try_groups(columns, most);
  }

  void choose_groups() {
    const auto x_among = [&](const auto& columns) {
      return std::ranges::any_of(columns, [&](std::size_t column) { return is_x(column); });
    };
    std::set<std::size_t> all = inputs_.labels;
    all.insert(inputs_.numbers.begin(), inputs_.numbers.end());
    const bool other_inputs = std::ssize(inputs_.free()) > (x_among(inputs_.free()) ? 1 : 0);
    std::ranges::copy_if(noise_.free(), std::back_inserter(plan_.noise_columns),
                         [&](std::size_t column) {
                           return column != row_number && !is_x(column) && !all.contains(column);
                         });
    const bool reads_row = all.contains(row_number);
    if (!scene_.against_fitted && (!reads_row || plan_.x == nullptr) &&
        try_with_noise(all, other_inputs ? most_settings : most_groups)) {
      plan_.route =
          reads_row || x_among(inputs_.labels) ? Plan::Route::by_rows : Plan::Route::by_grid;
    } else {
      try_with_noise(inputs_.labels, most_groups);
    }
  }

  // An axis with nothing positive on it stays linear.
  [[nodiscard]] bool any_positive(std::span<const double> values) const {
    for (std::size_t row = 0; row < values.size(); ++row) {
      if (scene_.has(row) && values[row] > 0) return true;
    }
    return false;
  }

  // Null if the left side is more than a column.
  [[nodiscard]] const Column* observed_column() const {
    if (observation_.observed.op() != graph::Op::column) return nullptr;
    const model::ColumnSource& source =
        subject_.problem.definition.columns[observation_.observed.node().index];
    const bool is_bare =
        source.kind == model::ColumnSource::Kind::numbers && source.column != row_number;
    return is_bare ? &table_.column(source.column) : nullptr;
  }

  void name_axes() {
    const FigureOptions& options = subject_.options;
    scene_.up = {.title = index_ == 0 && !options.y_label.empty()
                              ? figure::parse_label(options.y_label)
                              : subject_.axis_title(observation_.name, observed_column()),
                 .log = options.log_y && any_positive(scene_.y),
                 .flipped = options.flip_y,
                 .whole = scene_.counts};
    const bool as_y = scene_.against_fitted;
    scene_.across = {
        .title = as_y ? figure::plain("fitted ") + scene_.up.title : subject_.label("row"),
        .log = (options.log_x || (as_y && options.log_y)) && any_positive(scene_.x),
        .flipped = options.flip_x || (as_y && options.flip_y),
        .whole = plan_.x == nullptr && !as_y};
    if (plan_.x != nullptr) scene_.across.title = subject_.axis_title(plan_.x->name, plan_.x);
    if (!options.x_label.empty()) scene_.across.title = figure::parse_label(options.x_label);
  }

  void add_overlays() {
    if (const Column* truth = subject_.column(subject_.options.truth);
        truth != nullptr && is_own(truth) && (index_ == 0 || !table_.origin().members.empty())) {
      scene_.truth = truth->numbers;
      scene_.truth_name = subject_.label(truth->name);
    }
    if (const Column* mark = subject_.column(subject_.options.mark);
        mark != nullptr && is_own(mark)) {
      scene_.marked = fitting::marked_rows(*mark, table_);
      scene_.mark_name = figure::plain("marked: ") + subject_.label(mark->name);
    }
  }

  const Subject& subject_;
  const Table& table_;
  std::size_t index_;
  const model::Observation& observation_;
  Inputs inputs_;
  Inputs noise_;  ///< Of a good point.
  Plan plan_;
  Scene scene_;
};

}  // namespace

const Column* lone_input(const Subject& subject, std::size_t observation) {
  const model::Definition& definition = subject.problem.definition;
  const Inputs inputs(definition, definition.observations[observation]);
  std::vector<std::size_t> free = inputs.free();
  if (free.empty()) free.assign(inputs.numbers.begin(), inputs.numbers.end());
  if (free.size() != 1 || free.front() == row_number) return nullptr;
  return &subject.problem.table.column(free.front());
}

Staged stage(const Subject& subject, std::size_t observation, bool may_use_fitted) {
  return Stager(subject, observation).finish(may_use_fitted);
}

}  // namespace inlier::report
