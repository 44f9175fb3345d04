#include "catalogue/source.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "inlier/error.hpp"
#include "support/text.hpp"
#include "table/cell.hpp"
#include "table/error_names.hpp"

namespace inlier {

std::vector<const Column*> catalogue::columns_for(const Table& table,
                                                  std::span<const std::string> names) {
  std::set<std::string> wanted;
  for (const std::string& name : names) {
    if (!name.empty()) wanted.insert(table::plain_name(name));
  }
  const auto is_named = [&](const Column* column) {
    return wanted.contains(table::plain_name(column->name)) || wanted.contains(column->alias);
  };
  const auto is_error = [&](const std::string& name) {
    return std::ranges::any_of(table::as_error(name), [&](const table::ErrorName& error) {
      return error.of.empty() || wanted.contains(error.of);
    });
  };
  std::vector<const Column*> columns;
  for (std::size_t i = 0; i < table.columns(); ++i) {
    const Column& column = table.column(i);
    if (is_named(&column) || is_error(column.name) || is_error(column.alias)) {
      columns.push_back(&column);
    }
  }
  std::ranges::stable_sort(columns, {}, [&](const Column* column) {
    return std::pair(!is_named(column), table::plain_name(column->name));
  });
  return columns;
}

std::size_t Groups::size() const { return source_->size(); }

std::string Groups::label(std::size_t group) const {
  return catalogue::text_of(source_->label(group));
}

std::size_t Groups::find(std::string_view label) const {
  const std::optional<double> number = table::parse_number(label);
  std::vector<std::size_t> same_number;
  for (std::size_t group = 0; group < size(); ++group) {
    const std::string own = this->label(group);
    if (own == label) return group;
    if (number && table::parse_number(own) == number) same_number.push_back(group);
  }
  // A long identifier shares its double with its neighbours.
  if (same_number.size() == 1 && label.size() < 16) return same_number.front();
  throw Error(fmt::format("there is no group {} to fit in {}. The labels run from {} to {}.",
                          in_quotes(label), source_->name, in_quotes(this->label(0)),
                          in_quotes(this->label(size() - 1))));
}

}  // namespace inlier
