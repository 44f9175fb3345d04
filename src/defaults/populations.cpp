#include "defaults/populations.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "defaults/formula.hpp"
#include "defaults/inputs.hpp"
#include "defaults/population_shape.hpp"
#include "graph/slopes.hpp"
#include "language/printer.hpp"
#include "model/dependencies.hpp"
#include "model/selection.hpp"
#include "table/units.hpp"

namespace inlier::defaults {
namespace {

using language::print;
using language::print_name;

constexpr std::size_t most_other_inputs = 6;
constexpr std::size_t rows_for_shape = 1000;

double typical_value(const Table& table, std::size_t column, double& room) {
  std::vector<double> values;
  for (std::size_t row = 0; row < table.rows(); ++row) {
    const double value = table.column(column).numbers[row];
    if (table.selected(row) && std::isfinite(value)) values.push_back(value);
  }
  if (values.empty()) return room = 0;
  const rough::Array all = rough::Array::Map(values.data(), std::ssize(values));
  room = all.maxCoeff() > all.minCoeff() ? rough::nonzero_spread(all) / 10 : 0;
  return rough::median(all);
}

class Populations {
 public:
  explicit Populations(Draft& draft) : draft_(draft), names_(draft.names()) {}

  void name_within(Node& root) {
    std::vector<Node*> calls;
    std::map<std::size_t, int> exact_uses;
    const auto count_uses = [&](Node& part, int each) {
      for_each_node(part, [&](Node& node) {
        if (const auto column = column_named(names_, node)) exact_uses[*column] += each;
      });
    };
    draft_.for_each_node_of(root, [&](Node& node) {
      if (node.kind == Node::Kind::call && node.word == "measured" &&
          argument(node, "x", 0) != nullptr) {
        calls.push_back(&node);
        count_uses(node, -1);
      }
      if (const auto column = column_named(names_, node)) ++exact_uses[*column];
    });
    others_.clear();
    for (const auto& [column, uses] : exact_uses) {
      double room = 0;
      const Column& own = draft_.table.column(column);
      if (calls.empty() || uses <= 0 || !curve_inputs.contains(column)) continue;
      const double centre = typical_value(draft_.table, column, room);
      if (room == 0 || others_.size() == most_other_inputs) continue;
      others_.emplace_back(table::split_unit(own.name).name,
                           fmt::format("({} - ({}))", print_name(own.name), rounded(centre, room)));
    }
    for (Node* call : calls) name_one(*call);
  }

  std::set<std::size_t> curve_inputs;

 private:
  std::string stem_of(Node& call) {
    const Node& value = *argument(call, "x", 0);
    std::string stem =
        value.kind == Node::Kind::name ? std::string(table::split_unit(value.word).name) : "";
    if (value.kind == Node::Kind::call && value.children.size() == 1 &&
        value.children[0].kind == Node::Kind::name) {
      stem = value.word + "_" + value.children[0].word;
    }
    return stem.empty() ? fmt::format("input{}", named_.size() + 1) : stem;
  }

  // Only for a value and an error that are made of columns alone.
  std::string shape_for(Node& call) const {
    std::array<std::vector<double>, 2> all;
    for (const std::size_t place : {0U, 1U}) {
      Node* given = argument(call, place == 0 ? "x" : "error", place);
      if (given == nullptr) return "";
      bool plain = true;
      for_each_node(*given, [&](const Node& node) {
        plain = plain && node.kind != Node::Kind::indexed &&
                (node.kind != Node::Kind::name || column_named(names_, node));
      });
      if (!plain) return "";
      all.at(place) = model::evaluate(draft_.table, print(*given), "measured");
    }
    std::vector<std::pair<double, double>> rows;
    for (std::size_t row = 0; row < all[0].size(); ++row) {
      if (draft_.table.selected(row) && std::isfinite(all[0][row] + all[1][row])) {
        rows.emplace_back(all[0][row], all[1][row]);
      }
    }
    std::ranges::sort(rows);
    const std::size_t count = std::min(rows.size(), rows_for_shape);
    const auto pick = [&](auto member) {
      return rough::Array(
          rough::Array::NullaryExpr(static_cast<Eigen::Index>(count), [&](Eigen::Index i) {
            return rows[(2 * static_cast<std::size_t>(i) + 1) * rows.size() / (2 * count)].*member;
          }));
    };
    using Row = std::pair<double, double>;
    return count == 0 ? "" : population_shape(pick(&Row::first), pick(&Row::second));
  }

