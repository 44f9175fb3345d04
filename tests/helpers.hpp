// What many tests share.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "inlier/inlier.hpp"
#include "slow_test.hpp"

namespace inlier::test {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;

std::filesystem::path in_project(const std::string& relative);
std::string contents(const std::filesystem::path& file);
Table table_of(const std::string& text, const ReadOptions& options = {});
/// The numbers of the column with this name.
const std::vector<double>& column_in(const Table& table, const std::string& name);
/// From axes such as "x=0:10:11" and "rv.t=0:9:50".
Table grid_of(const std::vector<std::string>& axes);
Table line_table();
Model line_model(const std::string& name);
Table gp_table();
Model gp_model(const std::string& kernel);
std::vector<std::size_t> outlier_rows(const Fit& fit);
std::vector<std::string> get_codes(const Verdict& verdict);

Evidence evidence_of(const Fit& fit);
/// That the fit is sound, and its log Z good to 0.01 and within three and a half errors of this.
void expect_evidence(const Fit& fit, double log_z, bool is_poor_fit = false);
/// That it has no problem, or only that of a poor fit.
void expect_sound(const Fit& fit, bool is_poor_fit = false);

/// The points of all the marks with this role, without the gaps between pieces.
struct Plotted {
  std::vector<double> x;
  std::vector<double> y;
};
Plotted points_of(const figure::Panel& panel, const std::string& role);
/// Every piece of text in it, a line each.
std::string lettering_of(const Figure& figure);

/// The message of the Error that this throws, or "no error".
std::string error_of(const std::function<void()>& action);

/// A new folder, removed at the end of the test.
class Scratch {
 public:
  Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch();

  std::filesystem::path operator/(const std::string& name) const { return folder_ / name; }
  void write(const std::string& name, const std::string& text) const;
  /// Every file and folder in it, sorted.
  [[nodiscard]] std::vector<std::string> listing() const;

 private:
  std::filesystem::path folder_;
};

}  // namespace inlier::test
