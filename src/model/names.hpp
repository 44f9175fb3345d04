// Decides what each name in a model is: a column, a parameter or a named expression.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "inlier/table.hpp"
#include "language/syntax.hpp"
#include "model/definition.hpp"

namespace inlier::model {

class Names {
 public:
  enum class Kind : std::uint8_t { column, parameter, definition, constant };
  struct Meaning {
    Kind kind = Kind::column;
    std::size_t column = 0;  ///< May be `row_number`.
    double value = 0;        ///< Of a constant.
  };
  using Statements = std::vector<const language::Statement*>;

  /// Fails on names that are declared twice or to no purpose.
  Names(const language::Syntax& syntax, const Table& table, Contents contents);

  /// Nothing for a name that is none of these.
  [[nodiscard]] std::optional<Meaning> find(const language::Node& name) const;
  /// Fails for one.
  [[nodiscard]] Meaning meaning(const language::Node& name) const;
  [[nodiscard]] bool is_prior(const language::Statement& statement) const;
  /// A vector may have several priors, for single elements.
  [[nodiscard]] const Statements& priors(const std::string& name) const {
    return distributed_.at(name);
  }
  [[nodiscard]] const language::Statement& definition(const std::string& name) const {
    return *defined_.at(name);
  }
  /// The model's own function of this name, or null.
  [[nodiscard]] const language::Statement* function(const std::string& name) const;
  [[nodiscard]] std::vector<std::string> function_names() const;
  /// Whether another statement than its own reads it.
  [[nodiscard]] bool is_read(const std::string& name) const {
    return used_elsewhere_.contains(name);
  }
  [[nodiscard]] Contents contents() const { return contents_; }
  /// Where a vector is first indexed by columns; null if it never is.
  [[nodiscard]] const language::Node* indexed_use(const std::string& name) const;

 private:
  [[nodiscard]] std::string advice(const std::string& name) const;
  void note_uses(const language::Node& node, const language::Statement& statement);
  void refuse_misplaced(const language::Node& name) const;
  void declare_function(const language::Statement& statement);
  void declare(const language::Statement& statement);
  [[nodiscard]] std::optional<std::size_t> column(const language::Node& name) const;

  const language::Source& source_;
  const Table& table_;
  Contents contents_;
  std::multimap<std::string, std::size_t> columns_;  ///< By each of their names, in lower case.
  std::map<std::string, Statements> distributed_;
  std::map<std::string, const language::Statement*> defined_;
  std::map<std::string, const language::Statement*> functions_;
  std::set<std::string> used_;
  /// Leaves out uses that only a column can have: in its own distribution or in known_outliers.
  std::set<std::string> used_elsewhere_;
  std::map<std::string, const language::Node*> indexed_uses_;
};

/// Whether an index picks one element, as in offset["HARPS"] or p[3].
bool picks_element(const language::Node& indexed);

}  // namespace inlier::model
