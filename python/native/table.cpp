// Tables from files and from numpy's arrays, and their columns back.
#include <algorithm>
#include <spanstream>

#include "bindings.hpp"
#include "keywords.hpp"
#include "table/columns.hpp"
#include "table/error_names.hpp"

namespace inlier::python {
namespace {

/// Presents one column after another, keeping the last one's Python objects alive.
class Arrays {
 public:
  /// `load` gives the cells, a mask or None, the unit, and whether they are dates.
  explicit Arrays(nb::callable load) : load_(std::move(load)) {}

  Array operator()(std::size_t index) {
    held_ = load_(index);
    Array array{.unit = nb::cast<std::string>(held_[2]), .dates = nb::cast<bool>(held_[3])};
    if (!held_[1].is_none()) array.missing = span_of(nb::cast<Given<bool>>(held_[1], false));
    const nb::object cells = held_[0];
    if (nb::isinstance<nb::list>(cells)) {
      words_ = nb::cast<std::vector<std::string_view>>(cells);
      array.cells = words_;
    } else if (!take<double>(cells, array) && !take<std::int64_t>(cells, array)) {
      array.cells = span_of(nb::cast<Given<bool>>(cells, false));
    }
    return array;
  }

 private:
  template <typename Number>
  static bool take(nb::handle cells, Array& array) {
    Given<Number> given;
    if (!nb::try_cast(cells, given, /*convert=*/false)) return false;
    array.cells = span_of(given);
    return true;
  }

  nb::callable load_;
  nb::object held_;
  std::vector<std::string_view> words_;
};

nb::tuple column_of(nb::handle self, std::size_t index) {
  const Column& column = nb::cast<const Table&>(self).column(index);
  // As numbers, a limit such as <0.3 would pass for a measurement, and a stray word for a gap.
  const bool is_text =
      column.type == Column::Type::boolean ? column.obstacle.has_value() : !column.words.empty();
  nb::list labels;
  for (std::size_t row = 0; is_text && row < column.numbers.size(); ++row) {
    labels.append(text_of(column.label(row)));
  }
  return nb::make_tuple(table::type_name(is_text ? Column::Type::text : column.type),
                        view_of(column.numbers, self), labels);
}

}  // namespace

void bind_table(nb::module_& module) {
  module.def("is_error_of", [](std::string_view error, std::string_view value) {
    return std::ranges::contains(table::as_error(error), table::plain_name(value),
                                 &table::ErrorName::of);
  });
  nb::class_<Table>(module, "Table")
      .def(nb::init<>())
      .def_static("read",
                  [](const std::filesystem::path& file, const nb::dict& keywords) {
                    const ReadOptions options = read_options(keywords);
                    const nb::gil_scoped_release others_may_run;
                    return Table::read(file, options);
                  })
      .def_static("parse",
                  [](const nb::bytes& bytes, const std::string& source, const nb::dict& keywords) {
                    const ReadOptions options = read_options(keywords);
                    std::ispanstream stream(std::span(bytes.c_str(), bytes.size()));
                    const nb::gil_scoped_release others_may_run;
                    return Table::read(stream, source, options);
                  })
      .def_static(
          "from_arrays",
          [](const std::vector<std::string>& names, nb::callable load, const nb::dict& keywords) {
            return Table::from_arrays(names, Arrays(std::move(load)), read_options(keywords));
          })
      .def_static("stack", &Table::stack)
      .def("unstack", &Table::unstack)
      .def("with_covariance", &Table::with_covariance)
      .def("grids", [](const Table& rows,
                       const std::vector<std::string>& axes) { return grids(axes, rows); })
      .def("where", &Table::where)
      .def("select",
           [](Table table, const Given<bool>& mask) {
             table.select({"the mask", {std::from_range, span_of(mask)}});
             return table;
           })
      .def("grid",
           [](const Table& rows, const std::vector<std::string>& axes) { return grid(axes, rows); })
      .def_prop_ro("names", &table::names_of)
      .def_prop_ro("units",
                   [](const Table& table) {
                     nb::dict units;
                     for (std::size_t i = 0; i < table.columns(); ++i) {
                       units[text_of(table.column(i).name)] = text_of(table.column(i).unit);
                     }
                     return units;
                   })
      .def_prop_ro("selected",
                   [](const Table& table) {
                     const Table::Selection* selection = table.selection();
                     return selection == nullptr ? nb::none() : mask_of(selection->rows);
                   })
      .def("column", &column_of)
      .def("summary", [](const Table& table) { return text_of(table.summary()); })
      .def("notes", [](const Table& table) {
        std::vector<std::string> notes = table.notes();
        notes.append_range(table.stray_cells());
        return notes;
      });
}

}  // namespace inlier::python
