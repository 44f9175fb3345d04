#include "bindings.hpp"

NB_MODULE(_core, module) {
  namespace python = inlier::python;
  nanobind::register_exception_translator([](const std::exception_ptr& thrown, void* /*unused*/) {
    try {
      std::rethrow_exception(thrown);
    } catch (const inlier::Error& error) {
      PyErr_SetObject(PyExc_ValueError, python::text_of(error.what()).ptr());
    }
  });
  // A notebook's results are often alive at exit, and that is no leak.
  nanobind::set_leak_warnings(false);
  module.attr("version") = inlier::version();
  python::bind_table(module);
  python::bind_figure(module);
  python::bind_results(module);
  python::bind_request(module);
  python::bind_simulation(module);
  python::bind_catalogue(module);
}
