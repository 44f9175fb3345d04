#include "rough/labelling.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <ranges>

#include "graph/slopes.hpp"
#include "model/dependencies.hpp"
#include "rough/periods.hpp"

namespace inlier::rough {
namespace {

using std::numbers::pi;

// Every pair of them is tried.
constexpr Index max_mirrored_slots = 8;

class Labelling {
 public:
  Labelling(const Sample& sample, Solution& solution, const Workers& workers)
      : sample_(sample), curves_(*sample.curves), solution_(solution), descent_(sample, workers) {}

  void run() {
    for (Index i = curves_.linear; i < curves_.size(); ++i) make_positive(i);
    order_components();
    choose_mirror_images();
    for (const model::Oscillation& oscillation : curves_.oscillations) {
      for (const std::size_t unknown : oscillation.phases) {
        if (const std::optional<Index> slot = curves_.slot_of(unknown)) turn(*slot, oscillation);
      }
    }
  }

  std::vector<SlotPairs> exchangeable() {
    // A curve that is level within its noise is nearly the same under any exchange, so this one
    // must hold to rounding.
    solution_ = descent_.project(solution_.position, solution_.weights);
    if (!solution_.found()) return {};
    tolerance_ = 1e-16 * (solution_.weights * sample_.observed).square().sum();
    std::vector<SlotPairs> exchanges;
    const auto try_exchange = [&](const SlotPairs& pairs) {
      const Vector kept = solution_.position;
      if (try_at(exchange_slots(pairs))) exchanges.push_back(pairs);
      solution_.position = kept;
    };
    for_each_swap(try_exchange);
    if (curves_.linear == 0) for_each_double_swap(try_exchange);
    for_each_mirror_image([&](Index first, Index second, const Solution& /*image*/) {
      exchanges.push_back({{first, second}});
    });
    return exchanges;
  }

 private:
  [[nodiscard]] Index negative_amplitudes(const Solution& solution) const {
    return (solution.position.head(curves_.linear).array() < 0).count();
  }

  [[nodiscard]] bool is_same_curve(const Solution& trial) const {
    return trial.found() && trial.breaches <= solution_.breaches &&
           trial.squares < solution_.squares + 0.5 &&
           (solution_.weights * (trial.residuals - solution_.residuals)).square().sum() <
               tolerance_;
  }

  bool try_at(const Vector& position, bool must_gain = false) {
    for (Index i = curves_.linear; i < curves_.size(); ++i) {
      if (position[i] < curves_.slot(i).low || position[i] > curves_.slot(i).high) return false;
    }
    const Solution trial = descent_.project(position, solution_.weights);
    if (!is_same_curve(trial) ||
        (must_gain && negative_amplitudes(trial) >= negative_amplitudes(solution_))) {
      return false;
    }
    solution_.position = trial.position;
    return true;
  }

  void make_positive(Index slot) {
    if (solution_.position[slot] >= 0 || curves_.slot(slot).angle) return;
    Vector position = solution_.position;
    position[slot] = -position[slot];
    if (try_at(position)) return;
    // The elements of a vector that share their plateaus can only turn together.
    Vector turned = solution_.position;
    for (Index i = curves_.linear; i < curves_.size(); ++i) {
      if (curves_.slot(i).unknown == curves_.slot(slot).unknown) turned[i] = -turned[i];
    }
    if (turned != position && count_negatives(turned) < count_negatives(solution_.position) &&
        try_at(turned))
      return;
    // A frequency takes its phases with it.
    for (const model::Oscillation& oscillation : curves_.oscillations) {
      if (!std::ranges::contains(oscillation.frequencies, curves_.slot(slot).unknown)) continue;
      for (const std::size_t unknown : oscillation.phases) {
        if (const auto phase = curves_.slot_of(unknown)) {
          position[*phase] = -solution_.position[*phase];
        }
      }
    }
    try_at(position);
  }

  // The nonlinear slots that each linear one multiplies.
  [[nodiscard]] std::vector<std::vector<Index>> components() const {
    std::vector<std::vector<Index>> all;
    for (Index i = 0; i < curves_.linear; ++i) {
      std::vector<Expr> factors;
      for (const Curves::Part& part : curves_.parts) {
        factors.push_back(slope(part.curve, curves_.unknown(i).leaf));
      }
      std::vector<Index>& own = all.emplace_back();
      for (const std::size_t unknown : dependencies(curves_.problem.definition, factors).unknowns) {
        own.push_back(curves_.slot_of(unknown).value_or(0));
      }
    }
    return all;
  }

  // An oscillation goes by its frequency, even if that is written as a period.
  [[nodiscard]] double key(Index slot) const {
    const auto frequency = std::ranges::find(frequencies_, slot, &Frequency::slot);
    return frequency == frequencies_.end() ? solution_.position[slot]
                                           : frequency->cycles_at(solution_.position[slot]);
  }

  void order_components() {
    for_each_swap([&](const SlotPairs& pairs) {
      if (key(pairs.front().first) > key(pairs.front().second)) try_at(exchange_slots(pairs));
    });
  }

  // Negative values, and negative differences of two parameters that the formula writes.
  [[nodiscard]] Index count_negatives(const Vector& position) const {
    Index count = (position.array() < 0).count();
    const graph::Graph& graph = *curves_.problem.definition.graph;
    for (const graph::Id id : graph.reachable(std::span(&curves_.parts.front().curve, 1))) {
      if (graph[id].op != graph::Op::subtract || graph[id].varies != graph::by_parameter) continue;
      const Expr difference(curves_.problem.definition.graph.get(), id);
      count +=
          values_at(curves_.problem, difference, {1}, curves_.parameters(position))[0] < 0 ? 1 : 0;
    }
    return count;
  }

