#include "report/model_diagram.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "figure/lettering.hpp"
#include "language/printer.hpp"
#include "model/names.hpp"
#include "support/text.hpp"

namespace inlier::report {
namespace {

using figure::Diagram;
using language::Node;
using language::Statement;
using Kind = Diagram::Node::Kind;
using Meaning = model::Names::Kind;

constexpr std::size_t row_plate = 0;
// A statement that reads more has them as one node.
constexpr std::size_t most_separate_columns = 5;

class Reader {
 public:
  explicit Reader(const Subject& subject)
      : subject_(subject),
        problem_(subject.problem),
        names_(subject.fit.model.syntax(), problem_.table,
               problem_.function == nullptr ? model::Contents::baseline : model::Contents::priors) {
    diagram_.plates = {
        counted(static_cast<std::size_t>(std::ranges::count(problem_.binding.used, true)), "row")};
    for (const model::Unknown& unknown : problem_.definition.unknowns) {
      if (!unknown.element) {
        plate_by_name_[unknown.name] = plate_of(unknown.grouping, unknown.plate);
      }
    }
    for (const model::Quantity& quantity : problem_.definition.quantities) {
      plate_by_name_[quantity.name] = plate_of(quantity.grouping, quantity.plate);
    }
  }

  Diagram read() && {
    std::vector<const Statement*> observations;
    for (const Statement& statement : subject_.fit.model.syntax().statements) {
      if (statement.kind == Statement::Kind::definition || names_.is_prior(statement)) {
        declared(statement.left);
      } else if (statement.kind == Statement::Kind::distributed) {
        observations.push_back(&statement);
      } else {
        diagram_.conditions.push_back(language::print(statement));
      }
    }
    for (std::size_t i = 0; i < observations.size(); ++i) {
      Diagram::Node node{Kind::observed, subject_.label(problem_.definition.observations[i].name)};
      node.statements = {"~ " + link(observations[i]->right, node)};
      node.plate = row_plate;
      add(std::move(node));
    }
    return std::move(diagram_);
  }

 private:
  std::size_t add(Diagram::Node node) {
    diagram_.nodes.push_back(std::move(node));
    return diagram_.nodes.size() - 1;
  }

  [[nodiscard]] std::string column_name(std::size_t column) const {
    return column == model::row_number ? "row" : problem_.table.column(column).name;
  }

  std::optional<std::size_t> plate_of(const model::Grouping& grouping,
                                      std::optional<std::size_t> own) {
    if (grouping.empty()) return std::nullopt;
    if (grouping == model::Grouping{model::row_number}) return row_plate;
    const auto [entry, is_new] = plates_.try_emplace(grouping, diagram_.plates.size());
    if (is_new) {
      std::vector<std::string> columns;
      for (const std::size_t column : grouping) columns.push_back(column_name(column));
      diagram_.plates.push_back(
          fmt::format("{} × {}", problem_.rows_of(own).count, fmt::join(columns, ", ")));
    }
    return entry->second;
  }

  std::size_t input(const std::set<std::size_t>& columns) {
    const auto [entry, is_new] = inputs_.try_emplace(columns, diagram_.nodes.size());
    if (!is_new) return entry->second;
    figure::Text name;
    for (const std::size_t column : columns) {
      name = std::move(name) + figure::plain(column == *columns.begin() ? "" : ", ") +
             subject_.label(column_name(column));
    }
    return add({.kind = Kind::input, .name = std::move(name), .plate = row_plate});
  }

