#include "model/lookups.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "model/column_values.hpp"
#include "model/row_probe.hpp"

namespace inlier::model {

std::unique_ptr<const graph::Lookup> lookup_for(const Definition& definition, const Points& points,
                                                const Table& table, const simd::Data& data,
                                                const std::vector<bool>& rows) {
  const std::array both = {points.x, points.y};
  require_one_table(definition, table, dependencies(definition, both), points.span);
  struct Point {
    double x;
    double y;
    std::size_t row;
  };
  std::vector<Point> all;
  RowProbe probe(*definition.graph, both, data);
  for (std::size_t row = 0; row < rows.size(); ++row) {
    if (!rows[row]) continue;
    probe.move_to(row);
    const Point& point = all.emplace_back(probe[points.x], probe[points.y], row);
    if (std::isfinite(point.x) && std::isfinite(point.y)) continue;
    definition.source.fail(points.span, "a point of interp is not finite, in " + table.place(row));
  }
  std::ranges::stable_sort(all, {}, &Point::x);
  std::vector<double> x;
  std::vector<double> y;
  for (const Point& point : all) {
    if (x.empty() || point.x > x.back()) {
      x.push_back(point.x);
      y.push_back(point.y);
    } else if (point.y != y.back()) {
      definition.source.fail(points.span, fmt::format("interp has two values at {}; one is in {}",
                                                      point.x, table.place(point.row)));
    }
  }
  if (x.size() < 2) definition.source.fail(points.span, "interp needs at least two points");
  return std::make_unique<const graph::Lookup>(std::move(x), std::move(y));
}

}  // namespace inlier::model
