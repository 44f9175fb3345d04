#include "fit/inputs.hpp"

#include <filesystem>

#include "inlier/error.hpp"

namespace inlier::fitting {

bool is_model_text(const std::string& argument) {
  std::error_code too_long_for_a_name;
  return argument.find_first_of("~=") != std::string::npos &&
         !std::filesystem::exists(argument, too_long_for_a_name);
}

// No table parses as a model. One that is meant as a model and does not parse is reported later.
bool is_model(const std::string& argument) {
  if (argument.ends_with(".inlier") || is_model_text(argument)) return true;
  std::error_code ignored;
  try {
    return std::filesystem::is_regular_file(argument, ignored) &&
           Model::read(argument).text().contains('~');
  } catch (const Error&) {
    return false;
  }
}

std::vector<Model> models_from(std::span<const std::string> arguments) {
  std::vector<Model> models;
  for (const std::string& argument : arguments) {
    const std::string name =
        arguments.size() == 1 ? "the model" : "model " + std::to_string(models.size() + 1);
    models.push_back(is_model_text(argument) ? Model(argument, name) : Model::read(argument));
  }
  return models;
}

std::optional<std::vector<std::string>> names_to_read(std::span<const Model> models,
                                                      const Options& options,
                                                      std::span<const std::string> conditions) {
  const Defaults& choices = options.defaults;
  if (models.empty() && (choices.x.empty() || choices.y.empty())) return std::nullopt;
  const FigureOptions& figures = options.figures;
  std::vector<std::string> names = {figures.against, figures.truth, figures.mark};
  names.append_range(choices.names());
  for (const Model& model : models) names.append_range(model.names());
  for (const std::string& condition : conditions) names.append_range(names_in_condition(condition));
  return names;
}

}  // namespace inlier::fitting
