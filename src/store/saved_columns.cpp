#include "store/saved_columns.hpp"

#include "table/columns.hpp"
#include "table/units.hpp"

namespace inlier::store {

Json traits_of(std::span<const Column* const> columns) {
  Json traits = Json::object();
  for (const Column* column : columns) {
    if (!column->unit.empty() || column->type == Column::Type::boolean) {
      traits[column->name] = {{"type", table::type_name(column->type)}, {"unit", column->unit}};
    }
  }
  return traits;
}

Column restored(table::ColumnBuilder cells, const std::string& name, const nlohmann::json& holder) {
  const auto none = nlohmann::json::object();
  const nlohmann::json traits = holder.value("columns", none).value(key_of(name), none);
  Column::Type type = Column::Type::number;
  for (const auto other : {Column::Type::date, Column::Type::time, Column::Type::boolean}) {
    if (traits.value("type", "") == table::type_name(other)) type = other;
  }
  Column column = std::move(cells).finish(name, table::as_written(type));
  column.unit = traits.value("unit", std::string(table::split_unit(name).unit));
  return column;
}

}  // namespace inlier::store
