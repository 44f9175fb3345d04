// The graphical model: what depends on what, and what repeats.
#pragma once

#include <cstdint>
#include <optional>

#include "inlier/figure.hpp"

namespace inlier::figure {

struct Diagram {
  struct Node {
    enum class Kind : std::uint8_t { parameter, expression, input, observed };
    Kind kind = Kind::parameter;
    Text name;
    std::vector<std::string> statements;  ///< As they are printed beside it.
    std::vector<std::size_t> parents;
    std::optional<std::size_t> plate;
  };

  std::vector<Node> nodes;              ///< Parents come first, and no observed node is a parent.
  std::vector<std::string> plates;      ///< Their labels. The first is that of the rows.
  std::vector<std::string> conditions;  ///< Statements that make no node.
};

Figure model_figure(const Diagram& diagram);

/// For Graphviz.
std::string dot_of(const Diagram& diagram);

}  // namespace inlier::figure
