#include "figure/scatter.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <tuple>

#include "figure/lettering.hpp"
#include "figure/marks.hpp"
#include "figure/thinning.hpp"
#include "support/text.hpp"

namespace inlier::figure {
namespace {

constexpr double shades = 10;
constexpr double dot_cell = 2.6;
constexpr std::size_t most_rings = 300;
constexpr std::size_t most_row_numbers = 12;
constexpr std::size_t most_group_keys = 16;
constexpr double number_size = 10.5;

double arrow_cell(const Scene& scene) { return scene.dense() ? 16 : 5; }

double marker_size(std::size_t rows) {
  if (rows <= 100) return 7;
  return rows <= 500 ? 5 : 3.6;
}

/// In pixels, about its centre.
struct Box {
  double x, y, half_width, half_height;

  [[nodiscard]] bool meets(const Box& other) const {
    return std::abs(x - other.x) < half_width + other.half_width &&
           std::abs(y - other.y) < half_height + other.half_height;
  }
  [[nodiscard]] bool holds(const Box& other) const {
    return std::abs(x - other.x) <= half_width - other.half_width &&
           std::abs(y - other.y) <= half_height - other.half_height;
  }
};

class Scatter {
 public:
  Scatter(Panel& panel, const Scene& scene, std::span<const double> y, const ScatterStyle& style)
      : panel_(panel),
        scene_(scene),
        y_(y),
        style_(style),
        size_(marker_size(scene.count)),
        cell_(scene.dense() ? dot_cell * style.coarseness : 0),
        good_(panel, cell_),
        flagged_(panel, cell_),
        marked_(panel, 2 * cell_),
        far_{CellGrid(panel, arrow_cell(scene)), CellGrid(panel, arrow_cell(scene))} {
    for (std::size_t row = 0; row < y.size(); ++row) {
      if (!scene.has(row) || std::isnan(y[row])) continue;
      const double across = panel.x.fraction(scene.x[row]);
      const double up = panel.y.fraction(y[row]);
      const bool flagged = scene.flagged(row) && !style.muted;
      outliers_ += flagged ? 1 : 0;
      CellGrid& near = flagged ? flagged_ : good_;
      const auto add_to = [&](CellGrid& grid) {
        grid.add(row, std::clamp(across, 0.0, 1.0), std::clamp(up, 0.0, 1.0));
      };
      add_to(inside(across) && inside(up) ? near : far_.at(flagged ? 1 : 0));
      if (!scene.marked.empty() && scene.marked[row]) add_to(marked_);
    }
  }

  std::vector<Key> draw() && {
    if (style_.error_bars && (!scene_.below.empty() || !scene_.sideways.empty())) add_error_bars();
    add_points(good_.spots(), "rows");
    add_points(flagged_.spots(), "flagged");
    add_keys();
    add_rings();
    if (style_.error_bars && !scene_.limit_side.empty()) add_limits();
    add_arrows();
    add_marked();
    if (style_.row_numbers) add_row_numbers();
    return std::move(keys_);
  }

 private:
  [[nodiscard]] bool grouped() const { return !scene_.group.empty() && !style_.muted; }

  // `shade` is the outlier probability or, in a crowd, how full the spot is.
  [[nodiscard]] Mark marker_for(std::size_t group, double shade, bool flagged) const {
    const Series own = grouped() ? series(group) : Series{blue, Marker::circle};
    if (scene_.dense()) {
      Colour colour =
          flagged ? blend({0xF0A020}, {0xD96C00}, shade) : blend({0x7F9FCB}, {0x12305C}, shade);
      if (style_.muted) colour = blend({0xCCCCCC}, grey, shade);
      if (grouped()) colour = flagged ? ink : blend(own.colour, paper, 0.3);
      return points("", Marker::circle, (flagged ? 0.75 : 1.6) * cell_, {.fill = colour});
    }
    if (style_.muted) return points("", Marker::circle, 0.7 * size_, {.fill = {0x666666}});
    const Colour fill = grouped() ? blend(own.colour, paper, shade) : blend(blue, amber, shade);
    return points(
        "", own.marker, size_,
        {.stroke = blend(grouped() ? own.colour : fill, ink, 0.3), .fill = fill, .width = 0.8});
  }

