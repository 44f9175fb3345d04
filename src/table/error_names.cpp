#include "table/error_names.hpp"

#include <algorithm>
#include <array>

#include "support/text.hpp"
#include "table/units.hpp"

namespace inlier::table {
namespace {

using Side = ErrorName::Side;
template <std::size_t size>
using Words = std::array<std::string_view, size>;

constexpr Words<6> lone_words = {"err", "error", "errors", "sigma", "uncertainty", "unc"};
constexpr Words<13> suffixes = {"err",          "error", "_err", "_error",  "_errors",
                                "_sigma",       "_sig",  "_sd",  "_stderr", "_unc",
                                "_uncertainty", "_std",  "_se"};
constexpr Words<11> prefixes = {"e_",   "err_", "error_", "sigma_", "sig_", "sd_",
                                "unc_", "d_",   "d",      "err",    "σ_"};
constexpr Words<8> below = {"_low", "_lo", "_lower", "_minus", "_neg", "_down", "_", "2"};
constexpr Words<8> above = {"_high", "_hi", "_upper", "_plus", "_pos", "_up", "+", "1"};

void add_readings(std::string_view name, Side side, std::vector<ErrorName>& found) {
  if (std::ranges::contains(lone_words, name)) {
    found.push_back({"", side});
    return;
  }
  for (const std::string_view suffix : suffixes) {
    if (name.ends_with(suffix) && name != suffix) {
      found.push_back({std::string(name.substr(0, name.size() - suffix.size())), side});
    }
  }
  for (const std::string_view prefix : prefixes) {
    if (name.starts_with(prefix) && name != prefix) {
      found.push_back({std::string(name.substr(prefix.size())), side});
    }
  }
  if (name.size() == 2 && name.front() == 's') found.push_back({std::string(name.substr(1)), side});
}

}  // namespace

std::string plain_name(std::string_view name) {
  std::string plain = lower_case(split_unit(name).name);
  std::ranges::replace_if(plain, [](char c) { return c == ' ' || c == '.' || c == '-'; }, '_');
  return plain;
}

std::vector<ErrorName> as_error(std::string_view name) {
  const std::string plain = plain_name(name);
  std::vector<ErrorName> found;
  add_readings(plain, Side::both, found);
  for (const auto& [side, words] : {std::pair(Side::below, below), std::pair(Side::above, above)}) {
    for (const std::string_view word : words) {
      if (!plain.ends_with(word)) continue;
      const std::string_view rest = std::string_view(plain).substr(0, plain.size() - word.size());
      // A digit marks a side only straight after "err", as the exoplanet archives write it.
      if ((word != "1" && word != "2") || (rest.ends_with("err") && rest != "err")) {
        add_readings(rest, side, found);
      }
    }
  }
  return found;
}

bool looks_like_correlation(std::string_view name) {
  const std::string plain = plain_name(name);
  return std::ranges::any_of(
      Words<5>{"rho_", "corr_", "correlation_", "cov_", "r_xy_"},
      [&](std::string_view start) { return (plain + '_').starts_with(start); });
}

}  // namespace inlier::table
