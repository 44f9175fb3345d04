// Arrows run from left to right. Every node has a lane of its own, along which they leave it, so
// that none crosses a node or any lettering, whatever the model.
#include "figure/diagram.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "figure/layout.hpp"
#include "figure/lettering.hpp"
#include "figure/marks.hpp"

namespace inlier::figure {
namespace {

using Kind = Diagram::Node::Kind;

constexpr double widest_statement = 230;
constexpr double widest_name = 130;
constexpr double between_nodes = 8;
constexpr double within_plate = 10;
constexpr double statement_spacing = line_spacing * tick_size;

Mark outline(Kind kind) {
  return area("node",
              {.stroke = kind == Kind::input ? grey : ink,
               .fill = kind == Kind::observed ? Colour{0xB9C7DB} : paper,
               .width = kind == Kind::input ? 1 : 1.3,
               .dashes = kind == Kind::expression ? std::vector{3.0, 2.0} : std::vector<double>()});
}

struct Placed {
  explicit Placed(const Diagram::Node& of)
      : node(of), name(wrapped(of.name, title_size, widest_name, 3)) {
    for (const std::string& statement : of.statements) {
      std::ranges::move(wrapped(plain(statement), tick_size, widest_statement, 8),
                        std::back_inserter(statements));
    }
    const bool boxed = of.kind == Kind::input;
    height = static_cast<double>(name.size()) * line_spacing * title_size + (boxed ? 7 : 17);
    width = std::max(height, width_of(name, title_size) + (boxed ? 10 : height / 2));
  }

  [[nodiscard]] bool observed() const { return node.kind == Kind::observed; }
  [[nodiscard]] double lane() const {
    return between_nodes +
           std::max(height, statement_spacing * static_cast<double>(statements.size()));
  }

  const Diagram::Node& node;
  std::vector<Text> name;
  std::vector<Text> statements;
  double width = 0;
  double height = 0;
  std::size_t column = 0;
  double left = 0;
  double middle = 0;
};

class Drawing {
 public:
  explicit Drawing(const Diagram& diagram)
      : diagram_(diagram), placed_(diagram.nodes.begin(), diagram.nodes.end()) {
    place_columns();
    place_lanes();
  }

  Panel finish() && {
    for (const Placed& child : placed_) add_arrows(child);
    for (const Placed& own : placed_) add_node(own);
    for (const std::string& condition : diagram_.conditions) {
      const std::vector<Text> lines = wrapped(plain(condition), tick_size, width_, 4);
      const double height = statement_spacing * static_cast<double>(lines.size());
      add_lines(lines, 0, bottom_ + height / 2 + 4, Anchor::start, tick_size);
      bottom_ += height + 4;
    }
    Panel panel = canvas(width_, bottom_);
    panel.marks = std::move(marks_);
    return panel;
  }

 private:
  void place_columns() {
    std::size_t last = 0;
    double statements = 0;
    for (Placed& own : placed_) {
      for (const std::size_t parent : own.node.parents) {
        own.column = std::max(own.column, placed_[parent].column + 1);
      }
      if (own.observed()) continue;
      last = std::max(last, own.column + 1);
      statements = std::max(statements, width_of(own.statements, tick_size));
    }
    std::vector<double> widths(last + 1);
    for (Placed& own : placed_) {
      if (own.observed()) own.column = last;
      widths[own.column] = std::max(widths[own.column], own.width);
    }
    statements_edge_ = within_plate + statements;
    gap_ = std::min(44 + 2.0 * static_cast<double>(placed_.size()), 110.0);
    double left = statements_edge_ + 8;
    for (const double width : widths) {
      column_lefts_.push_back(left);
      left += width + gap_;
    }
    width_ = std::max(left - gap_ + within_plate, 300.0);
    for (Placed& own : placed_) {
      own.left = column_lefts_[own.column] + (widths[own.column] - own.width) / 2;
      if (!own.observed()) continue;
      width_ = std::max(
          width_, own.left + own.width + 8 + width_of(own.statements, tick_size) + within_plate);
    }
  }

  static void stack(std::span<Placed* const> nodes, double top) {
    for (Placed* own : nodes) {
      own->middle = top + own->lane() / 2;
      top += own->lane();
    }
  }
  static double height_of(std::span<Placed* const> nodes) {
    double height = 0;
    for (const Placed* own : nodes) height += own->lane();
    return height;
  }
  void add_loose(std::span<Placed* const> nodes) {
    stack(nodes, bottom_);
    bottom_ += height_of(nodes);
  }

  // The observed nodes have the last column to themselves, so they share the others' lanes.
  void add_plate(std::size_t plate) {
    std::vector<Placed*> members;
    std::vector<Placed*> observed;
    double right = 0;
    for (Placed& own : placed_) {
      if (own.node.plate != plate) continue;
      (own.observed() ? observed : members).push_back(&own);
      right = std::max(right, own.observed() ? width_ : own.left + own.width + within_plate);
    }
    if (right == 0) return;
    const double top = bottom_ + 4;
    const double height = std::max(height_of(members), height_of(observed));
    for (const auto* nodes : {&members, &observed}) {
      stack(*nodes, top + 4 + (height - height_of(*nodes)) / 2);
    }
    bottom_ = top + height + statement_spacing + 6;
    add_box(marks_.emplace_back(area("plate", {.stroke = grey, .fill = {0xF6F6F6}})), 0, top, right,
            bottom_);
    marks_.push_back(
        lettering(within_plate / 2, bottom_ - statement_spacing / 2 - 2,
                  shortened(plain(diagram_.plates[plate]), tick_size, right - within_plate),
                  Anchor::start, {0x555555}));
    bottom_ += 4;
  }

