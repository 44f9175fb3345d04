// Kernels and gp(…) in the language.
#pragma once

#include <string>
#include <vector>

#include "model/value.hpp"

namespace inlier::model {

/// "gp" and the kernels.
const std::vector<std::string>& process_calls();
/// What a kernel needs by name besides its amplitude; null if there is no such kernel.
const std::vector<std::string>* kernel_settings(const std::string& name);

Value new_kernel(const language::Source& source, const language::Node& call,
                 const std::vector<Value>& arguments);
/// `of` is the value of the `written` kernel. `group` may be unset.
Value new_process(const language::Source& source, const language::Node& written, const Value& of,
                  Expr group);

/// A binary operator with a kernel on either side.
Value with_kernels(const language::Source& source, const language::Node& node, Value left,
                   const Value& right);

using Operator = Value (*)(const language::Source&, const language::Node&, Value, Value);
/// A binary operator with a process on either side; `plain` applies it to all but the processes.
Value with_processes(const language::Source& source, const language::Node& node, Value left,
                     Value right, Operator plain);

/// Takes them out of the right side of a new observation, failing unless its noise suits them.
std::vector<gp::Process> take_processes(const Definition& definition, const language::Node& node,
                                        Value& right);

}  // namespace inlier::model
