// Summaries of numbers that outliers cannot move far.
#pragma once

#include "model/problem.hpp"
#include "sample/whitening.hpp"

namespace inlier::rough {

using Array = Eigen::ArrayXd;
using Eigen::Index;
using graph::Expr;
using sampling::Matrix;
using sampling::Vector;

/// `parameters` are as written, and may be empty if the expression holds none.
Array values_at(const model::Problem& problem, Expr expression, const simd::Rows& rows,
                std::span<const double> parameters = {});

/// These need at least one value, and no NaN.
double nth_smallest(Array values, Index place);
inline double median(const Array& values) { return nth_smallest(values, values.size() / 2); }
/// The median absolute deviation, scaled to equal the standard deviation of a normal.
double spread(const Array& values);
/// The spread or, if most values tie, the nearest thing to it that is not zero.
double nonzero_spread(const Array& values);
/// Between neighbours among the distinct values.
Array gaps(Array values);
/// The step that the values were rounded to, or 0 if they show none.
double rounding_step(const Array& values);

}  // namespace inlier::rough
