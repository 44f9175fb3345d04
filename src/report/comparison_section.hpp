// What is said of a comparison, in text and on its page.
#pragma once

#include "inlier/compare.hpp"
#include "report/text_table.hpp"

namespace inlier::report {

/// Without its folder, unless that is all that tells it from another.
std::string short_name(const Comparison& comparison, const std::string& name);

/// If `brief`, with short names and without the time taken.
Section ranking_section(const Comparison& comparison, bool brief);
std::string_view verdict_line(const Comparison& comparison);

}  // namespace inlier::report
