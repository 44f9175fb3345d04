// A figure's description, for Python to replay.
#include "bindings.hpp"
#include "figure/layout.hpp"
#include "figure/lettering.hpp"
#include "figure/palette.hpp"

namespace inlier::python {
namespace {

using figure::Colour;

nb::tuple rgba_of(Colour colour) {
  const auto channel = [&](unsigned shift) { return ((colour.rgb >> shift) & 0xFFU) / 255.0; };
  return nb::make_tuple(channel(16), channel(8), channel(0), colour.opacity);
}

template <typename Choice, std::size_t count>
const char* name_of(Choice choice, const std::array<const char*, count>& names) {
  return names.at(static_cast<std::size_t>(choice));
}

template <typename Item, typename Convert>
nb::list list_of(const std::vector<Item>& items, Convert convert) {
  nb::list list;
  for (const Item& item : items) list.append(convert(item));
  return list;
}

nb::list runs_of(const figure::Text& text) {
  return list_of(text, [](const figure::Run& run) {
    return nb::make_tuple(
        text_of(run.characters),
        name_of(run.level, std::array{"base", "subscript", "superscript", "under"}));
  });
}

nb::dict mark_of(const figure::Mark& mark) {
  nb::dict fields;
  fields["kind"] = name_of(mark.kind, std::array{"line", "area", "points", "text"});
  fields["role"] = text_of(mark.role);
  fields["x"] = array_of(mark.x);
  fields["y"] = array_of(mark.y);
  fields["stroke"] = rgba_of(mark.style.stroke);
  fields["fill"] = rgba_of(mark.style.fill);
  fields["width"] = mark.style.width;
  fields["dashes"] = mark.style.dashes;
  fields["size"] = mark.size;
  fields["marker"] = name_of(mark.marker, std::array{"circle", "square", "triangle", "diamond",
                                                     "cross", "up", "down", "left", "right"});
  fields["text"] = runs_of(mark.text);
  fields["anchor"] = name_of(mark.anchor, std::array{"left", "center", "right"});
  return fields;
}

nb::dict axis_of(const figure::Axis& axis) {
  nb::dict fields;
  fields["limits"] = nb::make_tuple(axis.from, axis.to);
  fields["log"] = axis.log;
  fields["ticks"] = list_of(axis.ticks, [](const figure::Tick& tick) {
    return nb::make_tuple(tick.value, runs_of(tick.label), tick.minor);
  });
  fields["title"] = list_of(axis.title, runs_of);
  fields["to_title"] = axis.to_title;
  return fields;
}

nb::dict panel_of(const figure::Panel& panel) {
  nb::dict fields;
  fields["box"] = nb::make_tuple(panel.left, panel.top, panel.width, panel.height);
  fields["x"] = axis_of(panel.x);
  fields["y"] = axis_of(panel.y);
  fields["title"] = list_of(panel.title, runs_of);
  fields["marks"] = list_of(panel.marks, mark_of);
  fields["framed"] = panel.framed;
  return fields;
}

}  // namespace

void bind_figure(nb::module_& module) {
  nb::class_<Figure>(module, "Figure")
      .def_ro("width", &Figure::width)
      .def_ro("height", &Figure::height)
      .def_prop_ro("caption", [](const Figure& figure) { return text_of(figure.caption); })
      .def("panels", [](const Figure& figure) { return list_of(figure.panels, panel_of); })
      .def("svg", &Figure::svg);
  module.attr("title_size") = figure::title_size;
  module.attr("tick_size") = figure::tick_size;
  module.attr("tick_length") = figure::tick_length;
  module.attr("to_labels") = figure::to_labels;
  module.attr("ink") = rgba_of(figure::ink);
  module.attr("paper") = rgba_of(figure::paper);
}

}  // namespace inlier::python
