// Makes a table of arrays that a program holds, by the rules that a file's columns follow.
#include <fmt/format.h>

#include <cmath>
#include <type_traits>

#include "inlier/error.hpp"
#include "inlier/table.hpp"
#include "support/text.hpp"
#include "table/assembly.hpp"
#include "table/read_options.hpp"

namespace inlier {
namespace {

template <typename Cell>
void add_cells(std::span<const Cell> cells, std::span<const bool> missing,
               table::ColumnBuilder& column) {
  column.reserve(cells.size());
  if constexpr (std::is_same_v<Cell, double>) {
    if (missing.empty()) {
      column.add(cells);
      return;
    }
  }
  for (std::size_t row = 0; row < cells.size(); ++row) {
    if (!missing.empty() && missing[row]) {
      column.add(std::nan(""));
    } else if constexpr (std::is_same_v<Cell, bool>) {
      column.add(cells[row] ? "true" : "false");
    } else if constexpr (std::is_same_v<Cell, std::int64_t>) {
      column.add_whole(cells[row]);
    } else {
      column.add(cells[row]);
    }
  }
}

}  // namespace

Table Table::from_arrays(std::span<const std::string> names,
                         const std::function<Array(std::size_t)>& array,
                         const ReadOptions& options) {
  const std::string source = Table().source();
  table::Heading heading{.origin = {.format = "in memory"}};
  table::refuse_idle_options(options, heading.origin.format, source);
  for (const std::string& name : names) heading.fields.push_back({name});
  table::Assembly assembly(std::move(heading), source, options);
  std::optional<std::size_t> first;
  for (std::size_t i = 0; i < names.size(); ++i) {
    table::ColumnBuilder* column = assembly.builder(i);
    if (column == nullptr) continue;
    const Array own = array(i);
    const std::size_t rows = std::visit([](auto cells) { return cells.size(); }, own.cells);
    if (!first) {
      first = i;
      assembly.count_rows(rows);
    }
    if (rows != assembly.rows()) {
      throw Error(fmt::format("column {} has {}, but column {} has {}", in_quotes(names[i]),
                              counted(rows, "row"), in_quotes(names[*first]), assembly.rows()));
    }
    if (!own.missing.empty() && own.missing.size() != rows) {
      throw Error(fmt::format("column {} has {}, but its mask has {}", in_quotes(names[i]),
                              counted(rows, "row"), own.missing.size()));
    }
    std::visit([&](auto cells) { add_cells(cells, own.missing, *column); }, own.cells);
    table::Field& field = assembly.field(i);
    if (!own.unit.empty()) field.unit = own.unit;
    field.holds_dates = own.dates;
  }
  return std::move(assembly).finish(Workers(options.threads));
}

}  // namespace inlier