  // Of the single nodes, those that feed only the observed go below their plate until both sides
  // are even.
  void place_lanes() {
    std::vector<bool> feeds_others(placed_.size());
    for (const Placed& own : placed_) {
      for (const std::size_t parent : own.node.parents) {
        if (!own.observed()) feeds_others[parent] = true;
      }
    }
    const auto others =
        std::ranges::count_if(placed_, [](const Placed& own) { return own.node.plate != 0U; });
    std::vector<Placed*> above;
    std::vector<Placed*> below;
    for (std::size_t i = placed_.size(); i-- > 0;) {
      if (placed_[i].node.plate) continue;
      std::vector<Placed*>& side =
          !feeds_others[i] && 2 * std::ssize(below) + 1 < others ? below : above;
      side.insert(side.begin(), &placed_[i]);
    }
    add_loose(above);
    for (std::size_t plate = diagram_.plates.size(); plate-- > 0;) add_plate(plate);
    add_loose(below);
  }

  void add_arrows(const Placed& child) {
    if (child.node.parents.empty()) return;
    constexpr int steps = 16;
    constexpr double head = 8;
    const double bend = column_lefts_[child.column] - gap_;
    Mark shafts = line("edge", {}, {}, {.stroke = {0x444444}, .width = 1});
    for (const std::size_t index : child.node.parents) {
      const Placed& parent = placed_[index];
      add_point(shafts, parent.left + parent.width, parent.middle);
      // A Bézier curve that leaves and arrives level.
      for (int step = 0; step <= steps; ++step) {
        const double t = 1.0 * step / steps;
        add_point(shafts, bend + (gap_ - head) * t * (1.8 - t * (2.4 - 1.6 * t)),
                  std::lerp(parent.middle, child.middle, t * t * (3 - 2 * t)));
      }
      add_point(shafts, child.left - head, child.middle);
      add_point(shafts, gap_in_line, gap_in_line);
    }
    Mark tip = area("edge", {.fill = shafts.style.stroke});
    tip.x = {child.left, child.left - head - 1, child.left - head - 1};
    tip.y = {child.middle, child.middle - 4, child.middle + 4};
    marks_.insert(marks_.end(), {std::move(shafts), std::move(tip)});
  }

  void add_lines(const std::vector<Text>& lines, double x, double middle, Anchor anchor,
                 double size) {
    double y = middle - line_spacing * size * (static_cast<double>(lines.size()) - 1) / 2;
    for (const Text& text : lines) {
      marks_.push_back(lettering(x, y, text, anchor, ink, size));
      y += line_spacing * size;
    }
  }

  void add_node(const Placed& own) {
    Mark shape = outline(own.node.kind);
    const double radius = own.height / 2;
    if (own.node.kind == Kind::input) {
      add_box(shape, own.left, own.middle - radius, own.left + own.width, own.middle + radius);
    } else {
      for (const double side : {1, -1}) {
        const double centre = own.left + own.width / 2 + side * (own.width / 2 - radius);
        for (int step = 0; step <= 20; ++step) {
          const double angle = std::numbers::pi * step / 20;
          add_point(shape, centre + side * radius * std::sin(angle),
                    own.middle - side * radius * std::cos(angle));
        }
      }
    }
    marks_.push_back(std::move(shape));
    add_lines(own.name, own.left + own.width / 2, own.middle, Anchor::middle, title_size);
    if (own.observed()) {
      add_lines(own.statements, own.left + own.width + 8, own.middle, Anchor::start, tick_size);
      return;
    }
    add_lines(own.statements, statements_edge_, own.middle, Anchor::end, tick_size);
    if (own.column == 0) return;
    Mark leader = line("leader", {}, {}, {.stroke = grey, .width = 0.8, .dashes = {1, 3}});
    add_segment(leader, statements_edge_ + 6, own.middle, own.left - 12, own.middle);
    marks_.push_back(std::move(leader));
  }

  const Diagram& diagram_;
  std::vector<Placed> placed_;
  std::vector<double> column_lefts_;
  double statements_edge_ = 0;
  double gap_ = 0;  ///< Between columns.
  double width_ = 0;
  double bottom_ = 0;
  std::vector<Mark> marks_;
};

}  // namespace

Figure model_figure(const Diagram& diagram) {
  return arranged("model",
                  "The model as a graph. Open nodes are unknown and shaded ones observed; dashed "
                  "ones are expressions, and boxes are columns. What lies in a plate is repeated.",
                  {{Drawing(diagram).finish()}});
}

}  // namespace inlier::figure
