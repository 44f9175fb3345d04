#include "model/selection.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "inlier/error.hpp"
#include "language/parser.hpp"
#include "model/column_values.hpp"
#include "model/expressions.hpp"
#include "model/row_probe.hpp"
#include "support/text.hpp"
#include "table/columns.hpp"

namespace inlier {
namespace model {
namespace {

using language::Node;

// In this order `and` is the least and `or` the greatest, as in SQL.
enum Truth : std::uint8_t { no, unknown, yes };
using Truths = std::vector<Truth>;

class Selector {
 public:
  Selector(const language::Syntax& syntax, const Table& table)
      : table_(table),
        definition_{.source = syntax.source},
        names_(syntax, table, Contents::condition),
        expressions_(names_, table, definition_) {}

  Truths evaluate(const Node& node) {
    if (node.kind == Node::Kind::unary && node.word == "not") {
      Truths truths = evaluate(node.children[0]);
      for (Truth& truth : truths) truth = static_cast<Truth>(yes - truth);
      return truths;
    }
    if (node.kind == Node::Kind::binary && (node.word == "and" || node.word == "or")) {
      Truths truths = evaluate(node.children[0]);
      const bool both = node.word == "and";
      std::ranges::transform(
          truths, evaluate(node.children[1]), truths.begin(),
          [=](Truth a, Truth b) { return both ? std::min(a, b) : std::max(a, b); });
      return truths;
    }
    Truths truths(table_.rows(), yes);
    for (const Expr part : expressions_.conjuncts(node)) narrow(truths, part);
    return truths;
  }

  std::vector<double> values(const Node& node) {
    const Expr expression = expressions_.number(node);
    read_new_columns();
    RowProbe probe(*definition_.graph, std::span(&expression, 1), binding_.data);
    std::vector<double> found(table_.rows());
    for (std::size_t row = 0; row < found.size(); ++row) {
      probe.move_to(row);
      found[row] = probe[expression];
    }
    return found;
  }

  /// The table of a stack that the condition reads; or all the rows.
  [[nodiscard]] Table::Member scope() const {
    Dependencies all;
    for (std::size_t i = 0; i < definition_.columns.size(); ++i) all.sources.insert(i);
    const std::set<std::size_t> columns = table_columns(definition_, all);
    if (table::members_of(table_, columns).size() > 1) {
      throw Error("--where reads several tables; give one --where for each");
    }
    return table_.member_of(columns.empty() ? "" : table_.column(*columns.begin()).name);
  }

  [[nodiscard]] const std::vector<std::string>& absent_labels() const { return absent_labels_; }

 private:
  // An empty cell is the label "", so that flag != "bad" keeps the rows with no flag.
  void read_new_columns() {
    for (std::size_t i = binding_.data.columns.size(); i < definition_.columns.size(); ++i) {
      const ColumnSource& source = definition_.columns[i];
      binding_.notes.clear();
      binding_.data.columns.push_back(column_values(definition_, source, table_, binding_));
      if (source.kind == ColumnSource::Kind::numbers) continue;
      const bool is_pair = source.kind == ColumnSource::Kind::same_label;
      std::vector<double>& matches = binding_.derived_columns.back();
      for (std::size_t row = 0; row < matches.size(); ++row) {
        if (!std::isnan(matches[row])) continue;
        const bool same = is_pair ? table_.column(source.other).missing(row) : source.label.empty();
        matches[row] = same ? 1 : 0;
      }
      if (!source.label.empty()) {
        std::ranges::move(binding_.notes, std::back_inserter(absent_labels_));
      }
    }
  }

  void narrow(Truths& truths, Expr condition) {
    read_new_columns();
    const graph::Graph& graph = *definition_.graph;
    const std::span roots(&condition, 1);
    std::vector<graph::Id> compared;
    for (const graph::Id id : graph.reachable(roots)) {
      const graph::Op op = graph[id].op;
      if (op == graph::Op::less || op == graph::Op::less_equal || op == graph::Op::equal) {
        compared.append_range(graph[id].inputs());
      }
    }
    RowProbe probe(graph, roots, binding_.data);
    for (std::size_t row = 0; row < truths.size(); ++row) {
      probe.move_to(row);
      const Truth known = probe[condition] == 1 ? yes : no;
      const bool missing =
          std::ranges::any_of(compared, [&](graph::Id id) { return std::isnan(probe[id]); });
      truths[row] = std::min(truths[row], missing ? unknown : known);
    }
  }

  const Table& table_;
  Definition definition_;
  Names names_;
  Expressions expressions_;
  Binding binding_;
  std::vector<std::string> absent_labels_;
};

}  // namespace

std::vector<double> evaluate(const Table& table, const std::string& text, const std::string& name) {
  const language::Syntax syntax = language::parse_condition({text, name});
  return Selector(syntax, table).values(syntax.statements.front().right);
}

}  // namespace model

Table Table::where(const std::string& condition) const {
  const language::Syntax syntax = language::parse_condition({condition, "--where"});
  model::Selector selector(syntax, *this);
  const model::Truths truths = selector.evaluate(syntax.statements.front().right);
  Selection chosen{
      selection_ ? fmt::format("({}) and ({})", selection_->condition, condition) : condition,
      std::vector<bool>(rows())};
  const Member scope = selector.scope();
  std::size_t undecided = 0;
  bool any = false;
  for (std::size_t row = 0; row < truths.size(); ++row) {
    const bool is_tested = selected(row) && scope.holds(row);
    chosen.rows[row] = is_tested ? truths[row] == model::yes : selected(row);
    any = any || (is_tested && chosen.rows[row]);
    undecided += is_tested && truths[row] == model::unknown ? 1 : 0;
  }
  Table fewer = *this;
  fewer.select(std::move(chosen));
  const std::vector<std::string>& absent = selector.absent_labels();
  if (!any) {
    throw Error(fmt::format("no row of {} meets --where {}.{}", scope.source,
                            in_quotes(fewer.selection_->condition),
                            absent.empty() ? "" : " " + absent.front()));
  }
  fewer.notes_.append_range(absent);
  if (undecided > 0) {
    fewer.notes_.push_back(fmt::format("--where {} left out {} for want of a value to test.",
                                       in_quotes(condition), counted(undecided, "row")));
  }
  return fewer;
}

}  // namespace inlier
