#include "support/numbers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace inlier {
namespace {

int exponent_of(double value) { return static_cast<int>(std::floor(std::log10(std::abs(value)))); }

}  // namespace

std::string resolved_beside(double companion, double value, double error) {
  constexpr int most_digits = 17;
  if (std::isnan(value)) return "-";
  if (!std::isnormal(error) || std::isinf(value)) {
    return fmt::format("{:.{}g}", value, error == 0 ? 12 : 6);
  }
  const int magnitude = exponent_of(std::max(std::abs(companion), error));
  // The factor puts 0.0996, which rounds to 0.10, with 0.1.
  const int place = std::max(exponent_of(error / 0.995) - 1, magnitude + 1 - most_digits);
  const double unit = std::pow(10.0, place);
  const double rounded = std::round(value / unit) * unit;
  if (magnitude >= -4 && place < 4 && magnitude < 12) {
    // Below the units, printing does the rounding, exactly.
    const double shown = place > 0 ? rounded : value;
    return fmt::format("{:.{}f}", rounded == 0 ? 0.0 : shown, std::max(-place, 0));
  }
  if (rounded == 0) return "0";
  return fmt::format("{:.{}e}", rounded, std::max(exponent_of(rounded * (1 + 1e-15)) - place, 0));
}

std::string resolved(double value, double error) { return resolved_beside(value, value, error); }

std::string resolved_error(double mean, double sd) { return resolved_beside(mean, sd, sd); }

std::string with_error(double value, double error) {
  return resolved(value, error) + " ± " + resolved_error(value, error);
}

std::string duration(double seconds) {
  return seconds < 1 ? fmt::format("{:.1f} ms", 1000 * seconds) : fmt::format("{:.1f} s", seconds);
}

}  // namespace inlier
