#include "figure/marks.hpp"

#include <cmath>

namespace inlier::figure {

Mark line(std::string role, std::span<const double> x, std::span<const double> y, Style style) {
  return {Mark::Kind::line,
          std::move(role),
          {x.begin(), x.end()},
          {y.begin(), y.end()},
          std::move(style)};
}

Mark area(std::string role, Style style) {
  return {.kind = Mark::Kind::area, .role = std::move(role), .style = std::move(style)};
}

Mark points(std::string role, Marker marker, double size, Style style) {
  return {Mark::Kind::points, std::move(role), {}, {}, std::move(style), size, marker};
}

Mark lettering(double x, double y, Text text, Anchor anchor, Colour colour, double size) {
  return {.kind = Mark::Kind::text,
          .x = {x},
          .y = {y},
          .style = {.fill = colour},
          .size = size,
          .text = std::move(text),
          .anchor = anchor};
}

Mark level_line(std::string role, const Panel& panel, double y, Style style) {
  return {Mark::Kind::line, std::move(role), {panel.x.from, panel.x.to}, {y, y}, std::move(style)};
}

Mark upright_line(std::string role, const Panel& panel, double x, Style style) {
  return {Mark::Kind::line, std::move(role), {x, x}, {panel.y.from, panel.y.to}, std::move(style)};
}

void add_point(Mark& mark, double x, double y) {
  mark.x.push_back(x);
  mark.y.push_back(y);
}

void add_segment(Mark& mark, double x0, double y0, double x1, double y1) {
  mark.x.insert(mark.x.end(), {x0, x1, gap_in_line});
  mark.y.insert(mark.y.end(), {y0, y1, gap_in_line});
}

void add_box(Mark& mark, double x0, double y0, double x1, double y1) {
  mark.x.insert(mark.x.end(), {x0, x1, x1, x0, gap_in_line});
  mark.y.insert(mark.y.end(), {y0, y0, y1, y1, gap_in_line});
}

Panel canvas(double width, double height) {
  return {.width = width, .height = height, .x = {0, width}, .y = {height, 0}, .framed = false};
}

}  // namespace inlier::figure
