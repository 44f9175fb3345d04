// The curve and the outlier probability of every row, averaged over draws.
#pragma once

#include <functional>
#include <optional>

#include "inlier/summary.hpp"
#include "model/draw_batches.hpp"
#include "model/problem.hpp"

namespace inlier::model {

using RowsDone = std::function<void(std::size_t)>;
/// Another way to sum a program's row results over draws that are laid out singly: result after
/// result. It may decline.
using RowSummer = std::function<std::optional<std::vector<double>>(
    const graph::Program&, const simd::BoundProgram&, const DrawBatches&)>;

/// Where that is costly, it uses an evenly spread subset of at least `fewest_draws` draws.
/// For an observation that is swept, `found` has the results of its fitted rows; else it is empty.
RowEstimates row_results(const Problem& problem, std::size_t observation, DrawColumns draws,
                         RowEstimates found, const Workers& workers, const RowsDone& on_rows_done,
                         const RowSummer& summer = {});

/// The left side, in every row of the table.
std::vector<double> observed_values(const Problem& problem, const Observation& observation,
                                    const Workers& workers);

/// Says which observation they are of, and which rows are its table's.
void name_rows(const Problem& problem, const Observation& observation, RowEstimates& results);

}  // namespace inlier::model
