#include "rough/boxes.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace inlier::rough {
namespace {

constexpr double most_folded_cells = 1e8;
constexpr std::size_t periods_per_task = 256;
constexpr std::size_t boxes_kept = 3;
constexpr double widest_box = 0.25;  // Of the period, or of twice the span.

/// The rows within one step of time.
struct Cell {
  double time = 0;  ///< In steps.
  double sum = 0;
  double count = 0;
};

class Folder {
 public:
  Folder(std::span<const Cell> cells, double rows) : cells_(cells), rows_(rows) {}

  /// All its times are in steps.
  Box best_at(double period) {
    const double span = cells_.back().time + 1;
    const auto bins = static_cast<std::size_t>(std::min(period, span)) + 1;
    const auto widest = static_cast<std::size_t>(widest_box * std::min(period, 2 * span)) + 1;
    sums_.assign(bins + widest + 1, 0);
    counts_.assign(sums_.size(), 0);
    double turn = 0;
    for (const Cell& cell : cells_) {
      if (cell.time - turn >= period) turn = cell.time - std::fmod(cell.time, period);
      const auto bin = static_cast<std::size_t>(cell.time - turn) + 1;
      sums_[bin] += cell.sum;
      counts_[bin] += cell.count;
    }
    for (std::vector<double>* list : {&sums_, &counts_}) {
      if (period < span)
        std::copy_n(list->begin() + 1, widest, list->end() - static_cast<std::ptrdiff_t>(widest));
      std::partial_sum(list->begin(), list->end(), list->begin());
    }
    Box best{period};
    for (std::size_t width = 1; width <= widest; width += 1 + width / 2) {
      for (std::size_t first = 0; first < bins; first += 1 + width / 4) {
        const double sum = sums_[first + width] - sums_[first];
        const double count = counts_[first + width] - counts_[first];
        const double weight = count * (rows_ - count);
        if (-sum * std::abs(sum) * rows_ <= best.gain * weight || count < 2 || weight <= 0)
          continue;
        const auto wide = static_cast<double>(width);
        best = {period, static_cast<double>(first) + wide / 2, wide, -sum * rows_ / weight,
                sum * sum * rows_ / weight};
      }
    }
    return best;
  }

 private:
  std::span<const Cell> cells_;
  double rows_;
  std::vector<double> sums_;
  std::vector<double> counts_;
};

}  // namespace

std::vector<Box> find_boxes(const Array& times, const Array& values, double shortest,
                            double longest, const Workers& workers) {
  const double span = times[times.size() - 1] - times[0];
  const auto rows = static_cast<double>(times.size());
  // From one period to the next, the last dip moves by one step.
  const auto trials_at = [&](double step) {
    return 1 + std::log(longest / shortest) * span / step;
  };
  const auto cost_at = [&](double step) {
    return std::min(span / step, rows) + 4 * std::min(std::sqrt(shortest * longest), span) / step;
  };
  double step = std::max(median(gaps(times)), span / 1e6);
  while (trials_at(step) * cost_at(step) > most_folded_cells) step *= 1.2;

  std::vector<Cell> cells;
  const double mean = values.mean();
  for (Index i = 0; i < times.size(); ++i) {
    const double time = (times[i] - times[0]) / step;
    if (cells.empty() || time >= std::floor(cells.back().time) + 1)
      cells.push_back({std::floor(time) + 0.5});
    cells.back().sum += values[i] - mean;
    ++cells.back().count;
  }
  std::vector<Box> all(static_cast<std::size_t>(trials_at(step)));
  workers.for_each(
      (all.size() + periods_per_task - 1) / periods_per_task, 2 * periods_per_task * cost_at(step),
      [&](std::size_t task) {
        Folder folder(cells, rows);
        const std::size_t end = std::min(all.size(), (task + 1) * periods_per_task);
        for (std::size_t i = task * periods_per_task; i < end; ++i) {
          const double share = (static_cast<double>(i) + 0.5) / static_cast<double>(all.size());
          all[i] = folder.best_at(shortest * std::pow(longest / shortest, share) / step);
        }
      });
  std::ranges::stable_sort(all, std::greater(), &Box::gain);
  std::vector<Box> found;
  for (const Box& box : all) {
    const auto is_near = [&](const Box& other) {
      return std::abs(box.period * step / other.period - 1) < 0.02;
    };
    if (box.gain == 0 || found.size() == boxes_kept) break;
    if (std::ranges::any_of(found, is_near)) continue;
    found.push_back(
        {box.period * step, times[0] + box.middle * step, box.width * step, box.depth, box.gain});
  }
  return found;
}

}  // namespace inlier::rough
