#include "fit/new_rows.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <limits>
#include <map>

#include "inlier/error.hpp"
#include "model/binding.hpp"
#include "support/text.hpp"
#include "table/column_builder.hpp"
#include "table/columns.hpp"
#include "table/units.hpp"

namespace inlier::fitting {
namespace {

template <typename RowOf>
void append(Column& column, const Column& source, std::size_t count, RowOf row_of) {
  std::map<std::string, std::int32_t> ids;
  for (const std::string& word : column.words) ids.emplace(word, ids.size());
  column.word_ids.resize(column.numbers.size(), Column::no_word);
  for (std::size_t i = 0; i < count; ++i) {
    const std::size_t row = row_of(i);
    column.numbers.push_back(source.numbers[row]);
    column.word_ids.push_back(Column::no_word);
    if (source.word_id(row) == Column::no_word) continue;
    const auto [entry, is_new] = ids.emplace(source.label(row), ids.size());
    if (is_new) column.words.push_back(entry->first);
    column.word_ids.back() = entry->second;
  }
}

// Gives cells that were read as dates or numbers the spelling that the fit has for them as labels.
Column as_words_of(const Column& old, Column given) {
  if (std::ranges::all_of(given.numbers, [](double number) { return std::isnan(number); })) {
    return given;
  }
  std::map<double, std::int32_t> ids;
  const std::vector<double> values = values_of_words(old);
  for (std::size_t id = 0; id < values.size(); ++id) {
    if (!std::isnan(values[id])) ids.emplace(values[id], given.words.size() + id);
  }
  given.words.append_range(old.words);
  given.word_ids.resize(given.numbers.size(), Column::no_word);
  for (std::size_t row = 0; row < given.numbers.size(); ++row) {
    if (std::isnan(given.numbers[row]) || given.word_ids[row] != Column::no_word) continue;
    if (const auto found = ids.find(given.numbers[row]); found != ids.end()) {
      given.word_ids[row] = found->second;
    } else if (given.counts_days()) {
      given.words.push_back(given.label(row));
      given.word_ids[row] = static_cast<std::int32_t>(given.words.size()) - 1;
    }
  }
  return given;
}

void require_same_scale(const Column& old, const Column& given, const Table& inputs) {
  table::require_numbers(inputs, given);
  const bool differ = !old.unit.empty() && !given.unit.empty() && old.unit != given.unit;
  if (!differ && (!given.counts_days() || old.counts_days())) return;
  throw Error(fmt::format("{} has {} in {}, but the fit has it {}. Give it in the fit's unit.",
                          inputs.source(), in_quotes(given.name), printable(given.unit),
                          old.unit.empty() ? "as plain numbers" : "in " + printable(old.unit)));
}

[[noreturn]] void fail_for_want_of(const Column& wanted, const Table& inputs) {
  throw Error(fmt::format(
      "the curve reads {0}, which {1} lacks; it has {2}. Add that column, or --grid {3}=VALUE.",
      in_quotes(wanted.name), inputs.source(), listed(table::names_of(inputs)),
      printable(table::split_unit(wanted.name).name)));
}

}  // namespace

const Column* counterpart(const Column& wanted, const Table& inputs) {
  const auto matches = [&](const std::string& name) {
    return !name.empty() && (lower_case(name) == lower_case(wanted.name) ||
                             lower_case(name) == lower_case(wanted.alias));
  };
  const std::string_view bare = table::split_unit(wanted.name).name;
  std::array<std::vector<const Column*>, 4> by_closeness;
  for (std::size_t i = 0; i < inputs.columns(); ++i) {
    const Column& column = inputs.column(i);
    const std::string_view own = table::split_unit(column.name).name;
    const std::array<bool, 4> tests = {column.name == wanted.name, own == bare,
                                       matches(column.name) || matches(column.alias),
                                       lower_case(own) == lower_case(bare)};
    for (std::size_t k = 0; k < tests.size(); ++k) {
      if (tests.at(k)) by_closeness.at(k).push_back(&column);
    }
  }
  const auto* best = std::ranges::find_if_not(by_closeness, &std::vector<const Column*>::empty);
  if (best == by_closeness.end()) return nullptr;
  const std::vector<const Column*>& found = *best;
  if (found.size() > 1) {
    throw Error(fmt::format("{} has two columns that could be {}; rename one", inputs.source(),
                            in_quotes(wanted.name)));
  }
  return found.front();
}

const Column* input_for(const Table& fitted, const Column& wanted, const Table& inputs) {
  if (const Column* found = counterpart(wanted, inputs)) return found;
  const std::size_t prefix = fitted.member_of(wanted.name).prefix().size();
  return counterpart(
      {wanted.name.substr(prefix), wanted.alias.substr(std::min(prefix, wanted.alias.size()))},
      inputs);
}

std::vector<double> values_of_words(const Column& column) {
  table::ColumnBuilder words;
  for (const std::string& word : column.words) words.add(table::parse_number(word) ? "" : word);
  return std::move(words).finish("", {}).numbers;
}

std::size_t typical_row(const Column& column, const std::vector<bool>& used, bool is_label) {
  std::vector<std::size_t> rows;
  for (std::size_t row = 0; row < used.size(); ++row) {
    if (used[row] && !column.missing(row)) rows.push_back(row);
  }
  if (rows.empty()) return static_cast<std::size_t>(std::ranges::find(used, true) - used.begin());
  if (is_label) {
    std::map<std::string, std::size_t> counts;
    for (const std::size_t row : rows) ++counts[column.label(row)];
    return std::ranges::max(rows, {}, [&](std::size_t row) { return counts[column.label(row)]; });
  }
  const auto middle = rows.begin() + std::ssize(rows) / 2;
  std::ranges::nth_element(rows, middle, {}, [&](std::size_t row) { return column.numbers[row]; });
  return *middle;
}

std::vector<bool> rows_with_all(const Table& table, const std::vector<bool>& rows,
                                const std::set<std::size_t>& columns) {
  std::vector<bool> both = model::complete_rows(table, columns);
  for (std::size_t row = 0; row < rows.size(); ++row) both[row] = both[row] && rows[row];
  return std::ranges::contains(both, true) ? both : rows;
}

Table with_new_rows(const Table& fitted, const std::vector<bool>& used, const Table& inputs,
                    const ColumnNeeds& needs, std::vector<std::string>& notes) {
  const std::size_t count = inputs.rows();
  Table both(fitted.source(), {}, {}, {.members = fitted.origin().members});
  for (std::size_t index = 0; index < fitted.columns(); ++index) {
    const Column& old = fitted.column(index);
    Column column = needs.all.contains(index) ? old : Column{old.name, old.alias};
    const bool needed = needs.curve.contains(index) || needs.noise.contains(index);
    if (const Column* given = needed ? input_for(fitted, old, inputs) : nullptr) {
      if (needs.numbers.contains(index)) require_same_scale(old, *given, inputs);
      if (!old.counts_days() && !needs.numbers.contains(index) &&
          (!old.words.empty() || given->counts_days())) {
        append(column, as_words_of(old, *given), count, std::identity());
      } else {
        append(column, *given, count, std::identity());
      }
    } else if (needs.curve.contains(index)) {
      fail_for_want_of(old, inputs);
    } else if (needed) {
      const bool is_label = needs.labels.contains(index) || !needs.numbers.contains(index);
      const std::size_t row = typical_row(old, rows_with_all(fitted, used, needs.noise), is_label);
      append(column, old, count, [=](std::size_t /*new row*/) { return row; });
      notes.push_back(fmt::format("The new point's band takes {} = {}, the {} of the fitted rows.",
                                  printable(old.name), printable(old.label(row)),
                                  is_label ? "commonest" : "median"));
    }
    column.numbers.resize(fitted.rows() + count, std::numeric_limits<double>::quiet_NaN());
    column.word_ids.resize(column.words.empty() ? 0 : column.numbers.size(), Column::no_word);
    both.add(std::move(column));
  }
  if (fitted.selection() != nullptr) {
    Table::Selection selection = *fitted.selection();
    selection.rows.resize(both.rows(), true);
    both.select(std::move(selection));
  }
  return both;
}

}  // namespace inlier::fitting