  void name_one(Node& call) {
    const std::string text = print(*argument(call, "x", 0));
    const std::string stem = stem_of(call);
    const auto [entry, is_new] = named_.try_emplace(text);
    auto& [mean, sd, shape] = entry->second;
    if (is_new) {
      mean = print_name(stem + ".true.mean");
      sd = print_name(stem + ".true.sd");
      if (others_.empty() && !curve_inputs.empty()) shape = shape_for(call);
      for (const auto& [name, offset] : others_) {
        mean +=
            fmt::format(" + {}*{}", print_name(fmt::format("{}.true.by_{}", stem, name)), offset);
      }
    }
    draft_.changed = draft_.changed || argument(call, "mean", 3) == nullptr ||
                     argument(call, "sd", 4) == nullptr;
    const bool own_mean = argument(call, "mean", 3) != nullptr;
    const bool is_bare =
        !own_mean && argument(call, "sd", 4) == nullptr && argument(call, "shape", 5) == nullptr;
    if (!own_mean) add_argument(call, "mean", mean);
    if (argument(call, "sd", 4) == nullptr) add_argument(call, "sd", sd);
    if (is_bare && !shape.empty()) add_argument(call, "shape", shape);
    if (is_new && !own_mean && others_.size() < most_other_inputs) {
      others_.emplace_back(
          stem, fmt::format("({} - {})", name_for(call), print_name(stem + ".true.mean")));
    }
  }

  std::string name_for(const Node& call) const {
    for (const Statement& statement : draft_.syntax.statements) {
      if (&statement.right == &call && statement.kind == Statement::Kind::definition) {
        return print(statement.left);
      }
    }
    return print(call);
  }

  Draft& draft_;
  model::Names names_;
  std::map<std::string, std::array<std::string, 3>> named_;  ///< The mean, sd and shape, by value.
  std::vector<std::pair<std::string, std::string>>
      others_;  ///< A name, and its offset from its centre.
};

}  // namespace

void name_populations(Draft& draft, const model::Definition* definition) {
  Populations populations(draft);
  const std::vector<std::size_t> observations = draft.observations();
  for (std::size_t i = 0; i < observations.size(); ++i) {
    if (definition != nullptr) {
      populations.curve_inputs = inputs_of(*definition, definition->observations[i]);
    }
    populations.name_within(draft.syntax.statements[observations[i]].right);
  }
}

void add_population_priors(const model::Problem& problem,
                           std::map<std::string, std::string>& priors) {
  const model::Definition& definition = problem.definition;
  const std::vector<double> zeros(problem.dimension());
  for (const model::Observation& observation : definition.observations) {
    const simd::Rows rows = problem.rows_of(observation.plate);
    for (const model::Measurement& input : observation.measured) {
      const rough::Array values = rough::values_at(problem, input.marker, rows);
      const double centre = rough::median(values);
      const double spread = std::max(rough::nonzero_spread(values), (values - centre).abs().mean());
      for (const std::size_t index :
           dependencies(definition, std::array{input.mean, input.sd}).unknowns) {
        const model::Unknown& unknown = definition.unknowns[index];
        const graph::Expr factor = slope(input.mean, unknown.leaf);
        std::string prior =
            fmt::format("normal({}, {})", rounded(centre, spread / 10), roughly(10 * spread));
        if (factor.number() == 0) {
          prior = fmt::format("half_normal({})", roughly(10 * spread));
        } else if (factor.varies(graph::by_row)) {
          const double size = rough::nonzero_spread(rough::values_at(problem, factor, rows, zeros));
          prior = fmt::format("normal(0, {})", roughly(10 * spread / size));
        }
        priors.try_emplace(unknown.name, prior);
      }
    }
  }
}

}  // namespace inlier::defaults
