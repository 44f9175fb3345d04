#include "model/dependencies.hpp"

namespace inlier::model {

using graph::Op;

Dependencies dependencies(const Definition& definition, std::span<const Expr> expressions) {
  Dependencies found;
  for (const graph::Id id : definition.graph->reachable(expressions)) {
    const graph::Node& node = (*definition.graph)[id];
    if (node.op == Op::column) found.sources.insert(node.index);
    if (node.op == Op::parameter || node.op == Op::element) found.unknowns.insert(node.index);
  }
  return found;
}

std::vector<Expr> expressions_of(const Factor& factor) {
  std::vector<Expr> all = factor.terms;
  for (const Requirement& requirement : factor.requirements) all.push_back(requirement.value);
  return all;
}

std::vector<Expr> expressions_of(const Unknown& unknown) {
  std::vector<Expr> all = expressions_of(static_cast<const Factor&>(unknown));
  std::vector<Expr> maybe = {unknown.restriction.low, unknown.restriction.high};
  for (const Unknown::Case& option : unknown.cases) {
    const graph::Support support = option.prior->support();
    maybe.insert(maybe.end(), {option.condition, support.low, support.high});
  }
  for (const Expr expression : maybe) {
    if (expression) all.push_back(expression);
  }
  return all;
}

Dependencies needs_of_row(const Definition& definition, std::span<const Expr> expressions) {
  Dependencies found = dependencies(definition, expressions);
  std::vector<std::size_t> pending(found.unknowns.begin(), found.unknowns.end());
  while (!pending.empty()) {
    const Unknown& unknown = definition.unknowns[pending.back()];
    pending.pop_back();
    if (!unknown.is_vector()) continue;
    Dependencies more = dependencies(definition, expressions_of(unknown));
    found.sources.merge(more.sources);
    for (const std::size_t other : more.unknowns) {
      if (found.unknowns.insert(other).second) pending.push_back(other);
    }
  }
  return found;
}

std::set<std::size_t> table_columns(const Definition& definition, const Dependencies& found) {
  std::set<std::size_t> columns;
  for (const std::size_t index : found.sources) {
    const ColumnSource& source = definition.columns[index];
    columns.insert(source.column);
    if (source.kind == ColumnSource::Kind::same_label) columns.insert(source.other);
  }
  for (const std::size_t index : found.unknowns) {
    columns.insert(definition.unknowns[index].grouping.begin(),
                   definition.unknowns[index].grouping.end());
  }
  columns.erase(row_number);
  return columns;
}

std::set<std::size_t> needed_columns(const Definition& definition, Dependencies found) {
  std::erase_if(found.sources, [&](std::size_t i) { return definition.columns[i].optional; });
  return table_columns(definition, found);
}

std::set<std::size_t> parents(const Definition& definition, std::size_t unknown) {
  const Unknown& child = definition.unknowns[unknown];
  std::set<std::size_t> found = dependencies(definition, expressions_of(child)).unknowns;
  found.erase(unknown);
  if (child.element) found.insert(child.element->vector);
  return found;
}

}  // namespace inlier::model
