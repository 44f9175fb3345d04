#include "figure/layout.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

#include "figure/lettering.hpp"
#include "figure/marks.hpp"

namespace inlier::figure {
namespace {

constexpr double outer_margin = 8;
constexpr double between_panels = 12;
constexpr double below_a_title = 7;
constexpr double key_height = 20;
constexpr double between_keys = 8;
constexpr double narrowest_legend = 300;

double height_of(const std::vector<Text>& lines) {
  return static_cast<double>(lines.size()) * line_spacing * title_size;
}

double depth_of_labels(const Axis& axis, bool upright) {
  double depth = 0;
  for (const Tick& tick : axis.ticks) {
    if (tick.label.empty()) continue;
    const double own = upright ? width_of(tick.label, tick_size) : line_spacing * tick_size;
    depth = std::max(depth, to_labels + own + 4);
  }
  return axis.title.empty() ? depth : std::max(depth, to_labels);
}

double sample_width(const Mark& sample) { return sample.kind == Mark::Kind::points ? 12 : 24; }

Mark placed(Mark sample, double left, double middle) {
  const double right = left + sample_width(sample);
  sample.role = "key";
  sample.x = sample.y = {};
  if (sample.kind == Mark::Kind::area) {
    add_box(sample, left, middle - 6, right, middle + 6);
  } else if (sample.kind == Mark::Kind::line) {
    add_segment(sample, left, middle, right, middle);
  } else {
    add_point(sample, (left + right) / 2, sample.marker == Marker::arrow_up ? middle - 7 : middle);
  }
  return sample;
}

Panel legend_of(const std::vector<Key>& keys, double width) {
  std::vector<Mark> marks;
  double x = 0;
  double y = key_height / 2;
  for (const Key& key : keys) {
    double samples = 5;
    for (const Mark& sample : key.samples) samples += sample_width(sample);
    const Text label = shortened(key.label, tick_size, width - samples);
    // Most fonts are narrower than measured, which leaves the rest of the gap.
    const double whole = samples + width_of(label, tick_size);
    if (x > 0 && x + whole > width) {
      x = 0;
      y += key_height;
    }
    marks.push_back(lettering(x + samples, y, label, Anchor::start));
    double left = x;
    for (const Mark& sample : key.samples) {
      marks.push_back(placed(sample, left, y));
      left += sample_width(sample);
    }
    x += whole + between_keys;
  }
  Panel panel = canvas(width, y + key_height / 2);
  panel.marks = std::move(marks);
  return panel;
}

// Returns the figure's width.
double place_columns(Rows& rows) {
  double right = 0;
  double left = outer_margin;
  for (std::size_t column = 0;; ++column) {
    std::vector<Panel*> panels;
    for (std::vector<Panel>& row : rows) {
      if (column < row.size()) panels.push_back(&row[column]);
    }
    if (panels.empty()) return right + outer_margin;
    // The titles in a column line up.
    double to_titles = 0;
    double titles = 0;
    double depth = 0;
    for (const Panel* panel : panels) {
      const double labels = depth_of_labels(panel->y, /*upright=*/true);
      if (!panel->y.title.empty()) to_titles = std::max(to_titles, labels);
      titles = std::max(titles, height_of(panel->y.title));
      depth = std::max({depth, labels, to_titles + titles});
    }
    double edge = 0;
    for (Panel* panel : panels) {
      panel->y.to_title = to_titles;
      panel->left = std::ceil(left + depth);
      edge = std::max(edge, panel->left + panel->width);
      right = std::max({right, edge, panel->left + width_of(panel->title, title_size)});
    }
    left = edge + between_panels;
  }
}

// Returns the figure's height.
double place_rows(Rows& rows, double top) {
  for (std::size_t i = 0; i < rows.size(); ++i) {
    double above = 0;
    for (std::size_t column = 0; column < rows[i].size(); ++column) {
      const Panel& panel = rows[i][column];
      if (panel.title.empty() || (i > 0 && column >= rows[i - 1].size())) continue;
      above = std::max(above, height_of(panel.title) + below_a_title);
    }
    double bottom = 0;
    for (Panel& panel : rows[i]) {
      panel.top = std::ceil(top + above);
      panel.x.to_title = depth_of_labels(panel.x, /*upright=*/false);
      bottom =
          std::max(bottom, panel.top + panel.height + panel.x.to_title + height_of(panel.x.title));
    }
    top = bottom + between_panels;
  }
  return top - between_panels + outer_margin;
}

}  // namespace

void add_keys(std::vector<Key>& legend, std::vector<Key> keys) {
  for (Key& key : keys) {
    if (!std::ranges::contains(legend, key.label, &Key::label)) legend.push_back(std::move(key));
  }
}

void add_warning(Figure& figure, std::string_view warning) {
  Panel& panel = figure.panels.emplace_back(canvas(figure.width, key_height));
  panel.top = figure.height - outer_margin / 2;
  panel.marks = {lettering(figure.width / 2, key_height / 2, plain(warning), Anchor::middle,
                           vermilion, title_size)};
  figure.height += key_height;
}

Figure arranged(std::string name, std::string caption, Rows rows, const std::vector<Key>& legend) {
  Figure figure{std::move(name), std::move(caption), std::ceil(place_columns(rows))};
  std::optional<Panel> keys;
  double top = outer_margin + 2;
  if (!legend.empty()) {
    const double left = rows.front().front().left;
    figure.width = std::max(figure.width, left + narrowest_legend + outer_margin);
    keys = legend_of(legend, figure.width - left - outer_margin);
    keys->left = left;
    keys->top = outer_margin / 2;
    top = keys->top + keys->height + outer_margin;
  }
  figure.height = std::ceil(place_rows(rows, top));
  for (std::vector<Panel>& row : rows) std::ranges::move(row, std::back_inserter(figure.panels));
  if (keys) figure.panels.push_back(std::move(*keys));
  return figure;
}

}  // namespace inlier::figure
