// PSIS-LOO (Vehtari, Gelman and Gabry 2017).
#pragma once

#include "inlier/compare.hpp"
#include "model/curve_draws.hpp"
#include "model/problem.hpp"

namespace inlier::analysis {

LeaveOneOut leave_one_out(const model::Problem& problem, const model::Fitted& fitted,
                          const Workers& workers);

/// Of a sum over the rows that were fitted, from the scatter of its terms.
double error_of_sum(std::span<const double> by_row, const std::vector<bool>& fitted);

/// The rows that any observation fits.
std::vector<bool> fitted_rows(const model::Problem& problem);

}  // namespace inlier::analysis
