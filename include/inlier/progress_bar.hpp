// A progress bar on standard error, for a terminal and a run long enough to need one.
#pragma once

#include <chrono>
#include <optional>
#include <utility>

#include "inlier/options.hpp"

namespace inlier {

class ProgressBar {
 public:
  ProgressBar() = default;
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  /// Wipes the bar.
  ~ProgressBar();

  /// Empty unless standard error is a terminal.
  std::function<void(const Progress&)> callback();

 private:
  using Clock = std::chrono::steady_clock;
  void draw(const Progress& progress);

  Clock::time_point began_ = Clock::now();
  Clock::time_point next_ = began_ + std::chrono::milliseconds(400);
  bool drawn_ = false;
  /// When a catalogue first reported, and how much an earlier run had done.
  std::optional<std::pair<Clock::time_point, double>> outset_;
};

}  // namespace inlier
