// The No-U-Turn sampler (Hoffman and Gelman 2014), choosing among a trajectory's points by their
// weights (Betancourt 2017). The metric is the identity: callers whiten their coordinates.
//
// It allocates nothing, throws nothing and uses no library but exp, so that a GPU compiler takes it
// unchanged. It stops at every gradient, so that several chains can share one evaluation.
#pragma once

#include "support/plain_math.hpp"

namespace inlier::sampling {

struct TransitionStatistics {
  double log_density = 0;
  double energy = 0;
  double acceptance = 0;  ///< The mean over the trajectory.
  double step_size = 0;
  int depth = 0;
  int steps = 0;
  bool divergent = false;
};

/// `Random` has uniform() and normal().
class Nuts {
 public:
  static constexpr int deepest = 10;
  /// Vectors are padded with zeros to this length, which spares every loop its remainder.
  static constexpr int padded(int dimension) { return (dimension + block - 1) / block * block; }
  static constexpr int storage_size(int dimension) {
    return (slot_count + 3 * deepest) * padded(dimension);
  }

  /// The storage starts as zeros.
  Nuts(int dimension, double* storage)
      : dimension_(dimension), n_(padded(dimension)), storage_(storage) {}

  /// The chain's state. Write all three to start it, or after the density has changed.
  [[nodiscard]] double* position() const { return slot(current); }
  [[nodiscard]] double* gradient() const { return slot(current + 1); }
  void set_log_density(double value) { statistics_.log_density = value; }

  /// Where the density is wanted next, and where its gradient goes.
  [[nodiscard]] const double* trial_position() const { return slot(end_); }
  [[nodiscard]] double* trial_gradient() const { return slot(end_ + 1); }

  [[nodiscard]] const TransitionStatistics& statistics() const { return statistics_; }

  template <typename Random>
  void begin(double step_size, Random& random) {
    double* momentum = slot(total_momentum);
    double twice_kinetic = 0;
    for (int i = 0; i < dimension_; ++i) {
      momentum[i] = random.normal();
      twice_kinetic += momentum[i] * momentum[i];
    }
    for (int end = backward; end <= forward; end += 3) {
      copy(slot(end), position(), 2 * n_);
      copy(slot(end + 2), momentum, n_);
    }
    initial_energy_ = 0.5 * twice_kinetic - statistics_.log_density;
    statistics_ = {statistics_.log_density, initial_energy_, 0, step_size};
    tree_weight_ = 1;
    directions_ = static_cast<unsigned>(random.uniform() * (1U << deepest));
    begin_subtree();
  }

  /// Takes the density at the trial position. True when the transition is over.
  template <typename Random>
  bool advance(double log_density, Random& random) {
    const double energy = finish_step() - log_density;
    const double error = energy - initial_energy_;
    ++statistics_.steps;
    const bool usable = error < largest_energy_error && error > -huge;  // False for a NaN.
    if (!usable) {
      // Meeting a region of zero density ends the trajectory, but says nothing against the step
      // size.
      statistics_.divergent = !(log_density < -huge);
      return finish();
    }
    const double weight = exp(error > -largest_exponent ? -error : largest_exponent);
    statistics_.acceptance += weight < 1 ? weight : 1;
    subtree_weight_ += weight;
    if (leaves_ == 0 || random.uniform() * subtree_weight_ < weight) {
      copy(slot(proposal), slot(end_), 2 * n_);
      proposal_log_density_ = log_density;
      proposal_energy_ = energy;
    }

    // The subtree grows like a binary counter: each carry joins two equal halves.
    const double* momentum = slot(end_ + 2);
    const double* sum = momentum;
    const double* first = momentum;
    int level = 0;
    for (; ((leaves_ >> level) & 1U) != 0; ++level) {
      double* half = slot(slot_count + 3 * level);
      if (turns(half, half + n_, half + 2L * n_, sum, first, momentum)) return finish();
      sum = half;
      first = half + n_;
    }
    if (level < statistics_.depth) {
      double* half = slot(slot_count + 3 * level);
      copy(half, sum, n_);
      copy(half + n_, first, n_);
      copy(half + 2L * n_, momentum, n_);
      ++leaves_;
      start_step();
      return false;
    }

    // Favouring the new half over the old moves the chain further.
    if (subtree_weight_ >= tree_weight_ || random.uniform() * tree_weight_ < subtree_weight_) {
      copy(position(), slot(proposal), 2 * n_);
      statistics_.log_density = proposal_log_density_;
      statistics_.energy = proposal_energy_;
    }
    tree_weight_ += subtree_weight_;
    const double* far_end = slot(backward + forward - end_ + 2);
    const bool turned = turns(slot(total_momentum), far_end, slot(joint), sum, first, momentum);
    if (++statistics_.depth == deepest || turned) return finish();
    begin_subtree();
    return false;
  }

