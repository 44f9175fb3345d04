// Usage: inlier_table_bench FILE COLUMN...   Prints the median time of nine readings.
#include <fmt/format.h>

#include <fstream>
#include <iostream>

#include "inlier/inlier.hpp"
#include "timing.hpp"

namespace {

// Unlike getrusage, this does not start from the parent's peak.
double peak_megabytes() {
  std::ifstream status("/proc/self/status");
  for (std::string word; status >> word && word != "VmHWM:";) {
  }
  double kilobytes = 0;
  status >> kilobytes;
  return kilobytes * 1.024e-3;
}

}  // namespace

int main(int count, char** words) try {
  if (count < 3) throw inlier::Error("usage: inlier_table_bench FILE COLUMN...");
  const inlier::ReadOptions options{.only = std::vector<std::string>(words + 2, words + count)};
  std::vector<double> seconds;
  for (int i = 0; i < 9; ++i) {
    const auto start = bench::Clock::now();
    inlier::Table::read(words[1], options);
    seconds.push_back(bench::seconds_since(start));
  }
  std::cout << fmt::format(R"({{"seconds":{},"megabytes":{}}})", bench::median(seconds),
                           peak_megabytes())
            << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