  void add_error_bars() {
    Mark bars =
        line("error-bars", {}, {},
             {.stroke = faded({0x555555}, size_ < 5 ? 0.4 : 0.85), .width = size_ < 7 ? 0.6 : 1});
    for (const CellGrid* grid : {&good_, &flagged_}) {
      for (const auto [row, count] : grid->spots()) {
        if (!scene_.sideways.empty()) {
          add_segment(bars, scene_.x[row] - scene_.sideways[row], y_[row],
                      scene_.x[row] + scene_.sideways[row], y_[row]);
        }
        if (scene_.below.empty() || (!scene_.limit_side.empty() && scene_.limit_side[row] != 0)) {
          continue;
        }
        const double unit = style_.relative_bars ? scene_.fitted[row] : 1;
        add_segment(bars, scene_.x[row], y_[row] - scene_.below[row] / unit, scene_.x[row],
                    y_[row] + scene_.above[row] / unit);
      }
    }
    panel_.marks.push_back(std::move(bars));
  }

  void add_points(std::span<const Spot> spots, const std::string& role) {
    std::size_t fullest = 30;
    for (const Spot& spot : spots) fullest = std::max(fullest, spot.count);
    std::map<std::pair<double, std::size_t>, Mark> marks;
    for (const auto [row, count] : spots) {
      double shade = scene_.weighs ? scene_.probability[row] : 0;
      if (scene_.dense()) shade = grouped() ? 0 : std::log(count) / std::log(fullest);
      shade = std::isnan(shade) ? 0 : std::round(shade * shades) / shades;
      const auto [entry, is_new] = marks.try_emplace({shade, grouped() ? scene_.group[row] : 0});
      if (is_new) entry->second = marker_for(entry->first.second, shade, role == "flagged");
      add_point(entry->second, scene_.x[row], y_[row]);
    }
    for (auto& [look, mark] : marks) {
      mark.role = role;
      panel_.marks.push_back(std::move(mark));
    }
  }

  void add_keys() {
    const auto ramp = [&](bool flagged) {
      std::vector<Mark> samples;
      for (const double shade : {0.0, 0.33, 0.67, 1.0}) {
        samples.push_back(marker_for(0, shade, flagged));
        samples.back().size = 7;
      }
      return samples;
    };
    const std::size_t groups = grouped() ? scene_.group_names.size() : 0;
    for (std::size_t i = 0; i < groups && groups <= most_group_keys; ++i) {
      keys_.push_back(
          {shortened(plain(scene_.group_names[i]), tick_size, 240), {marker_for(i, 0, false)}});
      keys_.back().samples.front().size = 7;
    }
    if (groups > most_group_keys) {
      keys_.push_back(
          {plain(fmt::format("{} groups", groups)),
           {marker_for(0, 0, false), marker_for(1, 0, false), marker_for(2, 0, false)}});
    }
    if (style_.muted) {
      keys_.push_back({plain("data"), {ramp(false).back()}});
      return;
    }
    if (scene_.dense() && !grouped()) {
      keys_.push_back({plain("rows, few to many"), ramp(false)});
      if (!flagged_.spots().empty()) keys_.push_back({plain("outliers"), ramp(true)});
    } else if (scene_.weighs) {
      keys_.push_back(scene_.dense() ? Key{plain("outliers"), {ramp(true).front()}}
                                     : Key{plain("outlier probability 0 to 1"), ramp(false)});
    }
  }

