// The graphical model in Graphviz's language.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>

#include "figure/diagram.hpp"
#include "figure/lettering.hpp"
#include "figure/markup.hpp"

namespace inlier::figure {
namespace {

// In a quoted label Graphviz reads both backslashes and entities.
std::string dot_string(std::string_view text) {
  std::string safe = "\"";
  for (const char c : escaped(text)) {
    if (c == '\\' || c == '\n') safe += '\\';
    safe += c == '\n' ? 'n' : c;
  }
  return safe + '"';
}

std::string statement_of(const Diagram::Node& node, std::size_t index) {
  constexpr std::array looks = {"", ", style=dashed", ", shape=box",
                                R"(, style=filled, fillcolor="#b9c7db")"};
  std::vector<std::string> lines = node.statements;
  lines.insert(lines.begin(), flattened(node.name));
  return fmt::format("n{} [label={}{}];\n", index,
                     dot_string(fmt::format("{}", fmt::join(lines, "\n"))),
                     looks.at(static_cast<std::size_t>(node.kind)));
}

}  // namespace

std::string dot_of(const Diagram& diagram) {
  std::string loose;
  std::vector<std::string> in_plates(diagram.plates.size());
  std::string edges;
  for (std::size_t i = 0; i < diagram.nodes.size(); ++i) {
    const Diagram::Node& node = diagram.nodes[i];
    (node.plate ? in_plates[*node.plate].append("    ") : loose.append("  ")) +=
        statement_of(node, i);
    for (const std::size_t parent : node.parents) {
      edges += fmt::format("  n{} -> n{};\n", parent, i);
    }
  }
  std::string plates;
  for (std::size_t i = 0; i < in_plates.size(); ++i) {
    if (in_plates[i].empty()) continue;
    plates += fmt::format("  subgraph cluster_{} {{\n    label={};\n{}  }}\n", i,
                          dot_string(diagram.plates[i]), in_plates[i]);
  }
  return fmt::format(
      "// {}\ndigraph model {{\n  graph [fontname=Helvetica, labelloc=b, labeljust=r, label={}];\n"
      "  node [fontname=Helvetica];\n{}{}{}}}\n",
      signature, dot_string(fmt::format("{}", fmt::join(diagram.conditions, "\n"))), loose, plates,
      edges);
}

}  // namespace inlier::figure
