// New data from a model or a fit.
#include "bindings.hpp"
#include "call.hpp"
#include "fit/inputs.hpp"
#include "keywords.hpp"

namespace inlier::python {
namespace {

template <typename From>
nb::tuple simulated(const From& from, const Table& inputs, std::map<std::string, double> values,
                    const nb::dict& keywords) {
  const Options given = fit_options(keywords);
  Call call;
  const SimulateOptions options{std::move(values), given.seed, given.defaults, given.threads,
                                call.interrupt()};
  const Simulation made = call.run([&] { return simulate(from, inputs, options); });
  return nb::make_tuple(made.table, made.parameters);
}

}  // namespace

void bind_simulation(nb::module_& module) {
  module.def("simulate", &simulated<Fit>);
  module.def("simulate", [](const std::string& model, const Table& inputs,
                            std::map<std::string, double> values, const nb::dict& keywords) {
    return simulated(fitting::models_from(std::span(&model, 1)).front(), inputs, std::move(values),
                     keywords);
  });
}

}  // namespace inlier::python
