// Lowers the expressions of a model into its graph, declaring parameters as they are met.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "model/names.hpp"
#include "model/shapes.hpp"
#include "model/value.hpp"

namespace inlier::model {

class Expressions {
 public:
  Expressions(const Names& names, const Table& table, Definition& definition)
      : names_(names), table_(table), definition_(definition), source_(definition.source) {}

  Value value(const language::Node& node);
  Expr number(const language::Node& node) { return as_number(source_, node, value(node)); }
  /// The conditions that must all hold for this one to.
  std::vector<Expr> conjuncts(const language::Node& node);
  /// A whole parameter, vector or named expression, given any node that names it.
  Value declared(const language::Node& name) { return declared_at(name, std::nullopt); }
  /// As `table::limit_sides`.
  Expr limit_side(std::size_t of_column);
  /// Empty for a plain name.
  [[nodiscard]] Grouping grouping(const language::Node& indexed) const;

 private:
  using MaybePin = std::optional<std::size_t>;

  Value lower(const language::Node& node);
  Value call(const language::Node& node);
  // These five are in calls.cpp.
  Value call_own(const language::Node& node, const language::Statement& function);
  Value call_shape(const language::Node& node, const Shape& shape);
  Value call_interp(const language::Node& node);
  Value call_correlated(const language::Node& node);
  Value call_process(const language::Node& node);
  Expr input(const Input& source);
  Value reference(const language::Node& node);
  Value declared_at(const language::Node& name, MaybePin pin);
  Expr declare_unknown(const language::Node& name);
  [[nodiscard]] const language::Node& declaration(const language::Node& name) const;
  Expr comparison(const language::Node& left, const language::Node& right);
  /// Of text that stands for a date or a time.
  [[nodiscard]] std::optional<double> days_in(const language::Node& node,
                                              std::optional<std::size_t> compared_with) const;
  Expr is_level(const Grouping& columns, const language::Node& element);
  std::size_t pin_of(const Grouping& columns, const language::Node& element);
  Expr column(const ColumnSource& source);
  [[nodiscard]] std::optional<std::size_t> bare_column(const language::Node& node) const;

  const Names& names_;
  const Table& table_;
  Definition& definition_;
  const language::Source& source_;
  /// While set, columns and vectors are read at that one level instead of row by row.
  MaybePin pin_;
  /// Empty while the name is being lowered.
  std::map<std::pair<std::string, MaybePin>, std::optional<Value>> declared_;
  /// One call of a function of the model's own, or the model itself.
  struct Frame {
    std::vector<Expr> arguments;
    std::map<std::pair<const language::Node*, MaybePin>, Expr> compared;
  };
  Frame frame_;
  std::vector<const language::Statement*> called_;  ///< Those that are being lowered.
  std::size_t steps_ = 0;
  const language::Node* whole_prior_ = nullptr;  ///< The one being lowered.
  int depth_ = 0;
  bool optional_ = false;  ///< For the columns that are met while it is set.
};

}  // namespace inlier::model
