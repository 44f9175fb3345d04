#include "sample/constrained_moves.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace inlier::sampling {
namespace {

constexpr double unmoved_by_jumps = 0.04;
constexpr double least_useful_acceptance = 0.03;
constexpr double sweeps_without_jumps = 4;
// In standard deviations. A slice is two or three long, so there is no need to step out.
constexpr double bracket_length = 7;
constexpr int most_shrinks = 100;
constexpr Index most_slice_phantoms = 3;

void copy_row(const Batch& from, Index source, Batch& to, Index target) {
  to.points.row(target) = from.points.row(source);
  to.log_prior[target] = from.log_prior[source];
  to.log_likelihood[target] = from.log_likelihood[source];
}

/// Slice sampling (Neal 2003) of the prior along the axes of a blob, one after another. Like
/// `Nuts`, it stops wherever it needs the density, so that many chains share the lanes of one
/// evaluation.
struct SliceChain {
  Index row = 0;
  const Blob* blob = nullptr;
  Index steps_left = 0;
  Index axis = 0;
  Index turn = 1;  ///< From one axis to the next, modulo their number.
  double level = 0;
  double low = 0;
  double high = 0;
  double trial = 0;
  int shrinks = 0;

  void begin_step(const Batch& chains, Random& random) {
    axis = (axis + turn) % chains.points.cols();
    level = chains.log_prior[row] + std::log(random.uniform());
    low = -bracket_length * random.uniform();
    high = low + bracket_length;
    shrinks = 0;
  }

  void propose(const Batch& chains, Batch& trials, Index place, Random& random) {
    trial = low + (high - low) * random.uniform();
    for (Index i = 0; i < chains.points.cols(); ++i) {
      trials.points(place, i) = chains.points(row, i) + trial * blob->root(i, axis);
    }
  }

  void answer(Batch& chains, const Batch& trials, Index place, double threshold, Random& random) {
    const bool inside = trials.log_likelihood[place] > threshold && trials.log_prior[place] > level;
    if (inside) copy_row(trials, place, chains, row);
    (trial < 0 ? low : high) = trial;
    if ((inside || ++shrinks == most_shrinks) && --steps_left > 0) begin_step(chains, random);
  }
};

std::uint64_t run_together(const Integrand& integrand, std::vector<SliceChain> active,
                           Batch& chains, double threshold, Random& random) {
  const Index count = std::ssize(active);
  Batch trials{Points(count, chains.points.cols()), Vector(count), Vector(count)};
  std::uint64_t evaluations = 0;
  for (SliceChain& chain : active) chain.begin_step(chains, random);
  while (!active.empty()) {
    Index place = 0;
    for (SliceChain& chain : active) chain.propose(chains, trials, place++, random);
    integrand.evaluate(trials, 0, place);
    evaluations += active.size();
    place = 0;
    for (SliceChain& chain : active) chain.answer(chains, trials, place++, threshold, random);
    std::erase_if(active, [](const SliceChain& chain) { return chain.steps_left == 0; });
  }
  return evaluations;
}

}  // namespace

ConstrainedMoves::ConstrainedMoves(const Integrand& integrand, std::uint64_t seed, double effort,
                                   const Workers& workers)
    : integrand_(integrand), workers_(workers), seed_(seed), effort_(effort) {}

Batch ConstrainedMoves::run(Batch& chains, const HeldOutShapes& shapes, double threshold,
                            Random& random) {
  std::vector<Batch> phantoms = {chains.picked({})};
  const double unmoved = jump(chains, shapes, threshold, random, phantoms);
  const Index size = chains.points.cols();
  const auto steps = static_cast<Index>(
      std::max(1.0, effort_ * sweeps_without_jumps * static_cast<double>(size) * unmoved));
  const Index stretch = std::max(size, (steps + most_slice_phantoms) / (most_slice_phantoms + 1));
  for (Index done = 0; done < steps; done += stretch) {
    if (done > 0) phantoms.push_back(chains);
    slice(chains, shapes, threshold, std::min(stretch, steps - done), random);
  }
  return Batch::joined(phantoms);
}

