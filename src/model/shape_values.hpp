// Shapes in a model's graph.
#pragma once

#include "model/shapes.hpp"

namespace inlier::model {

/// Sets the value and the sketch from the arguments. Fails if one is missing, or has a rival.
void evaluate_shape(const Shape& shape, const language::Source& source, const language::Node& call,
                    ShapeUse& use);

/// Hands each observation the requirements of its shapes, and keeps a parameter that is an argument
/// within the argument's range, as `require` would.
void apply_shape_rules(Definition& definition);

/// With each shape's sketch in its place.
std::vector<Expr> sketched(const Definition& definition, std::span<const Expr> expressions);

}  // namespace inlier::model
