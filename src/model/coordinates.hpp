// Rewrites a model's expressions in the coordinates that a sampler moves in.
#pragma once

#include <cstdint>
#include <vector>

#include <map>
#include <set>
#include "graph/substitution.hpp"
#include "model/definition.hpp"

namespace inlier::model {

enum class Space : std::uint8_t {
  unconstrained,  ///< Every coordinate may take any real value.
  /// The same, but a parameter whose prior's scale is another parameter is measured in that scale.
  /// This removes the funnel of a hierarchy that the data constrain weakly.
  non_centred,
  /// Uniform numbers, which give a draw from the priors, apart from `require`. A parameter with a
  /// flat prior takes its coordinate as its value.
  unit_cube,
};

/// Whether `Space::non_centred` differs from `Space::unconstrained`.
bool has_hierarchy(const Definition& definition);

/// Changes of coordinates that straighten the ridges of a nonlinear curve's posterior.
struct Straightening {
  /// A linear parameter whose coordinate is the curve's value in one row (Ross 1990).
  struct Anchor {
    std::size_t unknown = 0;
    Expr curve;
  };

  /// The amplitudes of a sine and a cosine, whose coordinates are those that they would have if
  /// time began in the middle of the data. No prior reads them, and any bounds are walls.
  struct Rotation {
    std::size_t sine = 0;
    std::size_t cosine = 0;
    Expr angle;  ///< In that middle row.
  };

  std::vector<Rotation> rotations;  ///< Never beside anchors.
  /// In an order that needs no pivoting. No prior reads them, and any bounds are `distant`.
  std::vector<Anchor> anchors;
  /// Parameters so far from their bounds that these can be walls, in place of a transform.
  std::set<std::size_t> distant;

  /// Periods and the like, whose coordinate is this power of them, between walls. In a frequency,
  /// every alias is as wide as every other.
  std::map<std::size_t, double> powers;
  /// Phases whose prior is one whole turn. Their coordinate goes round it without end.
  std::set<std::size_t> turning;
  /// Scales that may be zero, with a `Range::knee` where the data begin to feel them.
  std::map<std::size_t, double> knees;
  /// Fractions that hidden states count, with their `Range::rows`.
  std::map<std::size_t, double> shares;
  /// Angles whose turn is centred on this value, and so has its ends away from the posterior. It
  /// changes only how they are reported, and does not count against `empty`.
  std::map<std::size_t, double> centres;

  [[nodiscard]] bool empty() const {
    return rotations.empty() && anchors.empty() && distant.empty() && powers.empty() &&
           turning.empty() && knees.empty() && shares.empty();
  }
};

class Coordinates {
 public:
  Coordinates(const Definition& definition, Space space, const Straightening& straightening = {});

  Expr operator()(Expr written) { return substitution_(written); }
  /// These two are not set for `Space::unit_cube`.
  [[nodiscard]] Expr log_jacobian(std::size_t unknown) const { return log_jacobians_[unknown]; }
  /// The coordinate, in terms of the parameters as written.
  [[nodiscard]] Expr inverse(std::size_t unknown) const { return inverses_[unknown]; }

 private:
  void place(const Definition& definition, std::size_t index, Space space,
             const Straightening& straightening);

  void place_angle(const Definition& definition, const Angle& angle,
                   const Straightening& straightening);
  void place_in_disc(const Definition& definition, const Angle& angle, std::size_t radial,
                     double centre);
  void place_turning(const Unknown& unknown, const graph::Support& turn);
  void place_anchors(const Definition& definition, const Straightening& straightening);
  void place_rotation(const Definition& definition, const Straightening::Rotation& rotation);
  void place_freely(const Unknown& unknown, Expr value, Expr log_jacobian);

  graph::Substitution substitution_;
  std::vector<Expr> log_jacobians_;
  std::vector<Expr> inverses_;
};

}  // namespace inlier::model
