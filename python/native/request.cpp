#include "request.hpp"

#include "bindings.hpp"

namespace inlier::python {

void bind_request(nb::module_& module) {
  const auto progress = nb::arg("progress").none();
  nb::class_<Request>(module, "Request")
      .def(nb::init<const std::vector<std::string>&, const std::vector<std::string>&,
                    const nb::dict&>())
      .def("names_to_read", &Request::names_to_read)
      .def("sources",
           [](const Request& request) {
             nb::list all;
             for (const Model& model : request.models()) {
               const language::Source& source = model.syntax().source;
               all.append(nb::make_tuple(text_of(source.text), text_of(source.name)));
             }
             return all;
           })
      .def("parameter_names", &Request::parameter_names)
      .def("check_folder", &Request::check_folder)
      .def("fit", &Request::fit, nb::arg("table"), progress)
      .def("check", &Request::check, nb::arg("table"), progress)
      .def("compare", &Request::compare, nb::arg("table"), progress)
      .def("sample", &Request::sample, nb::arg("value"), nb::arg("with_gradient").none(),
           nb::arg("batch"), progress)
      .def("sample_native", &Request::sample_native, nb::arg("address"), nb::arg("arguments"),
           nb::arg("thread_safe"), progress);
}

}  // namespace inlier::python
