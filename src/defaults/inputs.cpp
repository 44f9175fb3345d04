#include "defaults/inputs.hpp"

#include <fmt/format.h>

#include "defaults/error_columns.hpp"
#include "inlier/error.hpp"
#include "language/printer.hpp"
#include "model/dependencies.hpp"
#include "table/units.hpp"

namespace inlier::defaults {
namespace {

using language::print;
using language::print_name;

// Where the curve reads only a column's logarithm, that is what is measured: it is nearer to
// normal.
void measure(Draft& draft, std::size_t column, const std::string& error) {
  Node& root = draft.syntax.statements[draft.observations().front()].right;
  const Span place = root.span;
  const model::Names names = draft.names();
  std::vector<Node*> uses;
  std::map<std::string, std::vector<Node*>> logarithms;
  draft.for_each_node_of(root, [&](Node& node) {
    if (column_named(names, node) == column) uses.push_back(&node);
    if (node.kind == Node::Kind::call && (node.word == "log" || node.word == "log10") &&
        node.children.size() == 1 && column_named(names, node.children[0]) == column) {
      logarithms[node.word].push_back(&node);
    }
  });
  std::string stem(table::split_unit(draft.table.column(column).name).name);
  const std::string value = print(*uses.front());
  std::string call = fmt::format("measured({}, {})", value, error);
  if (logarithms.size() == 1 && logarithms.begin()->second.size() == uses.size()) {
    const std::string word = logarithms.begin()->first;
    uses = logarithms.begin()->second;
    stem = word + "_" + stem;
    call = fmt::format("measured({0}({1}), ({2})/{1}{3})", word, value, error,
                       word == "log" ? "" : "/log(10)");
  }
  for (Node* use : uses) {
    *use = {
        .kind = Node::Kind::name, .span = use->span, .word = stem + ".true", .label = use->label};
  }
  draft.add(fmt::format("{} = {}", print_name(stem + ".true"), call), place);
}

}  // namespace

std::set<std::size_t> inputs_of(const model::Definition& definition,
                                const model::Observation& observation) {
  const model::Dependencies reads =
      dependencies(definition, observation.whole_curve().expressions());
  std::set<std::size_t> columns;
  for (const std::size_t index : reads.sources) {
    const model::ColumnSource& source = definition.columns[index];
    if (source.kind == model::ColumnSource::Kind::numbers) columns.insert(source.column);
  }
  for (const std::size_t unknown : reads.unknowns) {
    for (const std::size_t column : definition.unknowns[unknown].grouping) columns.erase(column);
  }
  columns.erase(model::row_number);
  return columns;
}

void measure_inputs(Draft& draft, const model::Definition& definition, const Defaults& choices,
                    bool may_search) {
  const model::Observation& observation = definition.observations.front();
  const std::set<std::size_t> inputs = inputs_of(definition, observation);
  const auto symmetric = [](const ErrorBar& bar) {
    return bar.symmetric() ? bar.below : fmt::format("(({}) + ({}))/2", bar.below, bar.above);
  };
  if (!choices.xerr.empty()) {
    const std::optional<ErrorBar> bar = error_given(draft.table, choices.xerr, "--xerr");
    if (!bar || inputs.empty()) return;
    if (inputs.size() != 1 || definition.observations.size() > 1 || !observation.measured.empty()) {
      throw Error(
          "--xerr is for a model with one curve of one input. Write measured(x, error) in the "
          "model instead.");
    }
    require_unit_of(draft.table, *inputs.begin(), *bar, "--xerr");
    measure(draft, *inputs.begin(), symmetric(*bar));
    return;
  }
  if (!may_search || definition.observations.size() > 1 || !observation.measured.empty() ||
      !observation.processes.empty()) {
    return;
  }
  std::set<std::size_t> taken;
  for (const model::ColumnSource& source : definition.columns) taken.insert(source.column);
  for (const std::size_t column : inputs) {
    if (const auto bar = error_found(draft.table, column, taken, false, "--xerr")) {
      measure(draft, column, symmetric(*bar));
    }
  }
}

}  // namespace inlier::defaults
