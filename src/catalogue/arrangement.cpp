#include "catalogue/arrangement.hpp"

#include <algorithm>
#include <compare>

#include "fit/contents.hpp"
#include "inlier/error.hpp"
#include "support/random.hpp"
#include "support/text.hpp"
#include "table/columns.hpp"

namespace inlier::catalogue {
namespace {

std::weak_ordering order_of(const Column& column, std::size_t first, std::size_t second) {
  const auto number = [&](std::size_t row) {
    return std::isnan(column.numbers[row]) ? std::nullopt : std::optional(column.numbers[row]);
  };
  if (number(first) != number(second)) {
    return number(first) < number(second) ? std::weak_ordering::less : std::weak_ordering::greater;
  }
  return column.word_id(first) == column.word_id(second)
             ? std::weak_ordering::equivalent
             : column.label(first) <=> column.label(second);
}

bool counts_rows(const Table& table, std::span<const std::string> names) {
  const auto is_row = [](const std::string& name) { return lower_case(name) == "row"; };
  return std::ranges::any_of(names, is_row) &&
         !std::ranges::contains(table::names_of(table), "row");
}

std::vector<std::uint32_t> arranged(const Members& members, std::span<const std::string> names) {
  std::vector<std::uint32_t> rows = members.rows;
  if (counts_rows(*members.table, names)) return rows;
  const std::vector<const Column*> columns = columns_for(*members.table, names);
  std::ranges::stable_sort(rows, [&](std::uint32_t first, std::uint32_t second) {
    for (const Column* column : columns) {
      const std::weak_ordering order = order_of(*column, first, second);
      if (std::is_neq(order)) return std::is_lt(order);
    }
    return false;
  });
  // Left sorted, rows that repeat an input would seem to have correlated residuals.
  sampling::Random random(0, sampling::Purpose::group_rows);
  for (std::size_t i = 1; i < rows.size(); ++i) std::swap(rows[i], rows[random() % (i + 1)]);
  return rows;
}

}  // namespace

Arrangement::Arrangement(Members members, std::span<const std::string> names)
    : members_(std::move(members)), arranged_(part(arranged(members_, names))) {}

Table Arrangement::part(std::span<const std::uint32_t> rows) const {
  Table table = members_.table->part(rows, members_.name);
  for (const std::string& note : members_.notes) table.note(note);
  return table;
}

void Arrangement::restore(Fit::Contents& fit) const {
  fit.table = part(members_.rows);
  restore(fit.used);
  fit.outliers.clear();
  for (RowEstimates& rows : std::exchange(fit.observations, {})) {
    for (auto* list : {&rows.curve, &rows.curve_sd, &rows.residual, &rows.outlier_probability}) {
      restore(*list);
    }
    fit.add(std::move(rows));
  }
}

void refuse_doubtful_cells(const Table& table, std::span<const std::string> names) {
  for (const Column* column : columns_for(table, names)) {
    const auto obstacle = table::obstacle_in(table, *column);
    if (obstacle && obstacle->ambiguous) throw Error(table::describe(table, *column, *obstacle));
  }
}

}  // namespace inlier::catalogue
