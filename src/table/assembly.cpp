#include "table/assembly.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "inlier/error.hpp"
#include "support/text.hpp"
#include "table/columns.hpp"
#include "table/dates.hpp"
#include "table/error_names.hpp"
#include "table/limits.hpp"
#include "table/units.hpp"

namespace inlier::table {
namespace {

std::vector<std::string> usual_names(std::size_t count) {
  if (count == 1) return {"y"};
  if (count == 2) return {"x", "y"};
  if (count == 3) return {"x", "y", "yerr"};
  return {};
}

void require_utf8(std::string_view text, const std::string& place) {
  if (is_utf8(text)) return;
  throw Error(
      fmt::format("{}: {} is not UTF-8 text. Name the file's encoding, as in --encoding "
                  "windows-1252.",
                  place, in_quotes(text)));
}

void require_utf8(const Column& column, const Table& table) {
  const std::size_t line = table.origin().header_line;
  for (const std::string& text : {column.name, column.unit}) {
    require_utf8(text,
                 line > 0 ? fmt::format("{}, line {}", table.source(), line) : table.source());
  }
  const auto word = std::ranges::find_if_not(column.words, is_utf8);
  if (word == column.words.end()) return;
  const auto cell = std::ranges::find(column.word_ids, word - column.words.begin());
  require_utf8(*word, table.place(static_cast<std::size_t>(cell - column.word_ids.begin())));
}

// Under a label that no list of words holds, or under none.
bool ends_with_sums(const Table& table) {
  constexpr std::size_t longest_typed_table = 100'000;
  if (table.rows() < 4 || table.rows() > longest_typed_table) return false;
  std::size_t sums = 0;
  for (std::size_t i = 0; i < table.columns(); ++i) {
    const double last = table.column(i).numbers.back();
    if (std::isnan(last) || last == 0) continue;
    if (std::abs(totals_of(table, table.column(i)).sum.value_or(0) / last - 2) > 1e-9) return false;
    ++sums;
  }
  return sums > 1 || (sums == 1 && table.rows() > 5);
}

}  // namespace

void check_column_count(std::size_t count, const std::string& source) {
  if (count <= most_columns) return;
  throw Error(fmt::format("{} has more columns than the limit of {}", source, most_columns));
}

Assembly::Assembly(Heading heading, std::string source, const ReadOptions& options)
    : heading_(std::move(heading)), source_(std::move(source)), options_(options) {
  if (heading_.fields.empty()) throw Error(source_ + " has no column that can be read");
  check_column_count(heading_.fields.size(), source_);
  slots_.resize(heading_.fields.size(), {.cells = ColumnBuilder(options.decimal)});
  name_columns();
  for (const std::string& label : options.labels) {
    for (std::size_t i = 0; i < slots_.size(); ++i) {
      if (plain_name(heading_.fields[i].name) != plain_name(label)) continue;
      slots_[i].cells = ColumnBuilder(options.decimal, /*holds_labels=*/true);
    }
  }
  if (options.only) choose_columns(*options.only);
}

void Assembly::name_columns() {
  std::vector<Field>& fields = heading_.fields;
  const bool nameless = std::ranges::all_of(fields, &std::string::empty, &Field::name);
  const std::vector<std::string> given =
      options_.member && !nameless ? std::vector<std::string>() : options_.columns;
  std::vector<std::size_t> real;
  for (std::size_t i = 0; i < fields.size(); ++i) {
    if (given.size() == fields.size()) fields[i].spare = false;
    if (!fields[i].spare) real.push_back(i);
  }
  if (!given.empty() && given.size() != real.size()) {
    throw Error(fmt::format("--columns gives {}, but {} has {}", counted(given.size(), "name"),
                            source_, counted(real.size(), "column")));
  }
  heading_.origin.named = !nameless || !given.empty();
  std::vector<std::string> usual = usual_names(real.size());
  for (std::size_t i = 0; i < usual.size(); ++i) {
    const auto same = std::ranges::find(usual, lower_case(split_unit(fields[real[i]].name).name));
    if (same != usual.end() && *same != usual[i]) usual.clear();
  }
  for (std::size_t i = 0; i < real.size(); ++i) {
    if (!given.empty()) {
      fields[real[i]].name = given[i];
    } else if (!usual.empty() && (nameless || heading_.doubts_names)) {
      (nameless ? fields[real[i]].name : slots_[real[i]].alias) = usual[i];
    }
  }
  for (std::size_t i = 0; i < fields.size(); ++i) {
    Field& field = fields[i];
    if (field.name.empty()) field.name = fmt::format("col{}", i + 1);
    if (field.unit.empty()) field.unit = split_unit(field.name).unit;
  }
}

void Assembly::choose_columns(const std::vector<std::string>& wanted) {
  std::set<std::string> names;
  const std::string prefix = lower_case(options_.member.value_or("")) + '.';
  for (std::string name : wanted) {
    if (options_.member && lower_case(name).starts_with(prefix)) name.erase(0, prefix.size());
    if (!name.empty()) names.insert({lower_case(name), plain_name(name)});
  }
  const auto is_error = [&](const std::string& name) {
    return std::ranges::any_of(as_error(name), [&](const ErrorName& error) {
      return error.of.empty() || names.contains(error.of);
    });
  };
  for (std::size_t i = 0; i < slots_.size(); ++i) {
    const std::string& name = heading_.fields[i].name;
    slots_[i].held = names.contains(lower_case(name)) || names.contains(slots_[i].alias) ||
                     names.contains(lower_case(split_unit(name).name)) || is_error(name) ||
                     is_error(slots_[i].alias) ||
                     (i > 0 && slots_[i - 1].held && heading_.fields[i - 1].masked_by_next);
  }
  // A table counts its rows by its columns.
  if (std::ranges::none_of(slots_, &Slot::held)) {
    slots_.front().held = true;
    heading_.fields.front().spare = false;
  }
}

void Assembly::count_rows(std::size_t count, std::optional<std::size_t> first_line) {
  if (count > most_rows - rows_) {
    throw Error(fmt::format("{} has more rows than the limit of {}", source_, most_rows));
  }
  if (first_line &&
      (runs_.empty() || *first_line - runs_.back().line != rows_ - runs_.back().row)) {
    runs_.push_back({rows_, *first_line});
  }
  rows_ += count;
}

void Assembly::reserve(std::size_t rows) {
  for (Slot& slot : slots_) {
    if (slot.held) slot.cells.reserve(std::min(rows, most_rows));
  }
}

Table Assembly::finish(const Workers& workers) && {
  if (rows_ == 0) throw Error(source_ + " has no rows of data");
  for (const Field& field : heading_.fields) {
    if (!field.spare) heading_.origin.columns.push_back(field.name);
  }
  heading_.origin.is_part = options_.is_part;
  Table table(source_, std::move(runs_), std::move(heading_.notes), std::move(heading_.origin));
  for (std::size_t i = 0; i < slots_.size(); ++i) {
    if (!slots_[i].held) continue;
    Field& field = heading_.fields[i];
    Conventions conventions{options_.decimal, options_.dates, options_.missing,
                            heading_.has_decimal_commas};
    if (!field.null.empty()) conventions.missing.push_back(field.null);
    if (field.masked_by_next) {
      slots_[i].cells.apply(ColumnBuilder(slots_[i + 1].cells).finish("", {}));
    }
    Column column = std::move(slots_[i].cells).finish(field.name, conventions, workers);
    const auto is_nan = [](double number) { return std::isnan(number); };
    if (field.spare && column.words.empty() && std::ranges::all_of(column.numbers, is_nan)) {
      continue;
    }
    column.alias = std::move(slots_[i].alias);
    if (field.holds_dates) {
      column.type = Column::Type::date;
      column.unit = date_unit;
    }
    if (column.unit.empty()) column.unit = std::move(field.unit);
    require_utf8(column, table);
    table.add(std::move(column));
  }
  if (table.columns() == 0) throw Error(source_ + " has no values in the columns that were named");
  if (ends_with_sums(table)) {
    table.note(
        fmt::format("{} is the sum of the rows above it. If it is a total, add --where 'row < {}'.",
                    table.place(rows_ - 1), rows_));
  }
  return table;
}

}  // namespace inlier::table
