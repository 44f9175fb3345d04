#include "model/binding.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>

#include "inlier/error.hpp"
#include "model/column_values.hpp"
#include "model/dependencies.hpp"
#include "model/levels.hpp"
#include "model/lookups.hpp"
#include "model/row_probe.hpp"
#include "support/text.hpp"
#include "table/columns.hpp"

namespace inlier::model {
namespace {

// A dense metric costs the square of its size at every step.
constexpr std::size_t most_dense_singles = 256;
constexpr std::size_t most_dense_with_vectors = 128;

using Mask = std::vector<bool>;

template <typename Combine>
Mask combined(Mask a, const Mask& b, Combine combine) {
  for (std::size_t row = 0; row < a.size(); ++row) a[row] = combine(a[row], b[row]);
  return a;
}

class Binder {
 public:
  Binder(const Definition& definition, const Table& table, std::size_t data_rows)
      : definition_(definition), table_(table), data_rows_(data_rows), data_(binding_.data) {}

  Binding run() && {
    if (table_.rows() == 0 && !definition_.observations.empty()) {
      throw Error(table_.source() + " has no rows of data");
    }
    binding_.notes = table_.notes();
    const auto& selected = binding_.row_lists.emplace_back(table::selected_list(table_));
    binding_.selected = table_.selection() == nullptr
                            ? simd::Rows{table_.rows()}
                            : simd::Rows{selected.size(), 0, selected.data()};
    data_.plates.resize(definition_.plates);
    Dependencies everything;
    for (const ColumnSource& source : definition_.columns) {
      everything.sources.insert(data_.columns.size());
      data_.columns.push_back(column_values(definition_, source, table_, binding_));
    }
    binding_.columns = table_columns(definition_, everything);
    bind_pins();
    bind_lookups();
    mark_known_outliers();
    bind_observations();
    bind_vectors();
    narrow_pins();
    place_coordinates();
    bind_other_plates();
    return std::move(binding_);
  }

 private:
  void set_plate(std::optional<std::size_t> plate, std::vector<std::uint32_t> rows) {
    data_.plates.at(plate.value_or(0)) = {rows.size(), 0, rows.data()};
    binding_.row_lists.push_back(std::move(rows));
  }

  void set_plate(std::optional<std::size_t> plate, const Mask& included) {
    const auto count = static_cast<std::size_t>(std::ranges::count(included, true));
    data_.plates.at(plate.value_or(0)) = {count};
    if (count == included.size()) return;
    std::vector<std::uint32_t> rows;
    rows.reserve(count);
    for (std::uint32_t row = 0; row < included.size(); ++row) {
      if (included[row]) rows.push_back(row);
    }
    set_plate(plate, std::move(rows));
  }

  [[nodiscard]] Mask complete(const Dependencies& needs, const Grouping& grouping = {}) const {
    std::set<std::size_t> columns = needed_columns(definition_, needs);
    columns.insert(grouping.begin(), grouping.end());
    columns.erase(row_number);
    Mask rows = complete_rows(table_, columns);
    std::fill(rows.begin() + static_cast<std::ptrdiff_t>(data_rows_), rows.end(), false);
    const Table::Selection* selection = table_.selection();
    return selection == nullptr ? rows : combined(rows, selection->rows, std::logical_and());
  }

  void bind_pins() {
    for (const Pin& pin : definition_.pins) {
      Mask matches(table_.rows(), true);
      for (std::size_t i = 0; i < pin.grouping.size(); ++i) {
        matches = combined(matches, rows_labelled(table_, pin.grouping[i], pin.labels[i]),
                           std::logical_and());
        if (!std::ranges::contains(matches, true)) {
          definition_.source.fail(pin.span,
                                  i == 0 ? missing_label(table_, pin.grouping[i], pin.labels[i])
                                         : "no row has these labels together");
        }
      }
      pinned_rows_.push_back(std::move(matches));
    }
    read_inputs();
  }

  // A level's values are those of its fitted rows; a skipped row may hold anything.
  void narrow_pins() {
    for (std::size_t pin = 0; pin < pinned_rows_.size(); ++pin) {
      const auto narrow = [&](const Mask& rows) {
        Mask both = combined(pinned_rows_[pin], rows, std::logical_and());
        if (std::ranges::contains(both, true)) pinned_rows_[pin] = std::move(both);
      };
      narrow(binding_.used);
      for (std::size_t i = 0; i < vector_rows_.size(); ++i) {
        if (definition_.unknowns[i].grouping == definition_.pins[pin].grouping) {
          narrow(vector_rows_[i]);
        }
      }
    }
    read_inputs();
  }

  void read_inputs() {
    data_.inputs.clear();
    for (const Input& input : definition_.inputs) {
      if (input.kind != Input::Kind::pinned) {
        data_.inputs.push_back(handle_for(input));
        continue;
      }
      const std::span<const double> values = data_.columns[input.source];
      const std::optional<std::size_t> row =
          pinned_row(input.pin, [&](std::size_t r) { return !std::isnan(values[r]); });
      data_.inputs.push_back(values[row.value_or(0)]);
      if (!row) {
        definition_.source.fail(definition_.pins[input.pin].span,
                                "a value that this needs is missing from its rows");
      }
    }
  }

