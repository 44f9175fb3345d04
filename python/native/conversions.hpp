// Between the library's vectors and summaries, and numpy's arrays and dicts.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include <memory>
#include <span>
#include <sstream>
#include <vector>

#include "inlier/inlier.hpp"
#include "store/json_fields.hpp"

namespace inlier::python {

namespace nb = nanobind;

template <typename Number>
using Given = nb::ndarray<const Number, nb::ndim<1>, nb::c_contig, nb::device::cpu>;

template <typename Number>
std::span<const Number> span_of(const Given<Number>& array) {
  return {array.data(), array.size()};
}

/// Read-only. It keeps the owner alive.
nb::object view_of(std::span<const double> values, nb::handle owner);
nb::object array_of(std::vector<double> values);
nb::object mask_of(const std::vector<bool>& values);

/// Bytes that are not UTF-8, as a file's name may have, are replaced.
nb::str text_of(std::string_view text);
nb::str verdict_to_json(const Verdict& verdict);

/// Under the keys that JSON has.
template <typename Summary>
nb::dict fields_of(Summary summary) {
  nb::dict fields;
  store::for_each_field(summary, [&](const char* key, const auto& field) { fields[key] = field; });
  return fields;
}

template <typename Result>
nb::str json_of(const Result& result) {
  std::ostringstream out;
  result.write_json(out);
  return text_of(out.view());
}

}  // namespace inlier::python
