// Gathers the progress of all threads into one stream of reports.
#pragma once

#include <algorithm>
#include <mutex>

#include "inlier/options.hpp"
#include "sample/chains.hpp"

namespace inlier::fitting {

class Tracker {
 public:
  explicit Tracker(const Options& options) : report_(options.progress) {}

  /// Starts a stage, or gives one that goes on a new length.
  void stage(std::string_view name, std::size_t length, std::size_t done = 0) {
    const std::scoped_lock lock(mutex_);
    if (name != progress_.stage) progress_ = {.stage = name};
    length_ = length;
    done_ = done;
    report();
  }

  void advance(std::size_t steps, const sampling::TransitionStatistics* last = nullptr) {
    const std::scoped_lock lock(mutex_);
    done_ += steps;
    if (last != nullptr) {
      const double memory = progress_.step_size == 0 ? 0 : 0.9;
      progress_.acceptance = memory * progress_.acceptance + (1 - memory) * last->acceptance;
      progress_.step_size = last->step_size;
    }
    report();
  }

  /// For a stage that reports its own fraction.
  std::function<void(double)> fraction_of(std::string_view name) {
    constexpr std::size_t steps = 1000;
    stage(name, steps);
    return [this, name](double fraction) {
      stage(name, steps, static_cast<std::size_t>(std::clamp(fraction, 0.0, 1.0) * steps));
    };
  }

  /// Empty if no one is watching.
  sampling::Chains::Observer chain_observer() {
    if (!report_) return {};
    return [this](std::size_t draws, const sampling::TransitionStatistics& last) {
      advance(draws, &last);
    };
  }

 private:
  void report() {
    progress_.fraction = std::min(
        1.0, static_cast<double>(done_) / static_cast<double>(std::max<std::size_t>(length_, 1)));
    if (report_) report_(progress_);
  }

  std::function<void(const Progress&)> report_;
  std::mutex mutex_;
  Progress progress_;
  std::size_t length_ = 0;
  std::size_t done_ = 0;
};

}  // namespace inlier::fitting
