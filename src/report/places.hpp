// Where a scene's curves are evaluated: at new inputs, or at fitted rows.
#pragma once

#include "report/scene_rows.hpp"

namespace inlier::report {

/// More get no band for a new point, and no draws.
inline constexpr std::size_t most_detailed_groups = 4;

struct Places {
  std::vector<double> x;
  std::vector<std::size_t> group;
  std::size_t groups = 1;
  Table inputs;
  std::vector<std::uint32_t> rows;  ///< In place of `inputs`.

  /// Each group takes its cell from one row.
  void add_input(const Column& source, std::span<const std::uint32_t> row_of_group);
  [[nodiscard]] Prediction predict(const Subject& subject, const Plan& plan,
                                   const fitting::Drawn& drawn, const fitting::Extent& extent,
                                   int draws = 0) const;
  /// One group's values, in ascending x.
  [[nodiscard]] std::vector<double> part(std::span<const double> values, std::size_t own) const;
  [[nodiscard]] std::vector<figure::Curve> curves(const Prediction& found) const;
};

inline std::size_t groups_in(const figure::Scene& scene) {
  return std::max<std::size_t>(scene.group_names.size(), 1);
}

/// `count` for each group, over the span of its own rows.
Places on_grid(const Subject& subject, const Staged& staged, std::size_t count);
/// About `wanted` of them, at no fixed stride, which could fall in step with a period or a group.
Places on_rows(const figure::Scene& scene, std::size_t wanted);

}  // namespace inlier::report
