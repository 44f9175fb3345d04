// The linear-time solver: Kalman's filter over the model of `state_space.hpp`.
#pragma once

#include <cstdint>
#include <memory>

#include "gp/sweep.hpp"
#include "simd/row_stream.hpp"

namespace inlier::gp {

/// The outputs that the stream must have, for rows in ascending order of the input. The loadings
/// are followed by the transition from the row before.
struct SeriesOutput {
  enum Place : std::uint8_t { residual, noise_variance, log_weight, first_loading };
};

/// Numbers that the solver keeps for each row, in the `memory` of the calls below.
constexpr std::size_t series_memory(std::size_t state) { return state * (state + 3) / 2; }

/// A rough cost of the log density alone.
inline double series_nanoseconds(std::size_t rows, std::size_t state) {
  const auto size = static_cast<double>(state);
  return 100 + static_cast<double>(rows) * (6 + size * size * (1 + size / 3));
}

/// The log density of the residuals plus the rows' log weights: NaN if the covariance is not
/// positive. Unless `memory` is null, the adjoints of every tile are pulled back too.
double series_log_density(simd::RowStream& rows, std::size_t state, std::vector<double>* memory);

/// Each pass reads the rows' noise from the stream anew.
std::unique_ptr<Sweep> series_sweep(simd::RowStream& rows, std::size_t state,
                                    std::vector<double>& memory);

}  // namespace inlier::gp
