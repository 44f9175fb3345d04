// Fills in what a model leaves out. The result is text, and the fit is of that text alone.
#pragma once

#include <array>
#include <map>
#include "defaults/far_rows.hpp"
#include "inlier/options.hpp"
#include "inlier/summary.hpp"
#include "language/syntax.hpp"

namespace inlier::defaults {

struct Completion {
  std::optional<std::string> text;  ///< Nothing if nothing was left out.
  Verdict verdict;
  std::optional<std::string> obstacle_to_evidence;
  std::optional<FarRows> far_rows;  ///< Nothing where that rule does not apply.
  /// By name, the parameters whose profile likelihood stays level below the estimate, or above.
  std::map<std::string, std::array<bool, 2>> open_ends;
  std::uint64_t evaluations = 0;
};

/// `far_rows`, if given, takes the place of the rule's own.
Completion complete(const language::Syntax& written, const Table& table, model::Contents contents,
                    const Options& options, const FarRows* far_rows = nullptr);

}  // namespace inlier::defaults
