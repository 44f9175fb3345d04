#include "helpers.hpp"

#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <sstream>

#include "figure/lettering.hpp"

namespace inlier::test {

namespace fs = std::filesystem;

fs::path in_project(const std::string& relative) { return fs::path(PROJECT_DIRECTORY) / relative; }

std::string contents(const fs::path& file) {
  std::ostringstream text;
  text << std::ifstream(file, std::ios::binary).rdbuf();
  return text.str();
}

Table table_of(const std::string& text, const ReadOptions& options) {
  std::istringstream stream(text);
  return Table::read(stream, "data.csv", options);
}

const std::vector<double>& column_in(const Table& table, const std::string& name) {
  for (std::size_t i = 0; i < table.columns(); ++i) {
    if (table.column(i).name == name) return table.column(i).numbers;
  }
  throw std::out_of_range("there is no column " + name);
}

Table grid_of(const std::vector<std::string>& axes) { return grids(axes); }

Table line_table() { return Table::read(in_project("examples/line/line_outlier.dat")); }

Model line_model(const std::string& name) {
  return Model::read(in_project("examples/line/line_" + name + ".inlier"));
}

Table gp_table() { return Table::read(in_project("examples/gp/gp_seed.csv")); }

Model gp_model(const std::string& kernel) {
  return Model::read(in_project("examples/gp/gp_" + kernel + ".inlier"));
}

std::vector<std::string> get_codes(const Verdict& verdict) {
  std::vector<std::string> codes;
  for (const Diagnostic& diagnostic : verdict.diagnostics) codes.push_back(diagnostic.code);
  return codes;
}

Evidence evidence_of(const Fit& fit) {
  EXPECT_TRUE(fit.evidence());
  return fit.evidence().value_or(Evidence());
}

void expect_sound(const Fit& fit, bool is_poor_fit) {
  EXPECT_EQ(fit.verdict().problems.size(), is_poor_fit ? 1 : 0) << fit.summary();
  EXPECT_EQ(std::ranges::contains(get_codes(fit.verdict()), "poor_fit"), is_poor_fit);
}

void expect_evidence(const Fit& fit, double log_z, bool is_poor_fit) {
  const Evidence found = evidence_of(fit);
  expect_sound(fit, is_poor_fit);
  EXPECT_LE(found.error, 0.0101) << fit.summary();
  EXPECT_NEAR(found.log_z, log_z, 3.5 * found.error) << fit.summary();
}

std::vector<std::size_t> outlier_rows(const Fit& fit) {
  std::vector<std::size_t> rows;
  std::ranges::transform(fit.outliers(), std::back_inserter(rows), &Outlier::row);
  return rows;
}

Plotted points_of(const figure::Panel& panel, const std::string& role) {
  Plotted points;
  for (const figure::Mark& mark : panel.marks) {
    for (std::size_t i = 0; i < mark.x.size() && mark.role == role; ++i) {
      if (std::isnan(mark.x[i])) continue;
      points.x.push_back(mark.x[i]);
      points.y.push_back(mark.y[i]);
    }
  }
  return points;
}

std::string lettering_of(const Figure& figure) {
  std::string all;
  const auto add = [&](const figure::Text& text) { all.append(figure::flattened(text)) += '\n'; };
  for (const figure::Panel& panel : figure.panels) {
    for (const auto* lines : {&panel.title, &panel.x.title, &panel.y.title}) {
      std::ranges::for_each(*lines, add);
    }
    for (const figure::Mark& mark : panel.marks) {
      if (!mark.text.empty()) add(mark.text);
    }
  }
  return all;
}

std::string error_of(const std::function<void()>& action) {
  try {
    action();
  } catch (const Error& error) {
    return error.what();
  }
  return "no error";
}

Scratch::Scratch() {
  std::string pattern = (fs::temp_directory_path() / "inlier-test-XXXXXX").string();
  folder_ = mkdtemp(pattern.data());
}

Scratch::~Scratch() {
  std::error_code ignored;
  fs::remove_all(folder_, ignored);
}

void Scratch::write(const std::string& name, const std::string& text) const {
  fs::create_directories((folder_ / name).parent_path());
  std::ofstream(folder_ / name, std::ios::binary) << text;
}

std::vector<std::string> Scratch::listing() const {
  std::vector<std::string> names;
  for (const auto& entry : fs::recursive_directory_iterator(folder_)) {
    names.push_back(entry.path().lexically_relative(folder_).string());
  }
  std::ranges::sort(names);
  return names;
}

}  // namespace inlier::test
