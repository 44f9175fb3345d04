// A number for each fitted row of an observation, given each draw of the parameters.
#pragma once

#include <cstdint>
#include <functional>

#include "model/curve_draws.hpp"

namespace inlier::model {

enum class RowNumber : std::uint8_t {
  log_density,  ///< With a Gaussian process, it is given the other rows too.
  outlier_probability,
};

/// Gets some rows and their numbers, at [row * draws + draw].
using RowDrawsVisitor = std::function<void(const simd::Rows&, std::span<const double>)>;

/// Takes `draws` evenly from those of the fit. Calls `visit` from any threads.
void visit_row_draws(const Problem& problem, const Observation& observation, RowNumber number,
                     const Fitted& fitted, std::size_t draws, const Workers& workers,
                     const RowDrawsVisitor& visit);

}  // namespace inlier::model
