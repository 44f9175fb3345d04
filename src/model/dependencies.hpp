// Which leaves an expression reads.
#pragma once

#include <set>
#include <span>

#include "model/definition.hpp"

namespace inlier::model {

struct Dependencies {
  std::set<std::size_t> sources;  ///< Column sources.
  std::set<std::size_t> unknowns;
};

Dependencies dependencies(const Definition& definition, std::span<const Expr> expressions);

/// All that is needed to evaluate and check a factor.
std::vector<Expr> expressions_of(const Factor& factor);
/// The same for a prior, with its bounds.
std::vector<Expr> expressions_of(const Unknown& unknown);

/// What a row must have: as `dependencies`, and through the priors of the vectors among them.
Dependencies needs_of_row(const Definition& definition, std::span<const Expr> expressions);

/// The table columns behind them, including those that index a vector.
std::set<std::size_t> table_columns(const Definition& definition, const Dependencies& found);

/// Those of them that a row cannot do without.
std::set<std::size_t> needed_columns(const Definition& definition, Dependencies found);
/// The unknowns that must be known before this one's prior or bounds are.
std::set<std::size_t> parents(const Definition& definition, std::size_t unknown);

}  // namespace inlier::model
