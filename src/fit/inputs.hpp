// How the command and the Python package take the models and columns that a user names.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "inlier/model.hpp"

namespace inlier::fitting {

/// Or else it is the name of a file.
bool is_model_text(const std::string& argument);

/// Whether it is a model or a file of one, and so no table.
bool is_model(const std::string& argument);

/// Each is a model's text, or the name of its file.
std::vector<Model> models_from(std::span<const std::string> arguments);

/// For `ReadOptions::only`: every name that the models, the options or the conditions may read as a
/// column. Nothing if the default line has yet to choose among them all.
std::optional<std::vector<std::string>> names_to_read(std::span<const Model> models,
                                                      const Options& options,
                                                      std::span<const std::string> conditions);

}  // namespace inlier::fitting
