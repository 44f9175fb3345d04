// Adds findings to a verdict. A check gives a code and values; the wording is in one table.
#pragma once

#include <string_view>

#include "inlier/summary.hpp"

namespace inlier {

/// `code` is a key of the table in diagnostics.cpp, and `values` has the fields of its pattern.
void add_diagnostic(Verdict& verdict, std::string_view code, Diagnostic::Values values = {});

/// For the notes of a reader, which arrive as text.
void add_data_notes(Verdict& verdict, const std::vector<std::string>& notes);

/// With the diagnostics of both.
Verdict merge_verdicts(Verdict first, const Verdict& second);

}  // namespace inlier
