// Chooses the form of the default noise from the residuals of a rough fit.
#pragma once

#include <map>

#include "defaults/misfit.hpp"
#include "defaults/scale_priors.hpp"
#include "inlier/summary.hpp"

namespace inlier::defaults {

class NoiseChooser {
 public:
  /// It edits `noises`. `may_temper` is false for an evidence or a comparison, which need the plain
  /// likelihood.
  NoiseChooser(std::vector<Noise>& noises, const Draft& draft, const Defaults& choices,
               bool may_temper, const Workers& workers)
      : noises_(noises),
        draft_(draft),
        choices_(choices),
        may_temper_(may_temper),
        workers_(workers) {}

  /// Marks the parts whose variance function the rough fit is to find.
  void allow_growth(rough::Curves& curves) const;

  /// These two return whether any noise has changed, so that the rough fit must be repeated.
  bool choose_families(const rough::RoughFit& fit);
  bool find_misfits(const rough::RoughFit& fit);

  /// The power of a part's likelihood.
  [[nodiscard]] double compute_weight(const rough::RoughFit& fit, std::size_t part) const;
  /// Sets that power in each noise and in `curves`, which are those of `fit`.
  void temper_misfits(const rough::RoughFit& fit, rough::Curves& curves);

  /// Sets the variance function and the threshold of ties, and adds the notes on this noise.
  void finish(Noise& noise, const model::Observation& observation, const NoiseSize& size,
              Verdict& verdict) const;

 private:
  [[nodiscard]] Noise* find_noise(const rough::Curves::Part& part) const;
  [[nodiscard]] Noise* find_plain_noise(const rough::RoughFit& fit, std::size_t part) const;

  std::vector<Noise>& noises_;
  const Draft& draft_;
  const Defaults& choices_;
  bool may_temper_;
  const Workers& workers_;
  std::map<std::size_t, Misfit> misfits_;  ///< By observation.
};

}  // namespace inlier::defaults
