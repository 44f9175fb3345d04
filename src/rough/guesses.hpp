// Values to try for the nonlinear parameters, in units that the formula and the data give them.
#pragma once

#include "model/row_probe.hpp"
#include "rough/sample.hpp"

namespace inlier::rough {

/// A parameter is a factor of some term, to a power. The term is added to another or is the
/// argument of a function, and is given a size that matters there: comparable to the other, or
/// about 1.
struct Role {
  Index slot = 0;
  std::size_t part = 0;
  Expr term;  ///< Unset if the parameter only multiplies a linear one.
  double power = 1;
  Expr other;          ///< Unset if there is none, or its parameters are guessed later.
  double sign = 1;     ///< The two cancel where term = sign·other.
  graph::Op within{};  ///< The function that the term, or the sum, is a multiple of an argument of.
  graph::Id order = 0;
  /// If set, the parameter moves this place in an interp(…), whose points have the range below.
  Expr looked_up;
  double first_point = 0;
  double last_point = 0;

  /// It says where along an input a feature, such as a peak, lies.
  [[nodiscard]] bool is_place() const {
    return other && other.varies(graph::by_row) && !term.varies(graph::by_row) &&
           (within == graph::Op::square || within == graph::Op::abs);
  }
};

/// One for each nonlinear slot, inner terms first.
std::vector<Role> roles_of(const Curves& curves);

/// For one thread.
class Guesser {
 public:
  /// `interest` says for each row how much it stands out. A feature is tried there more often.
  Guesser(const Sample& sample, std::span<const Role> roles, const Array& interest,
          sampling::Random& random);

  /// Replaces each nonlinear parameter with this chance, and at least one.
  void redraw(Vector& position, double chance = 1);

 private:
  double guess(const Role& role);
  double target(const Role& role, double& unit);
  double beside_other(const Role& role);
  double onto_points(const Role& role);
  double free_guess(const Role& role);
  double within_bounds(const Slot& slot, double value);
  double at(Expr expression, const Role& role, Index row);
  Index any_row(const Role& role) {
    return static_cast<Index>(random_() % sample_.rows[role.part].size());
  }
  double observed(const Role& role);
  double decades(double low, double high) {
    return std::pow(10, std::lerp(low, high, random_.uniform()));
  }
  bool chance_of(double chance) { return random_.uniform() < chance; }

  const Sample& sample_;
  std::span<const Role> roles_;
  const Array& interest_;
  sampling::Random& random_;
  std::vector<double> coordinates_;
  model::RowProbe probe_;
};

}  // namespace inlier::rough
