// What a catalogue keeps of one group's fit.
#pragma once

#include "catalogue/fitter.hpp"

namespace inlier::catalogue {

/// A group that cannot be fitted gets a result too. Only `Interrupted` is thrown.
GroupResult result_of(Fitter& fitter, const Source::Loader& load, const Label& label,
                      const Options& options);

}  // namespace inlier::catalogue
