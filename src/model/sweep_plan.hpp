// What all the sweeps of one observation's rows share.
#pragma once

#include "model/suspicion.hpp"
#include "simd/row_stream.hpp"

namespace inlier::model {

struct SweepPlan {
  /// The outputs of `program`. Those of a part come once for each, after those of the row.
  enum OfRow : std::uint8_t { residual, location, rounding, provisional_weight, of_row };
  enum OfPart : std::uint8_t {
    log_weight,
    mean,
    sd,
    freedom,
    log_peak,
    stretch,
    centre_slope,
    of_part
  };

  /// Noise that is not swept needs no suspicion.
  SweepPlan(const ProcessTerm& of, Suspicion guess, const Rewrite& rewrite = std::identity());

  const ProcessTerm& term;
  Suspicion suspicion;
  std::vector<NoisePart> parts;
  simd::RowProgram program;  ///< Its one feed is `RowStates::deviation`.
  /// For each part with no law of its own: its latent's log density at the number after the
  /// coordinates.
  ExtendedData extended;
  std::vector<Expr> log_densities;
};

}  // namespace inlier::model
