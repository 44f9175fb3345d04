// A user's likelihood, as the library calls it.
#pragma once

#include <cstdint>

#include "conversions.hpp"

namespace inlier::python {

/// `value` takes a point, or a matrix of them if `batch`. `with_gradient` takes a point and gives
/// a pair, or is None. The result may be called only with the GIL.
Likelihood python_likelihood(nb::handle value, nb::handle with_gradient, bool batch);

/// `arguments` has a letter for each of the function's: n for the count of parameters, p for the
/// parameters and g for the gradient to fill in.
Likelihood native_likelihood(std::uintptr_t address, const std::string& arguments);

}  // namespace inlier::python