  [[nodiscard]] double handle_for(const Input& input) const {
    if (input.kind == Input::Kind::correlations) {
      return graph::handle_of(table_.column(input.source).correlations->values.data());
    }
    const bool is_made = input.source < binding_.lookups.size();
    return graph::handle_of(is_made ? binding_.lookups[input.source].get() : nullptr);
  }

  // One may read those before it.
  void bind_lookups() {
    for (const Points& points : definition_.lookups) {
      const Mask rows = complete(dependencies(definition_, std::array{points.x, points.y}));
      binding_.lookups.push_back(lookup_for(definition_, points, table_, data_, rows));
      read_inputs();
    }
  }

  template <typename Test>
  [[nodiscard]] std::optional<std::size_t> pinned_row(std::size_t pin, Test has_value) const {
    for (std::size_t row = 0; row < table_.rows(); ++row) {
      if (pinned_rows_[pin][row] && has_value(row)) return row;
    }
    return std::nullopt;
  }

  void mark_known_outliers() {
    binding_.known_outlier.resize(table_.rows());
    if (!definition_.known_outlier) return;
    RowProbe probe(*definition_.graph, std::span(&definition_.known_outlier, 1), data_);
    for (std::size_t row = 0; row < table_.rows(); ++row) {
      probe.move_to(row);
      binding_.known_outlier[row] = probe[definition_.known_outlier] == 1;
    }
  }

  void bind_observations() {
    binding_.used.resize(table_.rows());
    vector_rows_.resize(definition_.unknowns.size());
    for (const Observation& observation : definition_.observations) {
      const Dependencies needs = needs_of_row(definition_, expressions_of(observation));
      const Mask& usable = binding_.usable.emplace_back(complete(needs));
      const Mask fitted = combined(usable, binding_.known_outlier, std::greater());
      if (!std::ranges::contains(fitted, true)) {
        require_one_table(definition_, table_, needs, observation.span);
        definition_.source.fail(
            observation.span,
            fmt::format("no {}row of {} is left for this line: each has a missing value{}",
                        table_.selection() == nullptr ? "" : "selected ", table_.source(),
                        definition_.known_outlier ? " or is a known outlier" : ""));
      }
      set_plate(observation.plate, fitted);
      binding_.used = combined(binding_.used, usable, std::logical_or());
      for (const std::size_t unknown : needs.unknowns) {
        if (!definition_.unknowns[unknown].is_vector()) continue;
        Mask& rows = vector_rows_[unknown];
        rows = rows.empty() ? fitted : combined(rows, fitted, std::logical_or());
      }
    }
  }

  void bind_vectors() {
    binding_.indices.resize(definition_.unknowns.size());
    // Those that no observation reads row by row cover whichever used rows they can.
    for (std::size_t i = 0; i < definition_.unknowns.size(); ++i) {
      const Unknown& unknown = definition_.unknowns[i];
      if (!unknown.is_vector() || !vector_rows_[i].empty()) continue;
      const Dependencies needs = needs_of_row(definition_, std::span(&unknown.leaf, 1));
      vector_rows_[i] = combined(complete(needs), fitted_rows(needs), std::logical_and());
    }
    for (std::size_t i = 0; i < definition_.unknowns.size(); ++i) {
      const Unknown& unknown = definition_.unknowns[i];
      if (unknown.element) continue;
      Block& block = binding_.blocks.emplace_back(Block{.unknown = i});
      if (!unknown.is_vector()) continue;
      Levels levels =
          checked_levels(unknown.grouping, vector_rows_[i], expressions_of(unknown), unknown.span);
      block.size = levels.first_rows.size();
      binding_.indices[i] = std::move(levels.of_row);
      if (unknown.plate >= definition_.observations.size()) {
        set_plate(unknown.plate, std::move(levels.first_rows));
      }
    }
  }

  // The used rows in which every vector among `needs` that is placed so far has an element.
  [[nodiscard]] Mask fitted_rows(const Dependencies& needs) const {
    Mask rows = binding_.used;
    for (const std::size_t unknown : needs.unknowns) {
      if (!vector_rows_[unknown].empty()) {
        rows = combined(rows, vector_rows_[unknown], std::logical_and());
      }
    }
    return rows;
  }

