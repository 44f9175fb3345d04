#include "graph/gradient.hpp"

#include <functional>
#include <map>
#include <set>

#include "graph/algebra.hpp"
#include "graph/derivative.hpp"

namespace inlier::graph {
namespace {

Expr product(const Factors& factors) { return chain(factors.common, factors.per_row); }

// Adjoints stay factorised, so that what is common to all rows multiplies only their sum.
class Sweep {
 public:
  explicit Sweep(Graph& graph) : graph_(graph) {}

  void seed(const Addend& addend) {
    const Expr weight = addend.weight ? addend.weight : graph_.constant(1);
    pass(addend.value, factorise(weight), addend.plate);
  }

  // Finishes the nodes that vary by row in a plate; with no plate, all the others.
  void run(std::optional<std::size_t> plate) {
    Adjoints& pending = plate ? of_rows_ : of_common_;
    while (!pending.empty()) {
      const auto [id, adjoint] = *pending.begin();
      pending.erase(pending.begin());
      const Expr result(&graph_, id);
      const Node node = result.node();
      if (node.op == Op::parameter) gradient_.parameters.push_back({node.index, product(adjoint)});
      if (node.op == Op::element) {
        gradient_.elements.push_back({plate.value_or(0), node.index, product(adjoint)});
      }
      for (std::size_t i = 0; i < node.inputs().size(); ++i) {
        if (!result.operand(i).varies(by_parameter)) continue;
        const Factors partial = factorise(partial_derivative(result, i));
        pass(result.operand(i),
             {chain(adjoint.common, partial.common), chain(adjoint.per_row, partial.per_row)},
             plate);
      }
    }
  }

  Gradient finish() && { return std::move(gradient_); }

 private:
  using Adjoints = std::map<Id, Factors, std::greater<>>;

  void pass(Expr to, Factors adjoint, std::optional<std::size_t> plate) {
    if (!to.varies(by_parameter) || adjoint.common.number() == 0) return;
    if (plate && !to.varies(by_row)) {
      adjoint = {chain(adjoint.common, sum(*plate, adjoint.per_row)), graph_.constant(1)};
    }
    const auto [entry, is_new] =
        (to.varies(by_row) ? of_rows_ : of_common_).try_emplace(to.id(), adjoint);
    if (is_new) return;
    Factors& held = entry->second;
    if (held.per_row == adjoint.per_row) {
      held.common = held.common + adjoint.common;
    } else if (held.common == adjoint.common) {
      held.per_row = held.per_row + adjoint.per_row;
    } else {
      held = {graph_.constant(1), product(held) + product(adjoint)};
    }
  }

  Graph& graph_;
  Adjoints of_rows_;
  Adjoints of_common_;
  Gradient gradient_;
};

}  // namespace

Expr total(Graph& graph, std::span<const Addend> addends) {
  Terms terms = {graph.constant(0)};
  for (const Addend& addend : addends) {
    const Expr value = addend.weight ? addend.weight * addend.value : addend.value;
    terms.push_back(addend.plate ? sum(*addend.plate, value) : value);
  }
  return total(std::move(terms));
}

Gradient differentiate(Graph& graph, std::span<const Addend> addends) {
  std::set<std::optional<std::size_t>, std::greater<>> plates = {std::nullopt};
  for (const Addend& addend : addends) plates.insert(addend.plate);
  Sweep sweep(graph);
  for (const std::optional<std::size_t> plate : plates) {
    for (const Addend& addend : addends) {
      if (addend.plate == plate) sweep.seed(addend);
    }
    sweep.run(plate);
  }
  return std::move(sweep).finish();
}

}  // namespace inlier::graph
