// The functions and distributions that a model can call.
#pragma once

#include <vector>

#include "model/value.hpp"

namespace inlier::model {

bool is_distribution(std::string_view name);

/// A model cannot define a function of this name. It can take the name of a shape.
bool is_reserved(const std::string& name);

/// Offers the nearest name, among which are the model's `own`.
[[noreturn]] void fail_as_unknown(const language::Source& source, const language::Node& call,
                                  std::vector<std::string> own);

/// `arguments` are the values of the call's children.
Value apply_call(const language::Source& source, graph::Graph& graph, const language::Node& call,
                 const std::vector<Value>& arguments);

}  // namespace inlier::model
