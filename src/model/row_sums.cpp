#include "model/row_sums.hpp"

namespace inlier::model {

void RowSums::average(std::span<const RowSums* const> all, const simd::Rows& rows,
                      RowEstimates& results) {
  double sweeps = 0;
  for (const RowSums* chain : all) sweeps += chain->sweeps_;
  for (std::size_t i = 0; i < rows.count; ++i) {
    Row total;
    for (const RowSums* chain : all) total.mean += chain->rows_[i].mean * (chain->sweeps_ / sweeps);
    for (const RowSums* chain : all) {
      const Row& own = chain->rows_[i];
      total.squares += own.squares + chain->sweeps_ * std::pow(own.mean - total.mean, 2);
      total.outliers += own.outliers;
    }
    results.curve[rows[i]] = total.mean;
    results.curve_sd[rows[i]] = std::sqrt(total.squares / sweeps);
    results.outlier_probability[rows[i]] = total.outliers / sweeps;
  }
}

}  // namespace inlier::model