  // What is written for a level is evaluated at its first row, so its other rows must agree.
  Levels checked_levels(const Grouping& grouping, const Mask& rows,
                        std::span<const Expr> expressions, Span span) {
    Levels levels = find_levels(table_, grouping, rows);
    if (levels.first_rows.empty()) {
      definition_.source.fail(span, "no row has all the values that this line needs");
    }
    const Dependencies reads = dependencies(definition_, expressions);
    for (const std::size_t column : grouping) {
      if (column != row_number) binding_.columns.insert(column);
    }
    const auto check = [&](std::size_t column, const auto& same) {
      if (std::ranges::contains(grouping, column)) return;
      for (std::size_t row = 0; row < rows.size(); ++row) {
        if (!rows[row] || same(row, levels.first_rows[levels.of_row[row]])) continue;
        definition_.source.fail(
            span, fmt::format("{} must be the same in all rows of {}, but it differs in {}",
                              column == row_number ? "row" : in_quotes(table_.column(column).name),
                              in_quotes(level_label(table_, grouping, row)), table_.place(row)));
      }
    };
    for (const std::size_t source : reads.sources) {
      const std::span<const double> values = data_.columns[source];
      check(definition_.columns[source].column,
            [&](std::size_t a, std::size_t b) { return values[a] == values[b]; });
    }
    for (const std::size_t unknown : reads.unknowns) {
      for (const std::size_t column : definition_.unknowns[unknown].grouping) {
        check(column,
              [&](std::size_t a, std::size_t b) { return same_cell(table_, column, a, b); });
      }
    }
    return levels;
  }

  void place_coordinates() {
    const auto rank = [&](const Block& block) {
      const Grouping& grouping = definition_.unknowns[block.unknown].grouping;
      return std::tuple(grouping == Grouping{row_number}, !grouping.empty(), block.size);
    };
    std::ranges::stable_sort(binding_.blocks, {}, rank);
    for (Block& block : binding_.blocks) {
      const auto [by_row, is_vector, size] = rank(block);
      block.first = data_.dimension;
      data_.dimension += size;
      if (!by_row &&
          data_.dimension <= (is_vector ? most_dense_with_vectors : most_dense_singles)) {
        binding_.dense_size = data_.dimension;
      }
    }
    if (data_.dimension > most_parameters) {
      definition_.source.fail(
          definition_.unknowns[binding_.blocks.back().unknown].span,
          fmt::format("with this line the model has {} parameters; the limit is {}",
                      data_.dimension, most_parameters));
    }
    data_.coordinates.resize(definition_.unknowns.size());
    for (const Block& block : binding_.blocks) {
      data_.coordinates[block.unknown] = static_cast<std::uint32_t>(block.first);
      for (std::uint32_t& level : binding_.indices[block.unknown]) {
        level =
            static_cast<std::uint32_t>(level == no_level ? data_.dimension : block.first + level);
      }
    }
    data_.indices.assign(binding_.indices.begin(), binding_.indices.end());
    for (std::size_t i = 0; i < definition_.unknowns.size(); ++i) {
      if (const auto& element = definition_.unknowns[i].element) {
        data_.coordinates[i] = coordinate_of(*element);
      }
    }
  }

  [[nodiscard]] std::uint32_t coordinate_of(const Unknown::Element& element) const {
    const std::span<const std::uint32_t> index = data_.indices[element.vector];
    const std::optional<std::size_t> row =
        pinned_row(element.pin, [&](std::size_t r) { return index[r] < data_.dimension; });
    if (!row) {
      definition_.source.fail(definition_.pins[element.pin].span,
                              "no row with this label is fitted");
    }
    return index[*row];
  }

  void bind_other_plates() {
    const auto rows_for = [&](std::span<const Expr> expressions, const Grouping& grouping) {
      const Dependencies needs = dependencies(definition_, expressions);
      return combined(complete(needs, grouping), fitted_rows(needs), std::logical_and());
    };
    for (const Factor& wall : definition_.walls) {
      if (wall.plate) set_plate(wall.plate, rows_for(wall.terms, {}));
    }
    for (const Quantity& quantity : definition_.quantities) {
      if (!quantity.plate) continue;
      const std::span value(&quantity.value, 1);
      Levels levels = checked_levels(quantity.grouping, rows_for(value, quantity.grouping), value,
                                     quantity.span);
      if (levels.first_rows.size() > most_parameters) {
        definition_.source.fail(quantity.span,
                                fmt::format("this line reports {} values; the limit is {}. Without "
                                            "its index it is not reported.",
                                            levels.first_rows.size(), most_parameters));
      }
      set_plate(quantity.plate, std::move(levels.first_rows));
    }
  }

  const Definition& definition_;
  const Table& table_;
  std::size_t data_rows_;
  Binding binding_;
  simd::Data& data_;
  std::vector<Mask> pinned_rows_;
  std::vector<Mask> vector_rows_;  ///< By unknown; empty for all but vectors.
};

}  // namespace

std::vector<bool> complete_rows(const Table& table, const std::set<std::size_t>& columns) {
  Mask complete(table.rows(), true);
  for (const std::size_t index : columns) {
    const Column& column = table.column(index);
    for (std::size_t row = 0; row < complete.size(); ++row) {
      if (column.missing(row)) complete[row] = false;
    }
  }
  return complete;
}

Binding bind(const Definition& definition, const Table& table, std::size_t data_rows) {
  return Binder(definition, table, data_rows).run();
}

}  // namespace inlier::model
