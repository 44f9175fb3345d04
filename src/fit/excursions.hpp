// Chains that mix slowly are often crossing, now and then, to a peak that the search missed. Once
// it is known, jumps cross to it freely.
#pragma once

#include <optional>

#include "fit/job.hpp"
#include "sample/search.hpp"

namespace inlier::fitting {

class Excursions {
 public:
  explicit Excursions(std::size_t dimension);

  /// Positions laid end to end. It keeps the furthest each way along each coordinate.
  void observe(std::span<const double> positions);
  /// The known peaks and those above the furthest draws; nothing unless a new one has weight.
  [[nodiscard]] std::optional<sampling::SearchResult> more_peaks(
      Job& job, const sampling::Target& posterior, const sampling::SearchResult& known) const;

 private:
  sampling::Matrix furthest_;
  bool empty_ = true;
};

}  // namespace inlier::fitting