  void add_rings() {
    if (flagged_.spots().empty() || (scene_.dense() && outliers_ > most_rings)) return;
    Mark rings = points("ring", Marker::circle, 1.5 * size_ + 3,
                        {.stroke = grouped() ? ink : vermilion, .width = size_ < 7 ? 0.9 : 1.3});
    keys_.push_back({plain("flagged"), {rings}});
    for (const auto [row, count] : flagged_.spots()) add_point(rings, scene_.x[row], y_[row]);
    panel_.marks.push_back(std::move(rings));
  }

  // An arrow leaves the point toward the side where the true value lies.
  void add_limits() {
    const Style style{.stroke = {0x555555}, .fill = {0x555555}, .width = 0.9};
    Mark stems = line("limit-stems", {}, {}, {.stroke = style.stroke, .width = style.width});
    std::map<Marker, Mark> heads;
    for (const CellGrid* grid : {&good_, &flagged_}) {
      for (const auto [row, count] : grid->spots()) {
        const double way = scene_.limit_side[row] * (scene_.up.flipped ? -1 : 1);
        if (way == 0) continue;
        const auto reach = [&](double length) {
          return panel_.y.value_at(
              std::clamp(panel_.y.fraction(y_[row]) + way * length / panel_.height, 0.0, 1.0));
        };
        add_segment(stems, scene_.x[row], reach(size_ / 2), scene_.x[row], reach(size_ + 4));
        const Marker head = way > 0 ? Marker::arrow_up : Marker::arrow_down;
        add_point(heads.try_emplace(head, points("limit", head, 6, style)).first->second,
                  scene_.x[row], reach(size_ + 8));
      }
    }
    if (heads.empty()) return;
    keys_.push_back({plain("limit"), {points("", heads.begin()->first, 7, style)}});
    panel_.marks.push_back(std::move(stems));
    for (auto& [marker, mark] : heads) panel_.marks.push_back(std::move(mark));
  }

  // Where a row is drawn, as fractions of the axes: itself, or the tip of its arrow.
  [[nodiscard]] std::pair<double, double> shown_at(std::size_t row, double inset = 1) const {
    const auto held = [&](double fraction, double length) {
      return inside(fraction) ? fraction : std::clamp(fraction, inset / length, 1 - inset / length);
    };
    return {held(panel_.x.fraction(scene_.x[row]), panel_.width),
            held(panel_.y.fraction(y_[row]), panel_.height)};
  }

  void add_shown(Mark& mark, std::size_t row, double inset = 1) const {
    const auto [across, up] = shown_at(row, inset);
    add_point(mark, panel_.x.value_at(across), panel_.y.value_at(up));
  }

  [[nodiscard]] Style arrow_style(std::size_t group, bool flagged) const {
    if (style_.muted) return {.stroke = grey, .fill = grey};
    const Colour own = grouped() ? series(group).colour : blue;
    if (grouped()) return {.stroke = own, .fill = flagged ? paper : own, .width = 1.1};
    return {.stroke = flagged ? vermilion : own, .fill = flagged ? amber : own, .width = 0.8};
  }

  void add_arrows() {
    std::map<std::tuple<bool, Marker, std::size_t>, Mark> marks;
    for (const bool flagged : {false, true}) {
      for (const auto [row, count] : far_.at(flagged ? 1 : 0).spots()) {
        const double up = panel_.y.fraction(y_[row]);
        Marker way = up > 1 ? Marker::arrow_up : Marker::arrow_down;
        if (inside(up)) way = shown_at(row).first > 0.5 ? Marker::arrow_right : Marker::arrow_left;
        const Mark arrows = points("arrow", way, 9, arrow_style(scene_.group_of(row), flagged));
        add_shown(marks.try_emplace({flagged, way, scene_.group_of(row)}, arrows).first->second,
                  row);
      }
    }
    if (marks.empty()) return;
    keys_.push_back(
        {plain("off the scale"), {points("", Marker::arrow_up, 9, marks.rbegin()->second.style)}});
    for (auto& [look, mark] : marks) panel_.marks.push_back(std::move(mark));
  }

