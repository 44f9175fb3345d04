// The library's options, from Python's keyword arguments. None leaves a default as it is.
#pragma once

#include "conversions.hpp"

namespace inlier::python {

ReadOptions read_options(const nb::dict& keywords);
Options fit_options(const nb::dict& keywords);
PredictOptions predict_options(const nb::dict& keywords);
/// Changes those that are given. The tables under "source" and "table" add columns to draw.
FigureOptions figure_options(const nb::dict& keywords, FigureOptions options);

}  // namespace inlier::python
