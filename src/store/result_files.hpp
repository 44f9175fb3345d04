// The tables in a saved fit.
#pragma once

#include <ostream>

#include "fit/contents.hpp"
#include "support/workers.hpp"

namespace inlier::store {

/// What points.csv says of a row, after its cells. `add_point` appends them.
std::vector<std::string> point_names(const Fit::Contents& fit);
void add_point(const Fit::Contents& fit, std::size_t row, std::vector<double>& values);

void write_draws(const Fit::Contents& fit, std::ostream& out, const Workers& workers);
void write_points(const Fit::Contents& fit, std::ostream& out, const Workers& workers);
void write_dead_points(const DeadPoints& dead, std::ostream& out, const Workers& workers);
void write_dead_names(const Fit::Contents& fit, std::ostream& out);

}  // namespace inlier::store
