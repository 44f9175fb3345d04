// What identifies a saved fit. docs/command.md describes the format.
#pragma once

#include <fmt/format.h>

#include <filesystem>
#include <string_view>

#include "inlier/error.hpp"

namespace inlier::store {

inline constexpr int format_version = 1;
/// Every summary.json begins with it.
inline constexpr std::string_view json_signature = R"({"program":"inlier")";

inline constexpr std::string_view summary_file = "summary.json";
inline constexpr std::string_view model_file = "model.inlier";
inline constexpr std::string_view draws_file = "draws.csv";
inline constexpr std::string_view points_file = "points.csv";
/// These two come only with an evidence.
inline constexpr std::string_view dead_points_file = "nested_dead-birth.txt";
inline constexpr std::string_view dead_names_file = "nested.paramnames";
/// Only with a covariance.
inline constexpr std::string_view correlations_file = "correlations.csv";
/// A fit may lack the first, and has the second only if the first lists columns for it.
inline constexpr std::string_view options_file = "figure_options.json";
inline constexpr std::string_view overlay_file = "overlay.csv";

inline constexpr std::string_view comparison_file = "comparison.json";
inline constexpr std::string_view comparison_signature = R"({"models":[{"program":"inlier")";

inline constexpr std::string_view catalogue_file = "catalogue.json";
inline constexpr std::string_view journal_file = "groups.journal";
inline constexpr std::string_view results_file = "results.csv";

inline void refuse_later_format(const std::filesystem::path& folder, std::int64_t format) {
  if (format <= format_version) return;
  throw Error(fmt::format("'{}' has format {}, from a later release of inlier; this one reads {}",
                          folder.string(), format, format_version));
}

[[noreturn]] inline void fail_as_damaged(const std::filesystem::path& file,
                                         std::string_view problem) {
  throw Error(fmt::format("{}: {}. The saved fit is damaged.", file.string(), problem));
}

}  // namespace inlier::store
