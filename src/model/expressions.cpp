#include "model/expressions.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>
#include <utility>

#include "language/parser.hpp"
#include "language/printer.hpp"
#include "model/builtins.hpp"
#include "model/operators.hpp"
#include "support/text.hpp"
#include "table/cell.hpp"
#include "table/dates.hpp"

namespace inlier::model {
namespace {

using graph::Op;
using language::Node;

// Only functions that call one another many times over can get this far.
constexpr std::size_t most_lowered = 2'000'000;

template <typename Item, typename Key>
std::size_t place_in(std::vector<Item>& items, const Item& item, Key key) {
  const auto found = std::ranges::find(items, key(item), key);
  if (found != items.end()) return static_cast<std::size_t>(found - items.begin());
  items.push_back(item);
  return items.size() - 1;
}

std::string label_of(const Node& index) {
  return index.kind == Node::Kind::text ? index.word : language::print(index);
}

// A whole number too long for a double is matched by its digits.
bool is_label(const Node& node) {
  return node.kind == Node::Kind::text || (node.kind == Node::Kind::number && node.number >= 1e15 &&
                                           table::is_identifier(node.word));
}

bool never_negative(const Unknown::Case& option) {
  const Expr low = option.prior->support().low;
  return low && low.node().non_negative;
}

graph::Terms prior_terms(const Unknown& unknown) {
  graph::Terms terms = unknown.cases.front().prior->log_density(unknown.leaf);
  for (const Unknown::Case& option : std::span(unknown.cases).subspan(1)) {
    terms = {where(option.condition, total(option.prior->log_density(unknown.leaf)), total(terms))};
  }
  return terms;
}

}  // namespace

Value Expressions::value(const Node& node) {
  if (++depth_ > language::deepest_expression) {
    source_.fail(
        node.span,
        fmt::format("with its names written out, the model is more than {} operations deep",
                    language::deepest_expression));
  }
  if (++steps_ > most_lowered) {
    source_.fail(
        node.span,
        fmt::format("with its functions written out, the model has more than {} operations",
                    most_lowered));
  }
  Value result = lower(node);
  if (result.number) definition_.written_at.try_emplace(result.number.id(), node.span);
  --depth_;
  return result;
}

Value Expressions::lower(const Node& node) {
  switch (node.kind) {
    case Node::Kind::number: return {definition_.graph->constant(node.number)};
    case Node::Kind::text:
      source_.fail(node.span,
                   "text can only be compared with a column by == or !=, or index a vector. "
                   "A column's name goes in `backticks`.");
    case Node::Kind::unary: return apply_unary(source_, node, value(node.children[0]));
    case Node::Kind::binary: {
      Value left = value(node.children[0]);
      return apply_binary(source_, node, std::move(left), value(node.children[1]));
    }
    case Node::Kind::comparison: {
      Expr all = definition_.graph->constant(1);
      for (const Expr part : conjuncts(node)) all = all * part;
      return {all};
    }
    case Node::Kind::argument: return {frame_.arguments.at(static_cast<std::size_t>(node.number))};
    case Node::Kind::call: return call(node);
    default: return reference(node);
  }
}

Value Expressions::call(const Node& node) {
  if (const language::Statement* own = names_.function(node.word)) return call_own(node, *own);
  if (const std::shared_ptr<const Shape> shape = shape_for(source_, node))
    return call_shape(node, *shape);
  if (node.word == "interp") return call_interp(node);
  if (node.word == "correlated") return call_correlated(node);
  if (node.word == "gp") return call_process(node);
  if (!is_reserved(node.word) || node.word == "robust" || node.word == "known_outliers") {
    fail_as_unknown(source_, node, names_.function_names());
  }
  if (node.word == "jeffreys" && &node != whole_prior_) {
    source_.fail(node.span, "jeffreys(low, high) is the whole prior of a single parameter");
  }
  std::vector<Value> arguments;
  for (const Node& child : node.children) {
    const bool may_lack = node.word == "error_or" && child.label != "otherwise" &&
                          (arguments.empty() || !child.label.empty());
    const bool outer = std::exchange(optional_, optional_ || may_lack);
    arguments.push_back(value(child));
    optional_ = outer;
  }
  Value result = apply_call(source_, *definition_.graph, node, arguments);
  if (const std::optional<Measurement> one = std::exchange(result.measurement, {})) {
    const Measurement& first = definition_.measurements[place_in(
        definition_.measurements, *one, [](const Measurement& m) { return m.marker; })];
    const auto settings = [](const Measurement& m) {
      return std::tie(m.error, m.rho, m.mean, m.sd);
    };
    if (settings(first) != settings(*one)) {
      source_.fail(node.span, "this value is measured elsewhere with other arguments");
    }
  }
  return result;
}

Expr Expressions::limit_side(std::size_t of_column) {
  return column({.kind = ColumnSource::Kind::limit_side, .column = of_column});
}

std::vector<Expr> Expressions::conjuncts(const Node& node) {
  std::vector<Expr> all;
  if (node.kind == Node::Kind::comparison) {
    for (std::size_t i = 1; i < node.children.size(); ++i) {
      all.push_back(comparison(node.children[i - 1], node.children[i]));
    }
  } else if (node.kind == Node::Kind::binary && node.word == "and") {
    for (const Node& child : node.children) {
      all.append_range(conjuncts(child));
    }
  } else {
    all.push_back(truth(number(node)));
  }
  return all;
}

Expr Expressions::comparison(const Node& left, const Node& right) {
  const std::optional<std::size_t> a = bare_column(left);
  const std::optional<std::size_t> b = bare_column(right);
  const auto has_words = [&](std::size_t index) {
    return index != row_number && !table_.column(index).words.empty();
  };
  const bool equality = right.label == "==" || right.label == "!=";
  Expr same;
  const std::optional<double> left_days = days_in(left, b);
  const std::optional<double> right_days = days_in(right, a);
  if (equality && a && is_label(right)) {
    same = column({ColumnSource::Kind::has_label, *a, 0, right.word, right.span});
  } else if (equality && b && is_label(left)) {
    same = column({ColumnSource::Kind::has_label, *b, 0, left.word, left.span});
  } else if (equality && a && b && has_words(*a) && has_words(*b)) {
    same = column({ColumnSource::Kind::same_label, *a, *b, "", left.span});
  } else {
    // The middle of a chain is met twice; lowering it twice would double the work at each nesting.
    const auto once = [&](const Node& node) {
      Expr& known = frame_.compared[{&node, pin_}];
      if (!known) known = number(node);
      return known;
    };
    const Expr first = left_days ? definition_.graph->constant(*left_days) : once(left);
    return compare(right.label, first, right_days ? first.constant(*right_days) : once(right));
  }
  return right.label == "==" ? same : 1 - same;
}

std::optional<double> Expressions::days_in(const Node& node,
                                           std::optional<std::size_t> compared_with) const {
  if (!compared_with || compared_with == row_number) return {};
  const Column& column = table_.column(*compared_with);
  if (node.kind == Node::Kind::binary && column.counts_days() &&
      table::parse_date(source_.excerpt(node.span)).any()) {
    source_.fail(node.span, "this is arithmetic; a date goes in \"double quotes\"");
  }
  if (node.kind != Node::Kind::text) return {};
  if (!column.counts_days() || node.word.empty() ||
      std::ranges::contains(column.words, node.word)) {
    return {};
  }
  if (const std::optional<double> days = table::parse_days(node.word, column.type)) return days;
  source_.fail(node.span,
               column.type == Column::Type::date
                   ? R"(write a date year first, as in "2020-03-04" or "2020-03-04 14:05")"
                   : "write a time of day, as in \"14:05\"");
}

std::optional<std::size_t> Expressions::bare_column(const Node& node) const {
  if (node.kind != Node::Kind::name) return std::nullopt;
  const Names::Meaning meaning = names_.meaning(node);
  return meaning.kind == Names::Kind::column ? std::optional(meaning.column) : std::nullopt;
}

Expr Expressions::column(const ColumnSource& source) {
  const std::size_t index = place_in(definition_.columns, source, [](const ColumnSource& s) {
    return std::tie(s.kind, s.column, s.other, s.label, s.optional);
  });
  if (!pin_) return definition_.graph->leaf(Op::column, index);
  return input({index, *pin_});
}

Expr Expressions::input(const Input& source) {
  const auto key = [](const Input& one) { return std::tuple(one.source, one.pin, one.kind); };
  return definition_.graph->leaf(Op::input, place_in(definition_.inputs, source, key));
}

Grouping Expressions::grouping(const Node& indexed) const {
  Grouping columns;
  for (const Node& index : indexed.children) {
    const std::optional<std::size_t> found = bare_column(index);
    if (!found) {
      source_.fail(index.span, "an index is made of columns (or row), or else of labels alone");
    }
    columns.push_back(*found);
  }
  return columns;
}

// The node that shows how a name is indexed.
const Node& Expressions::declaration(const Node& name) const {
  if (names_.meaning(name).kind == Names::Kind::definition) {
    return names_.definition(name.word).left;
  }
  const Node& left = names_.priors(name.word).front()->left;
  if (!picks_element(left)) return left;
  if (const Node* use = names_.indexed_use(name.word)) return *use;
  source_.fail(left.span,
               fmt::format("nothing says which column indexes {}", in_quotes(name.word)));
}

std::size_t Expressions::pin_of(const Grouping& columns, const Node& element) {
  if (element.children.size() != columns.size()) {
    source_.fail(element.span, fmt::format("{} takes {}", in_quotes(element.word),
                                           counted(columns.size(), "label")));
  }
  Pin pin{.grouping = columns, .span = element.span};
  std::ranges::transform(element.children, std::back_inserter(pin.labels), label_of);
  return place_in(definition_.pins, pin,
                  [](const Pin& p) { return std::tie(p.grouping, p.labels); });
}

Expr Expressions::is_level(const Grouping& columns, const Node& element) {
  const Pin pin = definition_.pins[pin_of(columns, element)];
  Expr all = definition_.graph->constant(1);
  for (std::size_t i = 0; i < columns.size(); ++i) {
    all = all * column({ColumnSource::Kind::has_label, columns[i], 0, pin.labels[i],
                        element.children[i].span});
  }
  return all;
}

Value Expressions::reference(const Node& node) {
  const Names::Meaning meaning = names_.meaning(node);
  const bool indexed = node.kind == Node::Kind::indexed;
  if (meaning.kind == Names::Kind::column || meaning.kind == Names::Kind::constant) {
    if (indexed) {
      source_.fail(node.span,
                   in_quotes(node.word) + " is not a vector of parameters, so it takes no index");
    }
    if (meaning.kind == Names::Kind::constant) return {definition_.graph->constant(meaning.value)};
    return {column({.column = meaning.column, .span = node.span, .optional = optional_})};
  }
  const Node& declared_as = declaration(node);
  const Grouping columns = grouping(declared_as);
  const bool picks = picks_element(node) && !columns.empty();
  if (!picks && (picks_element(node) || grouping(node) != columns)) {
    source_.fail(node.span, fmt::format("write {} here, as where it is declared",
                                        language::print(declared_as)));
  }
  Value whole = declared(node);
  const MaybePin pin = picks ? pin_of(columns, node) : pin_;
  const bool same_in_every_row = whole.number && !whole.number.varies(graph::by_row);
  if (!pin || same_in_every_row) return whole;
  return declared_at(node, pin);
}

Value Expressions::declared_at(const Node& name, MaybePin pin) {
  const auto [entry, is_new] = declared_.try_emplace({name.word, pin});
  std::optional<Value>& known = entry->second;
  if (is_new) {
    const MaybePin outer = std::exchange(pin_, pin);
    const bool defined = names_.meaning(name).kind == Names::Kind::definition;
    known = defined ? value(names_.definition(name.word).right) : Value{declare_unknown(name)};
    pin_ = outer;
  }
  if (!known) source_.fail(name.span, in_quotes(name.word) + " depends on itself");
  return *known;
}

Expr Expressions::declare_unknown(const Node& name) {
  const Grouping columns = grouping(declaration(name));
  Unknown unknown;
  unknown.name = name.word;
  unknown.span = names_.priors(name.word).front()->span;
  Expr covered = definition_.graph->constant(0);
  for (const language::Statement* statement : names_.priors(name.word)) {
    whole_prior_ = columns.empty() ? &statement->right : nullptr;
    unknown.is_jeffreys =
        statement->right.kind == Node::Kind::call && statement->right.word == "jeffreys";
    unknown.is_vague =
        statement->right.kind == Node::Kind::call && statement->right.word == "vague";
    const Value prior = value(statement->right);
    const graph::DistributionPtr& distribution = as_distribution(source_, statement->right, prior);
    if (prior.limits.any()) source_.fail(statement->span, "censored(…) is for data, not a prior");
    if (prior.weight != 1) source_.fail(statement->span, "tempered(…) is for data, not a prior");
    if (distribution->discrete()) {
      source_.fail(
          statement->span,
          in_quotes(name.word) + " is not a column, and a parameter needs a continuous prior");
    }
    const Expr applies =
        picks_element(statement->left) ? is_level(columns, statement->left) : covered.constant(1);
    covered = max(covered, applies);
    unknown.cases.push_back({applies, distribution});
    unknown.requirements.append_range(prior.requirements);
  }
  add_requirement(
      source_, unknown.requirements,
      {covered, Rule::holds,
       fmt::format("this row's element of {} has no prior", in_quotes(name.word)), unknown.span});

  if (const MaybePin pin = pin_) {
    unknown.element = {declared(name).number.node().index, *pin};
  } else {
    unknown.grouping = columns;
  }
  unknown.leaf = definition_.graph->leaf(unknown.is_vector() ? Op::element : Op::parameter,
                                         definition_.unknowns.size(),
                                         std::ranges::all_of(unknown.cases, never_negative));
  unknown.terms = prior_terms(unknown);
  return definition_.unknowns.emplace_back(std::move(unknown)).leaf;
}

}  // namespace inlier::model
