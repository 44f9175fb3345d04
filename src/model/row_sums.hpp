// The running averages of what sweeps say of each row.
#pragma once

#include "inlier/summary.hpp"
#include "model/sweeper.hpp"

namespace inlier::model {

class RowSums {
 public:
  /// Call it before each sweep's visits.
  void count_sweep(std::size_t rows) {
    rows_.resize(rows);
    share_ = 1 / ++sweeps_;
  }
  // Welford's update, so that a small spread survives a large offset.
  void add(const Sweeper::Visit& visit) {
    Row& row = rows_[visit.row];
    const double change = visit.curve - row.mean;
    row.mean += change * share_;
    row.squares += change * (visit.curve - row.mean) + visit.curve_variance;
    row.outliers += visit.outlier_probability;
  }

  /// Fills in the curve and the outlier probability of the rows, which are in the sweeps' order.
  static void average(std::span<const RowSums* const> all, const simd::Rows& rows,
                      RowEstimates& results);

 private:
  struct Row {
    double mean = 0;
    double squares = 0;
    double outliers = 0;
  };

  std::vector<Row> rows_;
  double sweeps_ = 0;
  double share_ = 0;
};

}  // namespace inlier::model
