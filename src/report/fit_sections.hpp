// What is said of a fit, in text and on its page.
#pragma once

#include <cstdint>

#include "fit/contents.hpp"
#include "report/text_table.hpp"

namespace inlier::report {

/// The most to show of each long list.
struct Folding {
  std::size_t elements = SIZE_MAX;  ///< Of one vector.
  std::size_t outliers = SIZE_MAX;
  std::size_t columns = SIZE_MAX;
  std::size_t modes = SIZE_MAX;
  std::string_view rest;  ///< What lists the other outliers.
};

Section parameter_section(const Fit::Contents& fit, const SummaryStyle& style,
                          const Folding& folding);
Section mode_section(const Fit::Contents& fit, const SummaryStyle& style, const Folding& folding);
Section outlier_section(const Fit::Contents& fit, const Folding& folding);
/// These three are whole lines, or empty.
std::string format_goodness_of_fit(const Fit::Contents& fit);
std::string evidence_section(const std::optional<Evidence>& found);
std::string sampler_line(const Fit::Contents& fit);
std::string_view verdict_line(const Fit::Contents& fit);

}  // namespace inlier::report