  // A process inside an expression becomes a node, and a name in its text.
  void gather(Node& node, std::set<std::size_t>& parents, std::set<std::size_t>& columns) {
    if (node.kind == Node::Kind::call && node.word == "gp") {
      const std::string name = ++processes_ == 1 ? "GP" : fmt::format("GP{}", processes_);
      parents.insert(process(node, figure::plain(name)));
      node = {.kind = Node::Kind::name, .word = name, .label = node.label};
    } else if (node.kind == Node::Kind::name || node.kind == Node::Kind::indexed) {
      const model::Names::Meaning meaning = names_.meaning(node);
      if (meaning.kind == Meaning::column) columns.insert(meaning.column);
      if (meaning.kind == Meaning::parameter || meaning.kind == Meaning::definition) {
        parents.insert(declared(node));
      }
    } else {
      for (Node& child : node.children) gather(child, parents, columns);
      const Statement* function =
          node.kind == Node::Kind::call ? names_.function(node.word) : nullptr;
      if (function == nullptr) return;
      const auto [entry, is_new] = functions_.try_emplace(node.word);
      auto& [own_parents, own_columns] = entry->second;
      if (Node body = function->right; is_new) gather(body, own_parents, own_columns);
      parents.insert_range(own_parents);
      columns.insert_range(own_columns);
    }
  }

  // Gives the child what the expression reads as parents, and returns its text.
  std::string link(Node expression, Diagram::Node& child) {
    std::set<std::size_t> parents(child.parents.begin(), child.parents.end());
    std::set<std::size_t> columns;
    gather(expression, parents, columns);
    if (columns.size() > most_separate_columns) {
      parents.insert(input(columns));
    } else {
      for (const std::size_t column : columns) parents.insert(input({column}));
    }
    child.parents.assign(parents.begin(), parents.end());
    return language::print(expression);
  }

  std::size_t process(const Node& call, figure::Text name) {
    Diagram::Node node{.name = std::move(name), .plate = row_plate};
    std::vector<std::string> arguments;
    for (const Node& child : call.children) {
      arguments.push_back((child.label.empty() ? "" : child.label + "=") + link(child, node));
    }
    node.statements = {fmt::format("gp({})", fmt::join(arguments, ", "))};
    return add(std::move(node));
  }

  std::size_t defined(const Statement& statement) {
    const Node& right = statement.right;
    const figure::Text name = subject_.label(statement.left.word);
    if (right.kind == Node::Kind::call && right.word == "gp") return process(right, name);
    Diagram::Node node{Kind::expression, name};
    node.statements = {link(right, node)};
    const auto repeats = [&](std::size_t parent) {
      return diagram_.nodes[parent].plate.has_value();
    };
    if (const auto known = plate_by_name_.find(statement.left.word);
        known != plate_by_name_.end()) {
      node.plate = known->second;
    } else if (std::ranges::any_of(node.parents, repeats)) {
      node.plate = row_plate;
    }
    return add(std::move(node));
  }

  std::size_t parameter(const std::string& name) {
    Diagram::Node node{.name = subject_.label(name), .plate = plate_by_name_[name]};
    for (const Statement* prior : names_.priors(name)) {
      const std::string text = link(prior->right, node);
      node.statements.push_back(model::picks_element(prior->left)
                                    ? fmt::format("{} ~ {}", language::print(prior->left), text)
                                    : text);
    }
    return add(std::move(node));
  }

  std::size_t declared(const Node& name) {
    if (const auto known = nodes_.find(name.word); known != nodes_.end()) return known->second;
    const std::size_t index = names_.meaning(name).kind == Meaning::definition
                                  ? defined(names_.definition(name.word))
                                  : parameter(name.word);
    return nodes_[name.word] = index;
  }

  const Subject& subject_;
  const model::Problem& problem_;
  model::Names names_;
  std::map<model::Grouping, std::size_t> plates_;
  std::map<std::string, std::optional<std::size_t>> plate_by_name_;
  std::map<std::string, std::size_t> nodes_;
  std::map<std::set<std::size_t>, std::size_t> inputs_;
  /// What each function reads besides its arguments: nodes, and columns.
  std::map<std::string, std::pair<std::set<std::size_t>, std::set<std::size_t>>> functions_;
  int processes_ = 0;
  Diagram diagram_;
};

}  // namespace

Diagram diagram_of(const Subject& subject) { return Reader(subject).read(); }

}  // namespace inlier::report
