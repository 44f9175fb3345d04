// A figure as plain data, already laid out, so that any program can draw it.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace inlier {
namespace figure {

/// Lengths are CSS pixels, 96 to the inch, from the top left. These two are font sizes.
inline constexpr double title_size = 13;
inline constexpr double tick_size = 12;

struct Colour {
  std::uint32_t rgb = 0;
  double opacity = 1;
};
inline constexpr Colour no_colour{0, 0};

/// Its characters are never markup.
struct Run {
  /// `under` is a subscript that starts where the superscript before it does.
  enum class Level : std::uint8_t { base, subscript, superscript, under };
  std::string characters;
  Level level = Level::base;

  bool operator==(const Run&) const = default;
};
/// One line.
using Text = std::vector<Run>;

struct Style {
  Colour stroke = no_colour;
  Colour fill = no_colour;
  double width = 1;
  std::vector<double> dashes;  ///< Lengths on and off, in turn.
};

/// An arrow has its tip at the point.
enum class Marker : std::uint8_t {
  circle,
  square,
  triangle,
  diamond,
  cross,
  arrow_up,
  arrow_down,
  arrow_left,
  arrow_right
};
enum class Anchor : std::uint8_t { start, middle, end };

struct Mark {
  /// A NaN ends one piece of a line or an area. Areas fill by the even-odd rule.
  enum class Kind : std::uint8_t { line, area, points, text };

  Kind kind = Kind::line;
  std::string role;       ///< What it shows, such as "curve" or "flagged".
  std::vector<double> x;  ///< In the units of the panel's axes, as is `y`.
  std::vector<double> y;
  Style style;
  double size = 0;  ///< A marker's width, or a font size.
  Marker marker = Marker::circle;
  Text text;  ///< At the first point, centred on it vertically.
  Anchor anchor = Anchor::start;
};

struct Tick {
  double value = 0;
  Text label;
  bool minor = false;
};

struct Axis {
  double from = 0;  ///< At the left or the bottom; above `to` if the axis is flipped.
  double to = 1;
  bool log = false;
  std::vector<Tick> ticks;
  std::vector<Text> title;  ///< With any offset or factor that the ticks' labels leave out.
  double to_title = 0;      ///< From the frame.

  /// 0 at `from` and 1 at `to`. On a log axis, what is not positive lies infinitely far off.
  [[nodiscard]] double fraction(double value) const;
  [[nodiscard]] double value_at(double fraction) const;
};

struct Panel {
  double left = 0;
  double top = 0;
  double width = 0;
  double height = 0;
  Axis x;
  Axis y;
  std::vector<Text> title;  ///< Above it, from its left edge.
  std::vector<Mark> marks;  ///< Later ones on top. A frame cuts off lines and areas.
  bool framed = true;       ///< Not so for a legend or a diagram.
};

}  // namespace figure

struct Figure {
  std::string name;
  std::string caption;
  double width = 0;
  double height = 0;
  std::vector<figure::Panel> panels;

  /// A whole SVG file.
  [[nodiscard]] std::string svg() const;
};

}  // namespace inlier
