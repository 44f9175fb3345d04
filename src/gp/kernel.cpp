#include "gp/kernel.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

namespace inlier::gp {
namespace {

using graph::Op;
using std::numbers::pi;

// Every product with an inverse length is a `chain`, so that rows at no distance stay perfectly
// correlated however short the length is.
class Pair {
 public:
  Pair(const Side& left, const Side& right) : left_(left), right_(right) {}

  [[nodiscard]] Expr both(Expr factor) const { return left_(factor) * right_(factor); }

  [[nodiscard]] Expr covariance(const Kernel& kernel) const {
    if (kernel.parts.empty()) {
      return kernel.amplitude ? both(kernel.amplitude) * correlation(kernel) : correlation(kernel);
    }
    const Expr first = covariance(*kernel.parts.front());
    const Expr second = covariance(*kernel.parts.back());
    return kernel.family == Family::sum ? first + second : first * second;
  }

 private:
  [[nodiscard]] Expr gap(Expr input) const { return left_(input) - right_(input); }

  // factor·Σ (separation/length)². Inputs that share a length are added first, once per table.
  [[nodiscard]] Expr squared_distance(const Kernel& kernel, Expr factor) const {
    graph::Terms terms;
    graph::Terms sharing;
    for (std::size_t i = 0; i < kernel.inputs.size(); ++i) {
      const Expr apart = gap(kernel.inputs[i]);
      sharing.push_back(square(kernel.family == Family::periodic
                                   ? build(Op::sin, apart * (pi * reciprocal(left_(kernel.period))))
                                   : apart));
      if (i + 1 < kernel.inputs.size() && kernel.lengths[i + 1] == kernel.lengths[i]) continue;
      terms.push_back(
          chain(total(std::exchange(sharing, {})), factor / square(left_(kernel.lengths[i]))));
    }
    return total(std::move(terms));
  }

  // sqrt(order)·distance/length.
  [[nodiscard]] Expr matern_distance(const Kernel& kernel, double order) const {
    const Expr length = left_(kernel.lengths.front());
    if (kernel.inputs.size() > 1) return sqrt(squared_distance(kernel, length.constant(order)));
    return chain(abs(gap(kernel.inputs.front())), std::sqrt(order) * reciprocal(length));
  }

  [[nodiscard]] Expr correlation(const Kernel& kernel) const {
    const auto constant = [&](double value) { return kernel.inputs.front().constant(value); };
    switch (kernel.family) {
      case Family::matern12: return exp(-matern_distance(kernel, 1));
      case Family::matern32: {
        const Expr s = matern_distance(kernel, 3);
        return chain(s + 1, exp(-s));
      }
      case Family::matern52: {
        const Expr s = matern_distance(kernel, 5);
        return chain(s * ((1.0 / 3) * s + 1) + 1, exp(-s));
      }
      case Family::rational_quadratic: {
        const Expr shape = left_(kernel.shape);
        return exp(-shape * log1p(squared_distance(kernel, 0.5 * reciprocal(shape))));
      }
      case Family::periodic: return exp(squared_distance(kernel, constant(-2)));
      case Family::sho: {
        const auto [even, odd] = damped_wave(abs(gap(kernel.inputs.front())), left_(kernel.period),
                                             left_(kernel.quality));
        return even + odd;
      }
      case Family::known: {
        const auto& [handle, size, own_share] = kernel.correlations;
        const Expr row = left_(kernel.inputs.front());
        const Expr column = right_(kernel.inputs.front());
        return build(Op::entry, size * row + column, handle) - own_share * equal(row, column);
      }
      default: return exp(squared_distance(kernel, constant(-0.5)));
    }
  }

  const Side& left_;
  const Side& right_;
};

Expr variance(const Kernel& kernel, Expr one) {
  if (kernel.family == Family::known) {
    return (1 - kernel.correlations.own_share) * square(kernel.amplitude);
  }
  if (kernel.parts.empty()) return kernel.amplitude ? square(kernel.amplitude) : one;
  const Expr first = variance(*kernel.parts.front(), one);
  const Expr second = variance(*kernel.parts.back(), one);
  return kernel.family == Family::sum ? first + second : first * second;
}

}  // namespace

// Foreman-Mackey et al. 2017, equation 23. The overdamped branch is rearranged so that no cosh
// overflows. Both have the same limit at Q = ½, which a floor on s keeps clear of.
DampedWave damped_wave(Expr lag, Expr period, Expr quality) {
  const Expr omega = 2 * pi * reciprocal(period);
  const Expr excess = square(2 * quality) - 1;
  const Expr damping = omega / (2 * quality);
  const Expr ratio = sqrt(max(abs(excess), lag.constant(1e-12)));
  const Expr turn = chain(lag, damping * ratio);
  const Expr rings = less(lag.constant(0), excess);
  const Expr slowest = square(omega) / (damping * (ratio + 1));
  const Expr decay = exp(chain(lag, -where(rings, damping, slowest)));
  const Expr creep = 0.5 * expm1(-2 * turn);
  return {chain(decay, where(rings, build(Op::cos, turn), creep + 1)),
          chain(decay, where(rings, build(Op::sin, turn), -creep) / ratio)};
}

bool Kernel::has_amplitude() const {
  if (parts.empty()) return static_cast<bool>(amplitude);
  return family == Family::sum ? std::ranges::all_of(parts, &Kernel::has_amplitude)
                               : std::ranges::any_of(parts, &Kernel::has_amplitude);
}

std::vector<const Kernel*> Kernel::leaves() const {
  if (parts.empty()) return {this};
  std::vector<const Kernel*> all;
  for (const KernelPtr& part : parts) all.append_range(part->leaves());
  return all;
}

Expr covariance(std::span<const Process> first, const Side& left, std::span<const Process> second,
                const Side& right) {
  graph::Terms terms;
  for (const Process& own : first) {
    const auto other = std::ranges::find(second, own.kernel, &Process::kernel);
    if (other == second.end()) continue;
    const Expr whole =
        left(own.scale) * right(other->scale) * Pair(left, right).covariance(*own.kernel);
    const Expr group = own.kernel->group;
    terms.push_back(group ? chain(equal(left(group), right(group)), whole) : whole);
  }
  return total(std::move(terms));
}

Expr common_group(std::span<const Process> processes) {
  const Expr first = processes.front().kernel->group;
  const auto shares = [&](const Process& one) { return one.kernel->group == first; };
  return std::ranges::all_of(processes, shares) ? first : Expr();
}

Expr variance(std::span<const Process> processes) {
  graph::Terms terms;
  for (const auto& [kernel, scale] : processes) {
    terms.push_back(square(scale) * variance(*kernel, scale.constant(1)));
  }
  return total(std::move(terms));
}

std::vector<Expr> expressions_of(std::span<const Process> processes) {
  std::vector<Expr> all;
  for (const auto& [kernel, scale] : processes) {
    all.insert(all.end(), {scale, kernel->group});
    for (const Kernel* leaf : kernel->leaves()) {
      all.append_range(leaf->inputs);
      all.append_range(leaf->lengths);
      all.insert(all.end(), {leaf->amplitude, leaf->shape, leaf->period, leaf->quality});
    }
  }
  std::erase(all, Expr());
  return all;
}

}  // namespace inlier::gp