 private:
  // A point is a position then its gradient; each end of the trajectory also has its momentum.
  static constexpr int current = 0;
  static constexpr int proposal = 2;
  static constexpr int backward = 4;
  static constexpr int forward = 7;
  static constexpr int total_momentum = 10;
  static constexpr int joint = 11;       // The momentum where the subtree leaves the tree.
  static constexpr int slot_count = 12;  // Then, per level: a half's sum, first and last momentum.

  static constexpr int block = 4;
  static constexpr double largest_energy_error = 1000;
  static constexpr double largest_exponent = 600;
  static constexpr double huge = 1.7976931348623157e308;

  [[nodiscard]] double* slot(int index) const { return storage_ + static_cast<long>(index) * n_; }

  static void copy(double* __restrict__ to, const double* __restrict__ from, int count) {
    for (int i = 0; i < count; i += block) {
      for (int j = i; j < i + block; ++j) to[j] = from[j];
    }
  }

  [[nodiscard]] int length() const { return n_ & -block; }  // n_, visibly a multiple of the block.

  bool finish() {
    statistics_.acceptance /= statistics_.steps;
    return true;
  }

  void begin_subtree() {
    const bool ahead = ((directions_ >> statistics_.depth) & 1U) != 0;
    end_ = ahead ? forward : backward;
    step_ = ahead ? statistics_.step_size : -statistics_.step_size;
    leaves_ = 0;
    subtree_weight_ = 0;
    copy(slot(joint), slot(end_ + 2), n_);
    start_step();
  }

  void start_step() {
    double* __restrict__ position = slot(end_);
    const double* __restrict__ gradient = slot(end_ + 1);
    double* __restrict__ momentum = slot(end_ + 2);
    const double step = step_;
    for (int i = 0, n = length(); i < n; ++i) {
      momentum[i] += 0.5 * step * gradient[i];
      position[i] += step * momentum[i];
    }
  }

  // Returns the kinetic energy.
  double finish_step() {
    const double* __restrict__ gradient = slot(end_ + 1);
    double* __restrict__ momentum = slot(end_ + 2);
    const double step = step_;
    double twice_kinetic = 0;
#pragma omp simd reduction(+ : twice_kinetic)
    for (int i = 0; i < length(); ++i) {
      momentum[i] += 0.5 * step * gradient[i];
      twice_kinetic += momentum[i] * momentum[i];
    }
    return 0.5 * twice_kinetic;
  }

  // Joins two stretches, leaving the total in `sum_a`. Besides the whole, each stretch is tested
  // with the nearest point of the other, which catches a turn that falls between them.
  bool turns(double* __restrict__ sum_a, const double* first_a, const double* last_a,
             const double* sum_b, const double* first_b, const double* last_b) const {
    double whole_first = 0;
    double whole_last = 0;
    double a_first = 0;
    double a_last = 0;
    double b_first = 0;
    double b_last = 0;
#pragma omp simd reduction(+ : whole_first, whole_last, a_first, a_last, b_first, b_last)
    for (int i = 0; i < length(); ++i) {
      const double longer_a = sum_a[i] + first_b[i];
      const double longer_b = sum_b[i] + last_a[i];
      sum_a[i] += sum_b[i];
      whole_first += sum_a[i] * first_a[i];
      whole_last += sum_a[i] * last_b[i];
      a_first += longer_a * first_a[i];
      a_last += longer_a * first_b[i];
      b_first += longer_b * last_a[i];
      b_last += longer_b * last_b[i];
    }
    return whole_first <= 0 || whole_last <= 0 || a_first <= 0 || a_last <= 0 || b_first <= 0 ||
           b_last <= 0;
  }

  int dimension_;
  int n_;
  double* storage_;
  TransitionStatistics statistics_;
  double initial_energy_ = 0;
  double tree_weight_ = 0;
  double subtree_weight_ = 0;
  double proposal_log_density_ = 0;
  double proposal_energy_ = 0;
  double step_ = 0;
  unsigned directions_ = 0;
  unsigned leaves_ = 0;
  int end_ = forward;
};

/// One whole transition. `density(position, gradient)` returns the log density.
template <typename Density, typename Random>
void transition(Nuts& state, double step_size, Density& density, Random& random) {
  state.begin(step_size, random);
  while (!state.advance(density(state.trial_position(), state.trial_gradient()), random)) {
  }
}

}  // namespace inlier::sampling