// Returns the share of the chains that never moved. The number of tries is fixed beforehand: ending
// a chain at its first success would not leave its distribution as it was.
double ConstrainedMoves::jump(Batch& chains, HeldOutShapes shapes, double threshold, Random& random,
                              std::vector<Batch>& phantoms) {
  const Index count = chains.size();
  const double needed = std::log(unmoved_by_jumps) / std::log1p(-std::min(acceptance_, 0.9));
  const double most = 8 + 2 * static_cast<double>(chains.points.cols());
  const auto tries = static_cast<Index>(
      effort_ * (acceptance_ < least_useful_acceptance ? 2 : std::min(std::ceil(needed), most)));
  Vector log_ratios = chains.log_prior - shapes.log_densities(chains.points);
  Vector moves = Vector::Zero(count);
  for (Index attempt = 1; attempt <= tries; ++attempt) {
    // In a prior's tail the points thin out slowly, and the run can advance no faster than the
    // furthest are renewed. So the last third of the tries have Cauchy's tails.
    if (attempt == 2 * tries / 3 + 1) {
      shapes.set_freedom(1);
      log_ratios = chains.log_prior - shapes.log_densities(chains.points);
    }
    const Batch proposed = evaluated(integrand_, shapes.draw(random), workers_);
    const Vector offered = proposed.log_prior - shapes.log_densities(proposed.points);
    for (Index row = 0; row < count; ++row) {
      if (proposed.log_likelihood[row] > threshold &&
          std::log(random.uniform()) < offered[row] - log_ratios[row]) {
        copy_row(proposed, row, chains, row);
        log_ratios[row] = offered[row];
        ++moves[row];
      }
    }
    if (attempt == (tries + 1) / 2) phantoms.push_back(chains);
  }
  evaluations_ += static_cast<std::uint64_t>(tries * count);
  acceptance_ = moves.mean() / static_cast<double>(std::max<Index>(tries, 1));
  return static_cast<double>((moves.array() == 0).count()) / static_cast<double>(count);
}

// A chain's blob depends on where it starts, which alone would drain the tails: chains leave them
// in long steps and could return only in short ones. A Metropolis test on the choice restores the
// balance, given that the axes are as likely to be taken in reverse.
void ConstrainedMoves::slice(Batch& chains, const HeldOutShapes& shapes, double threshold,
                             Index steps, Random& random) {
  const Batch before = chains;
  const Matrix chances = shapes.affinities(chains.points);
  const Index size = chains.points.cols();
  const Integrand::Shape cost = integrand_.shape();
  const Index together = 16 * cost.width;
  Indices numbers;
  std::vector<std::vector<SliceChain>> groups;
  for (Index row = 0; row < chains.size(); ++row) {
    if (row % together == 0) groups.emplace_back();
    Index number = 0;
    double left = random.uniform() - chances(row, 0);
    while (left > 0 && number + 1 < chances.cols()) left -= chances(row, ++number);
    numbers.push_back(number);
    groups.back().push_back({row, &shapes.blob(row, number), steps,
                             static_cast<Index>(random() >> 32U),
                             random.uniform() < 0.5 ? 1 : size - 1});
  }
  std::vector<std::uint64_t> evaluations(groups.size());
  workers_.for_each(groups.size(), 3 * static_cast<double>(together * steps) * cost.nanoseconds,
                    [&](std::size_t i) {
                      Random own(seed_, Purpose::slices, streams_ + i);
                      evaluations[i] =
                          run_together(integrand_, std::move(groups[i]), chains, threshold, own);
                    });
  streams_ += evaluations.size();
  evaluations_ += std::reduce(evaluations.begin(), evaluations.end());
  const Matrix back = shapes.affinities(chains.points);
  for (Index row = 0; row < chains.size(); ++row) {
    const Index number = numbers[static_cast<std::size_t>(row)];
    if (random.uniform() * chances(row, number) > back(row, number)) {
      copy_row(before, row, chains, row);
    }
  }
}

}  // namespace inlier::sampling
