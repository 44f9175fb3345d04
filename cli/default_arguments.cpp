#include "default_arguments.hpp"

#include <map>

namespace inlier::cli {

void add_defaults(CLI::App& command, Defaults& choices, bool has_line) {
  const std::string group = "What the model leaves out";
  const auto add = [&](const std::string& name, std::string& text, const std::string& help) {
    return command.add_option(name, text, help)->type_name("COLUMN")->group(group);
  };
  if (has_line) {
    for (CLI::Option* option : {add("--x", choices.x, "The input of the straight line"),
                                add("--y", choices.y, "What the straight line is fitted to")}) {
      if (CLI::Option* model = command.get_option_no_throw("MODEL")) option->excludes(model);
    }
  }
  add("--yerr", choices.yerr,
      "The error of y: a column, an expression, LOWER,UPPER or none (default: by its name)");
  add("--xerr", choices.xerr, "The error of the input, in the same way");
  add("--weights", choices.weights,
      "A row's relative weight: 1/y, 1/y^2, 1/x, 1/x^2 or 1, where y is the curve (default: "
      "fitted)")
      ->type_name("LAW");
  static const std::map<std::string, Outliers> sides = {{"both", Outliers::both},
                                                        {"above", Outliers::above},
                                                        {"below", Outliers::below},
                                                        {"none", Outliers::none}};
  command
      .add_option_function<std::string>(
          "--outliers", [&](const std::string& side) { choices.outliers = sides.at(side); },
          "The side of the curve that outliers may lie on (default: both)")
      ->check(CLI::IsMember(sides))
      ->group(group);
  command
      .add_flag("!--no-scatter", choices.scatter, "Allow for no scatter beyond the quoted errors")
      ->group(group);
}

}  // namespace inlier::cli
