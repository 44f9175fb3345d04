// The terms of a log density that are sums over rows.
#pragma once

#include <cstdint>

#include "graph/gradient.hpp"
#include "model/coordinates.hpp"

namespace inlier::model {

enum class Measure : std::uint8_t {
  coordinates,  ///< The posterior with the Jacobian: what is sampled.
  parameters,   ///< Without it: its peak is the MAP.
  likelihood,   ///< Without the prior either, but only where that allows.
};

/// `log_prior` lacks the constant that renormalises it after `require`, and `log_likelihood` lacks
/// the joint terms.
struct DensityParts {
  std::vector<graph::Addend> log_prior;
  std::vector<graph::Addend> walls;  ///< These are in `log_prior` too.
  std::vector<graph::Addend> log_jacobian;
  /// Of the parameters whose prior density is infinite at a bound, and so has no peak without it.
  std::vector<graph::Addend> log_jacobian_for_map;
  std::vector<graph::Addend> log_likelihood;

  [[nodiscard]] std::vector<graph::Addend> under(Measure measure) const;
};

/// In the parameters as written, without the joint terms.
std::vector<graph::Addend> likelihood_terms(const Definition& definition);

/// Their total counts the conditions of `require` that the parameters, as written, break.
std::vector<graph::Addend> breaches(const Definition& definition);
DensityParts density_parts(const Definition& definition, Coordinates& coordinates);

}  // namespace inlier::model
