// Clocks and medians for the drivers.
#pragma once

#include <algorithm>
#include <chrono>
#include <vector>

namespace bench {

using Clock = std::chrono::steady_clock;

inline double seconds_since(Clock::time_point start) {
  return std::chrono::duration<double>(Clock::now() - start).count();
}

inline double median(std::vector<double> values) {
  std::ranges::sort(values);
  return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

/// The median of five batches of about 20 ms, given a rough cost of one call.
template <typename Call>
double seconds_per_call(double nanoseconds, Call call) {
  const auto calls = static_cast<int>(1 + 2e7 / nanoseconds);
  std::vector<double> times;
  for (int batch = 0; batch < 5; ++batch) {
    const Clock::time_point start = Clock::now();
    for (int i = 0; i < calls; ++i) call();
    times.push_back(seconds_since(start) / calls);
  }
  return median(times);
}

}  // namespace bench
