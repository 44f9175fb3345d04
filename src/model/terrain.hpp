// How hard the density may be to search and sample, judged from its formula.
#pragma once

#include "model/definition.hpp"

namespace inlier::model {

/// Whether it may have many narrow peaks. It has not if every curve is linear in its parameters,
/// perhaps inside exp or logistic, and no kernel has a free period.
bool is_rugged(const Definition& definition);

/// The parameters whose priors let the data pull them to a second peak, far out in a tail.
std::vector<std::size_t> heavy_tailed(const Definition& definition);

/// Whether the density holds a comparison with a parameter, across which it may jump.
bool may_jump(const Definition& definition);
bool may_jump(const Definition& definition, std::span<const Expr> expressions);

}  // namespace inlier::model
