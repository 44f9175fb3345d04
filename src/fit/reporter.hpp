// Turns the sampler's coordinates into the numbers that are reported.
#pragma once

#include "inlier/summary.hpp"
#include "model/coordinates.hpp"
#include "model/vector_function.hpp"

namespace inlier::fitting {

/// The reported numbers are the parameters, in the order of their coordinates, and then the named
/// expressions.
model::VectorFunction reporter(const model::Problem& problem, model::Coordinates& coordinates,
                               const Workers& workers);

/// The same, from the parameters as written.
model::VectorFunction reporter(const model::Problem& problem, const Workers& workers);

/// The other way: from the parameters as written to the coordinates.
model::VectorFunction coordinates_of_parameters(const model::Problem& problem,
                                                const model::Coordinates& coordinates,
                                                const Workers& workers);

/// One for each reported number, with only its names filled in.
std::vector<Estimate> named_estimates(const model::Problem& problem);

/// The reported numbers in the order of the statements that declare them.
std::vector<std::size_t> written_order(const model::Problem& problem);

NameRoles name_roles(const model::Problem& problem);

}  // namespace inlier::fitting
