// The page of a fit, a check or a comparison, with its figures as files of their own.
#pragma once

#include <map>

#include "inlier/check.hpp"
#include "inlier/compare.hpp"
#include "report/subject.hpp"

namespace inlier::report {

inline constexpr std::string_view page_file = "report.html";

/// By path within a folder.
using Files = std::map<std::string, std::string>;

/// The paths that each kind may have.
std::vector<std::string> fit_paths(bool with_evidence);
std::vector<std::string> check_paths();
std::vector<std::string> comparison_paths();

Files fit_files(const Subject& subject);
/// Adds to `notes` what it could not draw.
Files check_files(const Check& check, const Subject& subject, std::vector<std::string>& notes);
/// Each model's own files go in its entry of `folders`.
Files comparison_files(const Comparison& comparison, const FigureOptions& options,
                       std::span<const std::string> folders, const std::atomic<bool>* interrupt);

}  // namespace inlier::report
