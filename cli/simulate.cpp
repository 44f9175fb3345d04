#include "simulate.hpp"

#include <fmt/format.h>

#include "fit/inputs.hpp"
#include "model/selection.hpp"
#include "steps.hpp"
#include "support/text.hpp"

namespace inlier::cli {
namespace {

// A value may be arithmetic, as in omega=pi/2.
std::map<std::string, double> values_in(std::span<const std::string> settings) {
  std::map<std::string, double> values;
  for (const std::string& setting : settings) {
    const std::size_t equals = setting.rfind('=');
    if (equals == std::string::npos)
      throw Error(fmt::format("--set {}: write NAME=VALUE", in_quotes(setting)));
    const std::string name(trimmed(std::string_view(setting).substr(0, equals)));
    const double value = model::evaluate(Table().add("", {0}), setting.substr(equals + 1),
                                         "--set " + printable(name))
                             .front();
    if (!values.try_emplace(name, value).second) throw Error(in_quotes(name) + " is set twice");
  }
  return values;
}

}  // namespace

bool run_simulate(const Arguments& arguments) {
  const SimulateOptions options{values_in(arguments.settings), arguments.options.seed,
                                arguments.options.defaults, arguments.options.threads, &interrupt};
  const Table inputs = grids(arguments.axes, table_from(arguments));
  const std::string& from = arguments.saved_fit;
  std::error_code too_long_for_a_name;
  const bool is_fit = std::filesystem::is_directory(from, too_long_for_a_name);
  const std::optional<Fit> saved = is_fit ? std::optional(Fit::load(from)) : std::nullopt;
  const Simulation made =
      saved ? simulate(*saved, inputs, options)
            : simulate(fitting::models_from(std::span(&from, 1)).front(), inputs, options);
  if (arguments.json) {
    made.write_json(std::cout);
  } else {
    made.write_csv(std::cout, arguments.printed_table);
    std::vector<std::string> values;
    for (const auto& [name, value] : made.parameters)
      values.push_back(fmt::format("{} = {:.10g}", printable(name), value));
    if (!values.empty()) print_notes({fmt::format("The true values are {}.", listed(values, 40))});
  }
  print_notes(inputs.notes());
  return !saved || recall(saved->verdict());
}

}  // namespace inlier::cli
