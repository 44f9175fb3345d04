#include "figure/svg.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "figure/layout.hpp"
#include "figure/lettering.hpp"
#include "figure/marks.hpp"
#include "figure/markup.hpp"

namespace inlier::figure {
namespace {

// In panels. Renderers lose precision, or spend long on dashes, further off than this.
constexpr double farthest = 30;

// Of the digits and signs of Helvetica, against those that are measured.
constexpr double usual_narrowing = 0.83;

struct Point {
  double x = 0;
  double y = 0;
};

std::string paint(std::string_view attribute, Colour colour) {
  if (colour.opacity == 0) return fmt::format(R"( {}="none")", attribute);
  const std::string opaque = fmt::format(R"( {}="#{:06x}")", attribute, colour.rgb);
  return colour.opacity == 1
             ? opaque
             : fmt::format(R"({} {}-opacity="{:.2g}")", opaque, attribute, colour.opacity);
}

std::string attributes_of(const Style& style) {
  std::string text = paint("fill", style.fill);
  if (style.stroke.opacity == 0) return text;
  text += fmt::format(R"({} stroke-width="{:.3g}")", paint("stroke", style.stroke), style.width);
  if (style.dashes.empty()) return text;
  return fmt::format(R"({} stroke-dasharray="{}")", text, fmt::join(style.dashes, " "));
}

// What follows a move to the marker's point.
std::string outline_of(Marker marker, double size) {
  const double r = size / 2;
  const auto arrow = [&](double x, double y) {
    // From the tip, (x, y) leads back along the shaft.
    const auto at = [&](double back, double side) {
      return fmt::format("{:.3g} {:.3g}", r * (back * x + side * y), r * (back * y + side * x));
    };
    return fmt::format("l{} {} {} {} {} {}z", at(1.6, 1), at(0, -0.7), at(1.5, 0), at(0, -0.6),
                       at(-1.5, 0), at(0, -0.7));
  };
  switch (marker) {
    case Marker::circle:
      return fmt::format(
          "m-{0:.3g} 0a{0:.3g} {0:.3g} 0 1 0 {1:.3g} 0 {0:.3g} {0:.3g} 0 1 0-{1:.3g} 0z", r, size);
    case Marker::square:
      return fmt::format("m-{0:.3g}-{0:.3g}h{1:.3g}v{1:.3g}h-{1:.3g}z", 0.9 * r, 1.8 * r);
    case Marker::triangle:
      return fmt::format("m0-{:.3g}l{:.3g} {:.3g}h-{:.3g}z", 1.3 * r, 1.15 * r, size, 2.3 * r);
    case Marker::diamond:
      return fmt::format("m0-{0:.3g}l{0:.3g} {0:.3g}-{0:.3g} {0:.3g}-{0:.3g}-{0:.3g}z", 1.2 * r);
    case Marker::cross:
      return fmt::format("m-{0:.3g}-{0:.3g}l{1:.3g} {1:.3g}m0-{1:.3g}l-{1:.3g} {1:.3g}", r, size);
    case Marker::arrow_up: return arrow(0, 1);
    case Marker::arrow_down: return arrow(0, -1);
    case Marker::arrow_left: return arrow(1, 0);
    default: return arrow(-1, 0);
  }
}

class PanelWriter {
 public:
  PanelWriter(std::string& out, const Panel& panel, std::string id)
      : out_(out), panel_(panel), id_(std::move(id)) {}

  void write() {
    const std::string box = fmt::format(R"(<rect x="{}" y="{}" width="{}" height="{}")",
                                        panel_.left, panel_.top, panel_.width, panel_.height);
    out_ += panel_.framed ? R"(<g class="panel">)" : "<g>";
    if (panel_.framed) out_ += fmt::format(R"(<clipPath id="{}">{}/></clipPath>)", id_, box);
    for (const Mark& mark : panel_.marks) write(mark);
    if (panel_.framed) {
      out_ += fmt::format("{}{}/>\n", box, attributes_of(frame_style()));
      write_ticks();
      write_titles();
    }
    out_ += "</g>\n";
  }

 private:
  static Style frame_style() { return {.stroke = {0x444444}, .width = 0.8}; }

  [[nodiscard]] Point place(double x, double y) const {
    return {
        panel_.left + panel_.width * std::clamp(panel_.x.fraction(x), -farthest, farthest),
        panel_.top + panel_.height * (1 - std::clamp(panel_.y.fraction(y), -farthest, farthest))};
  }

  // To a tenth of a pixel. There may be 100,000 of these, and integers print fastest.
  void write(char lead, Point point) {
    for (const double value : {point.x, point.y}) {
      const long tenths = std::lround(10 * value);
      out_ += std::exchange(lead, ' ');
      if (tenths < 0) out_ += '-';
      out_ += fmt::format_int(std::abs(tenths) / 10).c_str();
      if (tenths % 10 != 0) out_ += {'.', static_cast<char>('0' + std::abs(tenths) % 10)};
    }
  }

  void write(const Mark& mark) {
    if (mark.x.empty()) return;
    if (mark.kind == Mark::Kind::text) {
      write_text(mark.text, place(mark.x[0], mark.y[0]), mark.size, mark.anchor,
                 paint("fill", mark.style.fill));
      return;
    }
    out_ += fmt::format(R"(<path class="{}")", escaped(mark.role));
    if (mark.kind == Mark::Kind::points) {
      write_points(mark);
    } else {
      write_pieces(mark);
    }
    out_ += "\"/>\n";
  }

  void write_points(const Mark& mark) {
    // A round cap on the shortest of lines is a dot in a third of the bytes.
    const bool dots = mark.marker == Marker::circle && mark.style.stroke.opacity == 0;
    const std::string outline = dots ? "h.01" : outline_of(mark.marker, mark.size);
    out_ += dots ? attributes_of({.stroke = mark.style.fill, .width = mark.size}) +
                       R"( stroke-linecap="round")"
                 : attributes_of(mark.style);
    out_ += R"( d=")";
    for (std::size_t i = 0; i < mark.x.size(); ++i) {
      const Point point = place(mark.x[i], mark.y[i]);
      if (std::isnan(point.x + point.y)) continue;
      write('M', point);
      out_ += outline;
    }
  }

  void write_pieces(const Mark& mark) {
    const bool closed = mark.kind == Mark::Kind::area;
    if (panel_.framed) out_ += fmt::format(R"-( clip-path="url(#{})")-", id_);
    out_ += attributes_of(mark.style) + (closed ? R"( fill-rule="evenodd" d=")" : R"( d=")");
    bool drawing = false;
    for (std::size_t i = 0; i <= mark.x.size(); ++i) {
      const Point point = i < mark.x.size() ? place(mark.x[i], mark.y[i]) : Point{gap_in_line};
      const bool gap = std::isnan(point.x + point.y);
      if (!gap) write(drawing ? ' ' : 'M', point);
      if (gap && drawing && closed) out_ += 'z';
      drawing = !gap;
    }
  }

  // Baselines are set by hand, since many programs ignore those that SVG can name.
  void write_text(const Text& text, Point middle, double size, Anchor anchor,
                  std::string_view attributes = "") {
    constexpr std::array anchors = {"", R"( text-anchor="middle")", R"( text-anchor="end")"};
    constexpr std::array drops = {0.0, 0.25, -0.42, 0.36};
    if (text.empty()) return;
    out_ += fmt::format(R"(<text x="{:.1f}" y="{:.1f}" font-size="{}"{}{}>)", middle.x,
                        middle.y + 0.35 * size, size, anchors.at(static_cast<std::size_t>(anchor)),
                        attributes);
    double dropped = 0;
    const Run* last = text.data();
    for (const Run& run : text) {
      const double drop = size * drops.at(static_cast<std::size_t>(run.level));
      if (run.characters.empty()) continue;
      const double back =
          run.level == Run::Level::under ? usual_narrowing * width_of(Text{*last}, size) : 0;
      last = &run;
      out_ +=
          drop == 0 && dropped == 0
              ? escaped(run.characters)
              : fmt::format(R"(<tspan{} dy="{:.1f}" font-size="{}">{}</tspan>)",
                            back > 0 ? fmt::format(R"( dx="-{:.1f}")", back) : "", drop - dropped,
                            drop == 0 ? size : script_size * size, escaped(run.characters));
      dropped = drop;
    }
    out_ += "</text>\n";
  }

  void write_ticks() {
    const double bottom = panel_.top + panel_.height;
    std::string strokes;
    for (const Tick& tick : panel_.x.ticks) {
      const double x = place(tick.value, 0).x;
      strokes += fmt::format("M{:.1f} {}v{}", x, bottom, tick_length / (tick.minor ? 2 : 1));
      write_text(tick.label, {x, bottom + to_labels + line_spacing * tick_size / 2}, tick_size,
                 Anchor::middle);
    }
    for (const Tick& tick : panel_.y.ticks) {
      const double y = place(0, tick.value).y;
      strokes += fmt::format("M{} {:.1f}h-{}", panel_.left, y, tick_length / (tick.minor ? 2 : 1));
      write_text(tick.label, {panel_.left - to_labels, y}, tick_size, Anchor::end);
    }
    if (strokes.empty()) return;
    out_ += fmt::format("<path{} d=\"{}\"/>\n", attributes_of(frame_style()), strokes);
  }

  void write_titles() {
    constexpr double spacing = line_spacing * title_size;
    const auto first_line = [&](const std::vector<Text>& lines, double edge) {
      return edge - (static_cast<double>(lines.size()) - 0.5) * spacing;
    };
    Point at{panel_.left, first_line(panel_.title, panel_.top - 6)};
    for (const Text& text : panel_.title) {
      write_text(text, at, title_size, Anchor::start);
      at.y += spacing;
    }
    at = {panel_.left + panel_.width / 2,
          panel_.top + panel_.height + panel_.x.to_title + spacing / 2};
    for (const Text& text : panel_.x.title) {
      write_text(text, at, title_size, Anchor::middle);
      at.y += spacing;
    }
    at = {-panel_.top - panel_.height / 2,
          first_line(panel_.y.title, panel_.left - panel_.y.to_title)};
    for (const Text& text : panel_.y.title) {
      write_text(text, at, title_size, Anchor::middle, R"-( transform="rotate(-90)")-");
      at.y += spacing;
    }
  }

  std::string& out_;
  const Panel& panel_;
  std::string id_;
};

}  // namespace

std::string svg_element(const Figure& figure, std::string_view attributes) {
  std::string out = fmt::format(
      R"(<svg {0} width="{1}" height="{2}" viewBox="0 0 {1} {2}" role="img")"
      R"( font-family="Helvetica, Arial, 'Liberation Sans', sans-serif" stroke-linejoin="round"{3}>)"
      "\n<desc>{4}</desc>\n"
      R"(<rect width="{1}" height="{2}"{5}/>)"
      "\n",
      attributes, figure.width, figure.height, paint("fill", ink), escaped(figure.caption),
      paint("fill", paper));
  for (std::size_t i = 0; i < figure.panels.size(); ++i) {
    PanelWriter(out, figure.panels[i], fmt::format("{}-{}", escaped(figure.name), i)).write();
  }
  return out + "</svg>\n";
}

}  // namespace inlier::figure

std::string inlier::Figure::svg() const {
  return fmt::format("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<!-- {} -->\n{}",
                     figure::signature,
                     figure::svg_element(*this, R"(xmlns="http://www.w3.org/2000/svg")"));
}
