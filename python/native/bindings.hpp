// The parts of the module inlier._core, which _core.pyi describes.
#pragma once

#include "conversions.hpp"

namespace inlier::python {

void bind_table(nb::module_& module);
void bind_figure(nb::module_& module);
void bind_results(nb::module_& module);
void bind_request(nb::module_& module);
void bind_simulation(nb::module_& module);
void bind_catalogue(nb::module_& module);

}  // namespace inlier::python
