// Which inputs of a curve have errors.
#pragma once

#include "defaults/draft.hpp"
#include "inlier/options.hpp"
#include "model/problem.hpp"

namespace inlier::defaults {

/// Puts a true value in place of each input of the first observation that has an error: the one
/// given by an option or, if `may_search`, one found by its name.
void measure_inputs(Draft& draft, const model::Definition& definition, const Defaults& choices,
                    bool may_search);

/// The table columns that its curve reads as numbers.
std::set<std::size_t> inputs_of(const model::Definition& definition,
                                const model::Observation& observation);

}  // namespace inlier::defaults