  void add_marked() {
    if (scene_.marked.empty()) return;
    Mark boxes = points("marked", Marker::square, scene_.dense() ? 6 : 2 * size_ + 5,
                        {.stroke = ink, .width = scene_.dense() ? 0.5 : 0.9});
    keys_.push_back({scene_.mark_name, {points("", Marker::square, 12, boxes.style)}});
    for (const auto [row, count] : marked_.spots()) add_shown(boxes, row, 9);
    panel_.marks.push_back(std::move(boxes));
  }

  // Each takes the first place beside its point that is clear of other points and numbers.
  void add_row_numbers() {
    std::vector<Spot> spots = flagged_.spots();
    spots.append_range(far_[1].spots());
    if (spots.size() > most_row_numbers) return;
    const auto box_of = [&](std::size_t row, double half) {
      const auto [across, up] = shown_at(row, 8);
      return Box{across * panel_.width, up * panel_.height, half, half};
    };
    const double reach = size_ + 4;
    std::vector<Box> taken;
    for (const Spot& spot : spots) taken.push_back(box_of(spot.row, reach));
    for (const Spot& spot : good_.spots()) taken.push_back(box_of(spot.row, size_ / 2));
    const Box frame{panel_.width / 2, panel_.height / 2, panel_.width / 2, panel_.height / 2};
    for (const auto [row, count] : spots) {
      const Text number = plain(fmt::format("{}{}", scene_.number_of(row), count > 1 ? ", …" : ""));
      for (const auto& [right, up] : {std::pair{1, 0}, {-1, 0}, {0, -1}, {0, 1}}) {
        Box box = box_of(row, 6);
        box.half_width = width_of(number, number_size) / 2;
        box.x += right * (reach + box.half_width + 0.1);
        box.y += up * (reach + box.half_height + 0.1);
        if (!frame.holds(box) ||
            std::ranges::any_of(taken, [&](const Box& other) { return other.meets(box); })) {
          continue;
        }
        taken.push_back(box);
        panel_.marks.push_back(lettering(panel_.x.value_at(box.x / panel_.width),
                                         panel_.y.value_at(box.y / panel_.height), number,
                                         Anchor::middle, vermilion, number_size));
        break;
      }
    }
  }

  Panel& panel_;
  const Scene& scene_;
  std::span<const double> y_;
  ScatterStyle style_;
  double size_;
  double cell_;
  CellGrid good_;
  CellGrid flagged_;
  CellGrid marked_;
  std::array<CellGrid, 2> far_;  ///< The good, then the flagged.
  std::size_t outliers_ = 0;
  std::vector<Key> keys_;
};

}  // namespace

std::string note_on_unplaced(std::span<const Scene> scenes) {
  std::size_t rows = 0;
  std::size_t flagged = 0;
  for (const Scene& scene : scenes) {
    for (std::size_t row = 0; row < scene.y.size(); ++row) {
      if (scene.has(row) || std::isnan(scene.y[row])) continue;
      ++rows;
      flagged += scene.flagged(row) ? 1 : 0;
    }
  }
  return rows == 0 ? ""
                   : fmt::format(
                         " Not shown, for want of a value on the horizontal axis: {}, {} flagged.",
                         counted(rows, "row"), flagged);
}

std::vector<Key> add_scatter(Panel& panel, const Scene& scene, std::span<const double> y,
                             const ScatterStyle& style) {
  return Scatter(panel, scene, y, style).draw();
}

void add_rows(Panel& panel, const Scene& scene, std::span<const double> y, double cell, Mark mark) {
  CellGrid grid(panel, cell);
  for (std::size_t row = 0; row < y.size(); ++row) {
    const double across = panel.x.fraction(scene.x[row]);
    const double up = panel.y.fraction(y[row]);
    if (inside(across) && inside(up)) grid.add(row, across, up);
  }
  for (const auto [row, count] : grid.spots()) add_point(mark, scene.x[row], y[row]);
  panel.marks.push_back(std::move(mark));
}

}  // namespace inlier::figure
