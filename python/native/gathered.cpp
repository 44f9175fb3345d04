#include "gathered.hpp"

#include <algorithm>

namespace inlier::python {

void GatheredResults::add(const GroupResult& result, std::span<const std::string> by) {
  std::vector<catalogue::Cell> cells = catalogue::cells_of(result, by);
  header_.include(cells);
  for (catalogue::Cell& cell : cells) {
    if (header_.place_of(cell.name) == header_.names().size()) continue;
    Values& values = values_[cell.name];
    values.kind = cell.value.index();
    std::visit(
        [&]<typename Value>(Value& value) {
          if constexpr (std::is_same_v<Value, std::string>) {
            values.texts.resize(groups_);
            values.texts.push_back(std::move(value));
          } else {
            values.numbers.resize(groups_, Estimate::unknown);
            values.numbers.push_back(static_cast<double>(value));
          }
        },
        cell.value);
  }
  ++groups_;
}

nb::dict GatheredResults::columns() && {
  constexpr std::array types = {"float64", "int64", "bool"};
  nb::dict columns;
  for (const std::string& name : header_.names()) {
    Values values = std::move(values_.at(name));
    if (values.kind == types.size()) {
      values.texts.resize(groups_);
      nb::list texts;
      for (const std::string& text : values.texts) texts.append(text_of(text));
      columns[text_of(name)] = texts;
      continue;
    }
    values.numbers.resize(groups_, Estimate::unknown);
    const bool has_gaps =
        std::ranges::any_of(values.numbers, [](double x) { return std::isnan(x); });
    columns[text_of(name)] =
        array_of(std::move(values.numbers))
            .attr("astype")(types.at(has_gaps ? 0 : values.kind), nb::arg("copy") = false);
  }
  return columns;
}

void GatheredPoints::add(const GroupResult& result) {
  header_.include(result.point_names);
  const std::size_t width = result.point_names.size();
  for (std::size_t k = 0; k < width; ++k) {
    std::vector<double>& values = values_[result.point_names[k]];
    values.resize(groups_.size(), Estimate::unknown);
    for (std::size_t i = k; i < result.points.size(); i += width)
      values.push_back(result.points[i]);
  }
  groups_.resize(groups_.size() + (width == 0 ? 0 : result.rows),
                 static_cast<double>(next_group_++));
}

nb::dict GatheredPoints::columns() && {
  nb::dict columns;
  for (const std::string& name : header_.names()) {
    values_[name].resize(groups_.size(), Estimate::unknown);
    columns[text_of(name)] = array_of(std::move(values_[name]));
  }
  columns["group"] = array_of(std::move(groups_));
  return columns;
}

}  // namespace inlier::python
