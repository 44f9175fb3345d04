#include "gp/state_space.hpp"

#include <Eigen/Core>
#include <algorithm>
#include <cmath>

namespace inlier::gp {
namespace {

// Zero for a kernel with no finite state.
std::size_t size_of(const Kernel& kernel) {
  switch (kernel.family) {
    case Family::matern12: return 1;
    case Family::matern32:
    case Family::sho: return 2;
    case Family::matern52: return 3;
    case Family::sum:
    case Family::product: {
      const std::size_t first = size_of(*kernel.parts.front());
      const std::size_t second = size_of(*kernel.parts.back());
      return std::min(kernel.family == Family::sum ? first + second : first * second,
                      largest_state + 1);
    }
    default: return 0;
  }
}

struct Square {
  Square(std::size_t count, Expr like) : size(count), entries(count * count, like.constant(0)) {}

  Expr& operator()(std::size_t i, std::size_t j) { return entries[j * size + i]; }
  Expr operator()(std::size_t i, std::size_t j) const { return entries[j * size + i]; }
  void place(std::size_t first, const Square& block) {
    for (std::size_t i = 0; i < block.size; ++i) {
      for (std::size_t j = 0; j < block.size; ++j) (*this)(first + i, first + j) = block(i, j);
    }
  }

  std::size_t size;
  std::vector<Expr> entries;
};

// With s = sqrt(order)·gap/length the drift A has the one eigenvalue −1, so N = A + I is nilpotent
// and exp(A·s) = e⁻ˢ·(I + N·s + N²s²/2). A + Aᵀ is zero but for its last entry, which is what makes
// the stationary covariance the identity.
Square matern(const Kernel& kernel, Expr gap) {
  const std::size_t size = size_of(kernel);
  const auto n = static_cast<Eigen::Index>(size);
  Eigen::Matrix3d nilpotent = Eigen::Matrix3d::Zero();
  if (size == 2) nilpotent(0, 1) = 1;
  if (size == 3) nilpotent.diagonal(1) << std::sqrt(1.0 / 3), std::sqrt(8.0 / 3);
  nilpotent -= nilpotent.transpose().eval();
  nilpotent.diagonal().head(n).setOnes();
  nilpotent(n - 1, n - 1) -= static_cast<double>(size);
  const Eigen::Matrix3d half_square = (size == 3 ? 0.5 : 0) * nilpotent * nilpotent;

  const double order = 2 * static_cast<double>(size) - 1;
  const Expr s = chain(gap, std::sqrt(order) * reciprocal(kernel.lengths.front()));
  const Expr decay = exp(-s);
  const Expr once = chain(s, decay);
  const Expr twice = chain(s, once);
  Square result(size, gap);
  for (Eigen::Index i = 0; i < n; ++i) {
    for (Eigen::Index j = 0; j < n; ++j) {
      Expr& entry = result(static_cast<std::size_t>(i), static_cast<std::size_t>(j));
      if (i == j) entry = decay;
      if (nilpotent(i, j) != 0) entry = entry + nilpotent(i, j) * once;
      if (half_square(i, j) != 0) entry = entry + half_square(i, j) * twice;
    }
  }
  return result;
}

// The state is the curve and its slope over ω.
Square oscillator(const Kernel& kernel, Expr gap) {
  const auto [even, odd] = damped_wave(gap, kernel.period, kernel.quality);
  Square result(2, gap);
  result.entries = {even + odd, -(2 * kernel.quality * odd), 2 * kernel.quality * odd, even - odd};
  return result;
}

// A sum sets states side by side, and a product takes their Kronecker product.
Square transition_of(const Kernel& kernel, Expr gap) {
  if (kernel.parts.empty()) {
    return kernel.family == Family::sho ? oscillator(kernel, gap) : matern(kernel, gap);
  }
  const Square first = transition_of(*kernel.parts.front(), gap);
  const Square second = transition_of(*kernel.parts.back(), gap);
  Square result(size_of(kernel), gap);
  if (kernel.family == Family::sum) {
    result.place(0, first);
    result.place(first.size, second);
    return result;
  }
  for (std::size_t i = 0; i < result.size; ++i) {
    for (std::size_t j = 0; j < result.size; ++j) {
      result(i, j) =
          chain(first(i / second.size, j / second.size), second(i % second.size, j % second.size));
    }
  }
  return result;
}

std::vector<Expr> loadings_of(const Kernel& kernel, Expr scale) {
  std::vector<Expr> all;
  if (kernel.parts.empty()) {
    all.assign(size_of(kernel), scale.constant(0));
    all.front() = kernel.amplitude ? chain(scale, kernel.amplitude) : scale;
    return all;
  }
  const std::vector<Expr> first = loadings_of(*kernel.parts.front(), scale);
  const bool is_sum = kernel.family == Family::sum;
  if (is_sum) all = first;
  for (const Expr factor : is_sum ? std::vector{scale} : first) {
    all.append_range(loadings_of(*kernel.parts.back(), factor));
  }
  return all;
}

}  // namespace

Expr series_input(std::span<const Process> processes) {
  const Expr input = processes.front().kernel->leaves().front()->inputs.front();
  for (const Process& process : processes) {
    if (process.kernel->group != processes.front().kernel->group) return {};
    for (const Kernel* leaf : process.kernel->leaves()) {
      if (size_of(*leaf) == 0 || leaf->inputs != std::vector{input}) return {};
    }
  }
  return input.varies(graph::by_parameter) || state_size(processes) > largest_state ? Expr()
                                                                                    : input;
}

std::size_t state_size(std::span<const Process> processes) {
  std::size_t size = 0;
  for (const Process& process : processes) size += size_of(*process.kernel);
  return size > largest_state ? size : *std::ranges::lower_bound(state_sizes, size);
}

std::vector<Expr> transition(std::span<const Process> processes, Expr gap) {
  Square whole(state_size(processes), gap);
  std::size_t first = 0;
  for (const Process& process : processes) {
    whole.place(first, transition_of(*process.kernel, gap));
    first += size_of(*process.kernel);
  }
  return std::move(whole.entries);
}

std::vector<Expr> loadings(std::span<const Process> processes, std::span<const Process> seen) {
  const Expr zero = processes.front().scale.constant(0);
  std::vector<Expr> all;
  for (const Process& process : processes) {
    const auto own = std::ranges::find(seen, process.kernel, &Process::kernel);
    all.append_range(loadings_of(*process.kernel, own == seen.end() ? zero : own->scale));
  }
  all.resize(state_size(processes), zero);
  return all;
}

}  // namespace inlier::gp
