#include "figure/text_plot.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "figure/lettering.hpp"
#include "figure/markup.hpp"
#include "figure/smoothing.hpp"
#include "figure/view.hpp"
#include "support/text.hpp"

namespace inlier::figure {
namespace {

constexpr std::size_t columns = 64;
constexpr std::size_t lines = 14;
constexpr std::size_t gutter = 9;
constexpr char32_t braille = 0x2800;

std::size_t cell_of(double fraction, std::size_t cells) {
  return static_cast<std::size_t>(std::clamp(fraction, 0.0, 1 - 1e-9) * static_cast<double>(cells));
}

class Sheet {
 public:
  // The ticks are chosen as for a panel whose letters are 8 by 16 pixels.
  explicit Sheet(const Scene& scene)
      : panel_(panel_of(8 * columns, 16 * lines, x_view(scene), y_view(scene))),
        cells_(lines, std::u32string(columns, ' ')) {}

  // A Braille character has two dots across and four down.
  void add_dot(double across, double up) {
    constexpr std::array<char32_t, 8> bits = {0x40, 0x80, 0x04, 0x20, 0x02, 0x10, 0x01, 0x08};
    if (!inside(across) || !inside(up)) return;
    const std::size_t x = cell_of(across, 2 * columns);
    const std::size_t y = cell_of(up, 4 * lines);
    char32_t& cell = cells_[y / 4][x / 2];
    if (cell == ' ' || cell >= braille) cell = std::max(cell, braille) | bits.at(y % 4 * 2 + x % 2);
  }

  void add_curve(const Scene& scene) {
    for (std::size_t row = 0; row < scene.y.size() && scene.curves.empty(); ++row) {
      add_dot(panel_.x.fraction(scene.x[row]), panel_.y.fraction(scene.fitted[row]));
    }
    for (const Curve& curve : scene.curves) {
      for (std::size_t i = 0; i < curve.x.size(); ++i) {
        add_dot(panel_.x.fraction(curve.x[i]), panel_.y.fraction(curve.mean[i]));
      }
    }
  }

  // A crowd leaves the curve uncovered, and its outliers the good rows.
  void add_rows(const Scene& scene, bool flagged) {
    for (std::size_t row = 0; row < scene.y.size(); ++row) {
      if (!scene.has(row) || scene.flagged(row) != flagged) continue;
      const double up = panel_.y.fraction(scene.y[row]);
      char32_t& cell =
          cells_[cell_of(up, lines)][cell_of(panel_.x.fraction(scene.x[row]), columns)];
      if (cell != ' ' && scene.count > 2 * columns) continue;
      cell = flagged ? U'x' : U'o';
      if (!inside(up)) cell = up > 1 ? U'↑' : U'↓';
    }
  }

  [[nodiscard]] std::string text(std::string_view key) const {
    std::vector<std::string> labels(lines);
    for (const Tick& tick : panel_.y.ticks) {
      if (!tick.label.empty()) {
        labels[cell_of(panel_.y.fraction(tick.value), lines)] = flattened(tick.label);
      }
    }
    std::string text = fmt::format("  {}\n", title_of(panel_.y));
    for (std::size_t line = lines; line-- > 0;) {
      const std::u32string& cells = cells_[line];
      text += fmt::format("{:>{}} {}{}\n", labels[line], gutter, labels[line].empty() ? "│" : "┤",
                          utf8(cells.substr(0, cells.find_last_not_of(' ') + 1)));
    }
    std::u32string rule(columns, U'─');
    std::u32string numbers;
    for (const Tick& tick : panel_.x.ticks) {
      const std::u32string label = code_points(flattened(tick.label));
      const std::size_t at = cell_of(panel_.x.fraction(tick.value), columns);
      if (label.empty() || gutter + 2 + at <= numbers.size() + label.size() / 2) continue;
      rule[at] = U'┬';
      numbers.resize(gutter + 2 + at - label.size() / 2, ' ');
      numbers += label;
    }
    return fmt::format("{0}{1:{2}} └{3}\n{4}\n{1:{2}}  {5:>{6}}\n  {7}\n", text, "", gutter,
                       utf8(rule), utf8(numbers), title_of(panel_.x), columns, key);
  }

 private:
  static std::string title_of(const Axis& axis) {
    std::string title;
    for (const Text& line : axis.title) title += flattened(line);
    return printable(title);
  }

  Panel panel_;
  std::vector<std::u32string> cells_;  ///< From the bottom up.
};

}  // namespace

std::string text_plot(const Scene& scene) {
  Sheet sheet(scene);
  sheet.add_curve(scene);
  sheet.add_rows(scene, /*flagged=*/false);
  sheet.add_rows(scene, /*flagged=*/true);
  return sheet.text(scene.weighs ? "⠒⠒ fit   o data   x outlier" : "⠒⠒ fit   o data");
}

std::string sparkline(std::span<const double> draws) {
  constexpr std::u32string_view bars = U"▁▂▃▄▅▆▇█";
  const std::vector<double> sorted = sorted_copy(draws);
  std::u32string line;
  if (sorted.empty()) return "";
  for (const double height : histogram(sorted, bulk_of(sorted), 10)) {
    line += bars[cell_of(height, bars.size())];
  }
  return utf8(line);
}

}  // namespace inlier::figure
