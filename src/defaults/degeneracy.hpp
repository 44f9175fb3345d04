// Parameters that no amount of care could take from these rows.
#pragma once

#include "defaults/draft.hpp"
#include "rough/rough_fit.hpp"

namespace inlier::defaults {

/// The slots whose priors are flat, and so add nothing to what the rows say.
std::vector<rough::Index> flat_slots(const rough::Curves& curves);

/// The first of those that the others can stand in for, after those others. Empty if there is none.
std::vector<rough::Index> interchangeable(const rough::Sample& sample,
                                          const rough::Vector& position, const Workers& workers);

/// A sentence, after a space, on an input that is constant or far from zero for its range; or
/// nothing.
std::string hint_from_inputs(const rough::Curves& curves);

/// These fail with a message that names the parameters.
void refuse_too_few_rows(const rough::Curves& curves);
void refuse_undetermined(const rough::RoughFit& fit, const Draft& draft, const Workers& workers);

}  // namespace inlier::defaults