  void choose_mirror_images() {
    for_each_mirror_image([&](Index /*first*/, Index /*second*/, const Solution& image) {
      if (count_negatives(image.position) < count_negatives(solution_.position))
        solution_.position = image.position;
    });
  }

  // Two rates within one term, as in a·(exp(-b·t) - exp(-c·t)), can swap if the others follow.
  template <typename Visit>
  void for_each_mirror_image(Visit visit) {
    if (curves_.size() > max_mirrored_slots || !curves_.oscillations.empty()) return;
    for (Index first = curves_.linear; first < curves_.size(); ++first) {
      for (Index second = first + 1; second < curves_.size(); ++second) {
        if (!are_in_same_terms(first, second)) continue;
        if (const std::optional<Solution> image = find_mirror_image(first, second))
          visit(first, second, *image);
      }
    }
  }

  [[nodiscard]] bool are_in_same_terms(Index first, Index second) {
    if (!terms_) terms_ = components();
    return std::ranges::all_of(*terms_, [&](const std::vector<Index>& slots) {
      return std::ranges::contains(slots, first) == std::ranges::contains(slots, second);
    });
  }

  std::optional<Solution> find_mirror_image(Index first, Index second) {
    Vector swapped = solution_.position;
    std::swap(swapped[first], swapped[second]);
    for (const Index i : {first, second}) {
      if (swapped[i] < curves_.slot(i).low || swapped[i] > curves_.slot(i).high)
        return std::nullopt;
    }
    Solution image = descent_.project(swapped, solution_.weights);
    if (!image.found() || swapped == solution_.position) return std::nullopt;
    // Only a curve of the right shape is worth following up: a factor is all that may be off.
    const Array curve = solution_.weights * (sample_.observed - solution_.residuals);
    const Array other = solution_.weights * (sample_.observed - image.residuals);
    if (!(std::abs(curve.matrix().normalized().dot(other.matrix().normalized())) > 1 - 1e-6))
      return std::nullopt;
    for (Index i = curves_.linear; i < curves_.size() && !is_same_curve(image); ++i) {
      if (i == first || i == second) continue;
      const double ratio = (curve * other).sum() / curve.square().sum();
      for (const double factor : {ratio, 1 / ratio}) {
        Vector position = swapped;
        position[i] *= factor;
        if (Solution trial = descent_.project(position, solution_.weights); is_same_curve(trial))
          image = std::move(trial);
      }
    }
    return is_same_curve(image) ? std::optional(image) : std::nullopt;
  }

  template <typename Visit>
  void for_each_swap(Visit visit) {
    const std::vector<std::vector<Index>> all = components();
    for (std::size_t a = 0; a < all.size(); ++a) {
      for (std::size_t b = a + 1; b < all.size(); ++b) {
        const auto own = [](std::vector<Index> slots, const std::vector<Index>& other) {
          std::erase_if(slots, [&](Index slot) { return std::ranges::contains(other, slot); });
          return slots;
        };
        const std::vector<Index> first = own(all[a], all[b]);
        const std::vector<Index> second = own(all[b], all[a]);
        if (first.empty() || first.size() != second.size()) continue;
        visit(SlotPairs(std::from_range, std::views::zip(first, second)));
      }
    }
  }

  // Within a logarithm, no linear slot marks the components of a sum such as a·exp(-b·t) + ….
  template <typename Visit>
  void for_each_double_swap(Visit visit) {
    if (curves_.size() > max_mirrored_slots) return;
    const auto slots = std::views::iota(Index{0}, curves_.size());
    for (const auto [a, b, c, d] : std::views::cartesian_product(slots, slots, slots, slots)) {
      if (a < b && c < d && a < c && b != c && b != d) visit(SlotPairs{{a, b}, {c, d}});
    }
  }

  [[nodiscard]] Vector exchange_slots(const SlotPairs& pairs) const {
    Vector position = solution_.position;
    for (const auto& [first, second] : pairs) std::swap(position[first], position[second]);
    return position;
  }

  void turn(Index slot, const model::Oscillation& oscillation) {
    const std::vector<std::uint32_t>& rows = sample_.rows.front();
    const auto in_middle = [&](Expr expression) {
      return values_at(curves_.problem, expression, {1, rows[rows.size() / 2]},
                       curves_.parameters(solution_.position))[0];
    };
    const bool is_angle = static_cast<bool>(curves_.slot(slot).angle);
    const double rate =
        is_angle ? 1 : in_middle(slope(oscillation.argument, curves_.unknown(slot).leaf));
    Vector position = solution_.position;
    position[slot] += pi / rate;
    try_at(position, /*must_gain=*/true);
    position = solution_.position;
    const double angle = is_angle ? position[slot] : in_middle(oscillation.argument);
    position[slot] -= (angle - std::remainder(angle, 2 * pi)) / rate;
    try_at(position);
  }

  const Sample& sample_;
  const Curves& curves_;
  Solution& solution_;
  Descent descent_;
  double tolerance_ = 0.1;  ///< Of the squared distance between like curves, in standard errors.
  std::vector<Frequency> frequencies_ = frequencies_of(curves_);
  std::optional<std::vector<std::vector<Index>>> terms_;
};

}  // namespace

std::vector<SlotPairs> exchangeable(const Sample& sample, Solution solution,
                                    const Workers& workers) {
  return Labelling(sample, solution, workers).exchangeable();
}

void relabel(const Sample& sample, Solution& solution, const Workers& workers) {
  if (sample.curves->size() > sample.curves->linear) Labelling(sample, solution, workers).run();
}

}  // namespace inlier::rough
