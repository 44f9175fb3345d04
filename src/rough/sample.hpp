// Some rows of the curves, and what is known of their noise.
#pragma once

#include <memory>

#include "rough/curves.hpp"
#include "simd/evaluator.hpp"
#include "support/random.hpp"

namespace inlier::rough {

/// By part, some of its rows in their order.
using RowChoice = std::vector<std::vector<std::uint32_t>>;

RowChoice all_rows(const Curves& curves);
/// One at random from each of `most` equal stretches. Evenly spaced rows would alias a period.
RowChoice thinned(RowChoice rows, std::size_t most, std::uint64_t seed);

/// Arrays hold the rows of all the parts, end to end.
struct Sample {
  struct Segment {
    const Curves::Part* part = nullptr;
    Index begin = 0;
    Index count = 0;
    double freedom = 1;   ///< Its rows, less its share of the slots.
    double rounding = 0;  ///< The standard deviation of the rounding of its values.
    double least_scale = 0;
    double log_shape = 0;  ///< What the shape adds to a cost, so that two shapes can be compared.

    template <typename Values>
    [[nodiscard]] auto of(Values& values) const {
      return values.segment(begin, count);
    }
  };

  Sample(const Curves& of, RowChoice chosen);

  [[nodiscard]] Index size() const { return observed.size(); }
  [[nodiscard]] simd::Rows rows_of(std::size_t part) const {
    return {rows[part].size(), 0, rows[part].data()};
  }

  const Curves* curves;
  RowChoice rows;
  std::vector<Segment> segments;
  Array observed;
  Array errors;   ///< 0 where none is quoted.
  Array shape;    ///< A row's standard deviation, over the scale of its segment.
  Array trusted;  ///< 1 where the noise allows no outlier.
  std::shared_ptr<const simd::BoundProgram> program;
  /// A descent stops where Jeffreys's prior falls faster than the likelihood rises (Firth 1993).
  /// The estimates are then finite where those of least squares run off along a plateau.
  bool penalises_plateaus = false;
};

/// The curves and their slopes at one position after another, on one thread.
class Slopes {
 public:
  Slopes(const Sample& sample, const Workers& workers);

  /// False unless the curves are finite.
  bool move_to(const Vector& position);

  Array curve;
  Matrix by_slot;
  double breaches = 0;
  std::uint64_t evaluations = 0;

 private:
  const Sample& sample_;
  simd::Evaluator evaluator_;
  std::vector<Index> slot_at_;  ///< By coordinate.
  std::vector<double> coordinates_;
  std::vector<double> values_;
};

}  // namespace inlier::rough
