#include "model/names.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <numbers>
#include <ranges>

#include "language/printer.hpp"
#include "model/builtins.hpp"
#include "support/text.hpp"
#include "table/columns.hpp"
#include "table/units.hpp"

namespace inlier::model {

using language::Node;
using language::Statement;

namespace {

bool is_named(const Node& node) {
  return node.kind == Node::Kind::name || node.kind == Node::Kind::indexed;
}

constexpr std::array<std::pair<std::string_view, double>, 3> constants = {
    {{"pi", std::numbers::pi}, {"true", 1}, {"false", 0}}};

bool is_built_in(std::string_view name) {
  const std::string word = lower_case(name);
  return word == "row" ||
         std::ranges::any_of(constants, [&](auto one) { return one.first == word; });
}

}  // namespace

bool picks_element(const Node& indexed) {
  return indexed.kind == Node::Kind::indexed &&
         std::ranges::all_of(indexed.children, [](const Node& index) {
           const Node& plain =
               index.kind == Node::Kind::unary && index.word == "-" ? index.children[0] : index;
           return index.kind == Node::Kind::text || plain.kind == Node::Kind::number;
         });
}

Names::Names(const language::Syntax& syntax, const Table& table, Contents contents)
    : source_(syntax.source), table_(table), contents_(contents) {
  for (std::size_t i = 0; i < table.columns(); ++i) {
    const std::string& name = table.column(i).name;
    columns_.emplace(lower_case(name), i);
    if (const std::string_view bare = table::split_unit(name).name;
        bare != name && !is_built_in(bare)) {
      columns_.emplace(lower_case(bare), i);
    }
  }
  for (std::size_t i = 0; i < table.columns(); ++i) {
    const std::string alias = lower_case(table.column(i).alias);
    if (!alias.empty() && !columns_.contains(alias)) columns_.emplace(alias, i);
  }
  for (const Statement& statement : syntax.statements) {
    note_uses(statement.right, statement);
    for (const Node& child : statement.left.children) note_uses(child, statement);
    if (is_named(statement.left)) declare(statement);
    if (statement.kind == Statement::Kind::function) declare_function(statement);
  }
  for (const Statement& statement : syntax.statements) {
    const Node& left = statement.left;
    if (!is_named(left)) continue;
    const bool defines = statement.kind == Statement::Kind::definition;
    if ((defines || left.kind == Node::Kind::indexed) && column(left)) {
      source_.fail(left.span, fmt::format("{} is a column of {}; choose another name",
                                          in_quotes(left.word), table.source()));
    }
    if (contents != Contents::priors && is_prior(statement) && !used_.contains(left.word)) {
      source_.fail(left.span,
                   fmt::format("{} is not a column, and the model uses it nowhere else.{}",
                               in_quotes(left.word), advice(left.word)));
    }
  }
}

void Names::note_uses(const Node& node, const Statement& statement) {
  if (is_named(node)) {
    used_.insert(node.word);
    const bool in_own_statement = is_named(statement.left) && statement.left.word == node.word;
    if (!in_own_statement && statement.kind != Statement::Kind::known_outliers) {
      used_elsewhere_.insert(node.word);
    }
  }
  if (node.kind == Node::Kind::indexed && !picks_element(node)) {
    indexed_uses_.try_emplace(node.word, &node);
  }
  for (const Node& child : node.children) note_uses(child, statement);
}

void Names::declare_function(const Statement& statement) {
  const Node& left = statement.left;
  if (is_reserved(left.word)) {
    source_.fail(
        left.span,
        fmt::format("{} is built in, so it cannot be defined. For data, write ~ in place of =.",
                    in_quotes(left.word)));
  }
  if (!functions_.try_emplace(left.word, &statement).second) {
    source_.fail(left.span, in_quotes(left.word) + " is defined twice");
  }
}

const Statement* Names::function(const std::string& name) const {
  return functions_.contains(name) ? functions_.at(name) : nullptr;
}

std::vector<std::string> Names::function_names() const {
  return {std::from_range, std::views::keys(functions_)};
}

// These slips would otherwise pass for parameters.
void Names::refuse_misplaced(const Node& name) const {
  if (const Statement* own = function(name.word)) {
    source_.fail(name.span, fmt::format("{} is a function: write {}", in_quotes(name.word),
                                        language::print(own->left)));
  }
  const std::vector<Table::Member>& members = table_.origin().members;
  if (members.empty()) return;
  if (const Table::Member own = table_.member_of(name.word);
      !own.name.empty() && std::ranges::count(name.word, '.') == 1) {
    source_.fail(name.span, fmt::format("{} is not a column of {}.{}", in_quotes(name.word),
                                        own.source, advice(name.word)));
  }
  if (lower_case(name.word) == "row" && !members.front().name.empty()) {
    source_.fail(name.span, "row could count in any of the tables; use a column of one");
  }
  for (const std::string& column : table::names_in_file(table_)) {
    if (name.word != table::split_unit(table::own_name(table_, column)).name) continue;
    source_.fail(
        name.span,
        fmt::format(
            "write {} for the column of {}.{}",
            language::print_name(std::string(table::split_unit(column).name)),
            table_.member_of(column).source,
            contents_ == Contents::condition ? "" : " A parameter of that name needs a prior."));
  }
}

void Names::declare(const Statement& statement) {
  const Node& left = statement.left;
  if (statement.kind == Statement::Kind::definition) {
    if (picks_element(left)) {
      source_.fail(
          left.span,
          "one element cannot be set. Write where(condition, value, vector[column]) instead.");
    }
    if (!defined_.try_emplace(left.word, &statement).second) {
      source_.fail(left.span, in_quotes(left.word) + " is defined twice");
    }
    return;
  }
  Statements& earlier = distributed_[left.word];
  for (const Statement* other : earlier) {
    const bool distinct = left.kind == Node::Kind::indexed && other->left.kind == left.kind &&
                          (picks_element(left) || picks_element(other->left)) &&
                          language::print(left) != language::print(other->left);
    if (!distinct) source_.fail(left.span, in_quotes(left.word) + " is given a distribution twice");
  }
  // The prior of the whole vector goes first.
  earlier.insert(picks_element(left) ? earlier.end() : earlier.begin(), &statement);
}

std::optional<std::size_t> Names::column(const Node& name) const {
  const auto mentioned = [&](const std::string& word) {
    return used_.contains(word) || distributed_.contains(word);
  };
  const bool plainly_other = defined_.contains(name.word) || (distributed_.contains(name.word) &&
                                                              used_elsewhere_.contains(name.word));
  // By closeness: the whole name, the name without its unit, and those two in any case.
  std::array<std::vector<std::size_t>, 4> matches;
  const auto [first, last] = columns_.equal_range(lower_case(name.word));
  for (auto entry = first; entry != last; ++entry) {
    const std::string& whole = table_.column(entry->second).name;
    const std::string bare(table::split_unit(whole).name);
    const bool is_whole = lower_case(whole) == entry->first;
    const bool is_alias = !is_whole && lower_case(bare) != entry->first;
    if (whole == name.word || (bare == name.word && !plainly_other)) {
      matches.at(is_whole ? 0 : 1).push_back(entry->second);
    } else if (!plainly_other && (is_alias || !mentioned(is_whole ? whole : bare))) {
      matches.at(is_whole ? 2 : 3).push_back(entry->second);
    }
  }
  const auto* best = std::ranges::find_if_not(matches, &std::vector<std::size_t>::empty);
  if (best == matches.end()) return std::nullopt;
  if (best->size() > 1) {
    source_.fail(name.span,
                 fmt::format("{} could be either of two columns of {}, {} or {}; spell out the one "
                             "you mean, or rename them with --columns",
                             in_quotes(name.word), table_.source(),
                             in_quotes(table_.column((*best)[0]).name),
                             in_quotes(table_.column((*best)[1]).name)));
  }
  return best->front();
}

std::optional<Names::Meaning> Names::find(const Node& name) const {
  if (defined_.contains(name.word)) return Meaning{Kind::definition};
  if (const std::optional<std::size_t> index = column(name)) return Meaning{Kind::column, *index};
  if (distributed_.contains(name.word)) return Meaning{Kind::parameter};
  refuse_misplaced(name);
  if (lower_case(name.word) == "row") return Meaning{Kind::column, row_number};
  for (const auto& [word, value] : constants) {
    if (lower_case(name.word) == word) return Meaning{Kind::constant, 0, value};
  }
  return std::nullopt;
}

Names::Meaning Names::meaning(const Node& name) const {
  if (const std::optional<Meaning> found = find(name)) return *found;
  if (contents_ == Contents::priors && table_.columns() == 0) {
    source_.fail(name.span,
                 fmt::format("{} has no prior.{}", in_quotes(name.word), advice(name.word)));
  }
  source_.fail(name.span,
               fmt::format("{} is not a column{}.{}{}", in_quotes(name.word),
                           contents_ == Contents::condition ? "" : ", nor a parameter of the fit",
                           advice(name.word),
                           source_.name == "--where" ? " A label goes in \"double quotes\"." : ""));
}

bool Names::is_prior(const Statement& statement) const {
  return statement.kind == Statement::Kind::distributed && is_named(statement.left) &&
         meaning(statement.left).kind == Kind::parameter;
}

const Node* Names::indexed_use(const std::string& name) const {
  const auto found = indexed_uses_.find(name);
  return found == indexed_uses_.end() ? nullptr : found->second;
}

std::string Names::advice(const std::string& name) const {
  std::vector<std::string> shown;
  std::vector<std::string> known(used_.begin(), used_.end());
  for (const std::string& column : table::names_in_file(table_)) {
    shown.push_back(language::print_name(column));
    known.push_back(column);
    known.emplace_back(table::split_unit(column).name);
  }
  for (const auto& entry : distributed_) known.push_back(entry.first);
  for (const auto& entry : defined_) known.push_back(entry.first);
  if (shown.empty()) return suggestion(name, known);
  std::string_view remedy;
  if (!table_.origin().named) remedy = " The file has no header; --columns a,b,c names them.";
  if (!std::ranges::all_of(shown, is_utf8)) remedy = " They are not in UTF-8; see --encoding.";
  return fmt::format("{} The columns are {}.{}", suggestion(name, known), listed(shown), remedy);
}

}  // namespace inlier::model
