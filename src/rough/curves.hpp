// A model's curves as a problem in least squares, apart from its noise and most of its priors.
#pragma once

#include <limits>

#include <cmath>
#include "graph/program.hpp"
#include "model/oscillations.hpp"
#include "rough/statistics.hpp"

namespace inlier::rough {

inline constexpr double infinity = std::numeric_limits<double>::infinity();

/// A number that the curves read: a parameter, an element, or a long vector that moves as one.
struct Slot {
  std::size_t unknown = 0;
  std::size_t first = 0;  ///< With `size`, its coordinates.
  std::size_t size = 1;
  double low = -infinity;
  double high = infinity;
  bool prior_is_known = true;  ///< It is flat within its bounds, or about normal.
  /// Of any other, the range that holds nearly all of it. A nonlinear slot stays within that.
  std::optional<std::pair<double, double>> likely;
  /// Of a prior that is about normal.
  double prior_mean = 0;
  double prior_sd = infinity;
  /// If set, the slot is a phase, and holds this angle in the middle row in place of the parameter.
  /// That takes the ridge out of a period and a phase whose origin is far from the data.
  Expr angle;

  [[nodiscard]] bool is_bounded() const { return angle || std::isfinite(high - low); }
};

class Curves {
 public:
  /// The curve of one observation.
  struct Part {
    const model::Observation* observation = nullptr;
    Expr curve;
    Expr error;           ///< The quoted one, if any.
    Expr outlier_weight;  ///< The prior probability of an outlier, if it varies by row.
    /// The power of the likelihood. It widens a profile, and moves no solution.
    double weight = 1;
    bool only_error = false;  ///< The noise has no more to it.
    bool robust = false;      ///< The noise has outliers or heavy tails.
    bool may_grow = false;    ///< The noise may follow the curve.
    /// Those that are fitted and no limit, by the first input and then the value.
    std::vector<std::uint32_t> rows;
    std::vector<std::size_t> inputs;  ///< Column sources that the curve reads as numbers.
    std::vector<std::size_t> unknowns;
  };

  /// Only observations with one good component that lies around its location are taken.
  explicit Curves(const model::Problem& of);

  [[nodiscard]] Index size() const { return std::ssize(slots); }
  [[nodiscard]] const Slot& slot(Index i) const { return slots[static_cast<std::size_t>(i)]; }
  [[nodiscard]] const model::Unknown& unknown(Index i) const {
    return problem.definition.unknowns[slot(i).unknown];
  }
  [[nodiscard]] std::optional<Index> slot_at(std::size_t coordinate) const;
  [[nodiscard]] std::optional<Index> slot_of(std::size_t of_unknown) const {
    return slot_at(problem.binding.data.coordinates[of_unknown]);
  }
  [[nodiscard]] std::string name(Index i) const;
  [[nodiscard]] bool robust() const { return std::ranges::any_of(parts, &Part::robust); }
  [[nodiscard]] bool may_jump() const;
  [[nodiscard]] bool is_phase(Index i) const;
  /// Whether a phase's bounds are one turn apart.
  [[nodiscard]] bool spans_one_turn(Index phase, const Vector& position) const;
  /// Copies the slots to their coordinates.
  void place(const Vector& position, std::span<double> coordinates) const;
  /// All the parameters as written. Those that no curve reads are NaN.
  [[nodiscard]] std::vector<double> parameters(const Vector& position) const;

  const model::Problem& problem;
  std::vector<Part> parts;
  std::vector<Slot> slots;  ///< The linear ones first.
  Index linear = 0;
  bool ties_vectors = false;
  bool has_conditions = false;                   ///< Some `require` is about the curves.
  std::vector<model::Oscillation> oscillations;  ///< Those within the curves.
  /// It gives how many conditions are broken and, for each part, the curve and then its slope by
  /// each of its unknowns.
  graph::Program program;

 private:
  void add_slots();
  void compile_program();

  struct Phase {
    Index slot = 0;
    Expr written;  ///< In terms of the slots.
    double turn = 0;
  };
  std::vector<Phase> phases_;
};

}  // namespace inlier::rough
