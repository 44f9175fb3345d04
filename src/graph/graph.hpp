// Expressions as a graph in which equal subexpressions are one node.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

#include "graph/op.hpp"

namespace inlier::graph {

/// A node's operands always have smaller ids than it has.
using Id = std::uint32_t;

/// What a value changes with: a set of the bits below. It decides how often a node is computed.
using Variation = std::uint8_t;
inline constexpr Variation by_row = 1;
inline constexpr Variation by_parameter = 2;
inline constexpr Variation after_sum = 4;

struct Node {
  Op op = Op::constant;
  Variation varies = 0;
  bool non_negative = false;  ///< Known never to be below zero.
  std::array<Id, 3> operands{};
  std::uint32_t index = 0;  ///< Which leaf of its kind, or the plate of a sum.
  double value = 0;         ///< Of a constant.

  [[nodiscard]] std::span<const Id> inputs() const {
    return std::span(operands).first(static_cast<std::size_t>(arity(op)));
  }
};

class Graph;

/// A handle on a node. The operators and functions of `algebra.hpp` build new ones.
class Expr {
 public:
  Expr() = default;
  Expr(Graph* graph, Id id) : graph_(graph), id_(id) {}

  explicit operator bool() const { return graph_ != nullptr; }
  bool operator==(const Expr&) const = default;

  [[nodiscard]] Graph& graph() const { return *graph_; }
  [[nodiscard]] Id id() const { return id_; }
  /// A copy, since building a node moves the others.
  [[nodiscard]] Node node() const;
  [[nodiscard]] Op op() const { return node().op; }
  [[nodiscard]] Variation variation() const { return node().varies; }
  [[nodiscard]] bool varies(Variation how) const { return (variation() & how) != 0; }
  [[nodiscard]] Expr operand(std::size_t which) const {
    return {graph_, node().operands.at(which)};
  }
  [[nodiscard]] std::optional<double> number() const {
    return op() == Op::constant ? std::optional(node().value) : std::nullopt;
  }
  /// A constant in the same graph.
  [[nodiscard]] Expr constant(double value) const;

 private:
  Graph* graph_ = nullptr;
  Id id_ = 0;
};

class Graph {
 public:
  Graph() = default;
  Graph(const Graph&) = delete;  // Handles point at it.
  Graph& operator=(const Graph&) = delete;
  ~Graph() = default;

  Expr constant(double value);
  Expr leaf(Op op, std::size_t index, bool non_negative = false);
  /// The node exactly as given, or a constant if all its operands are.
  Expr make(Op op, Expr a, Expr b = {}, Expr c = {}, std::size_t plate = 0);

  [[nodiscard]] const Node& operator[](Id id) const { return nodes_[id]; }
  [[nodiscard]] std::size_t size() const { return nodes_.size(); }
  /// The roots and all that they depend on, operands first.
  [[nodiscard]] std::vector<Id> reachable(std::span<const Expr> roots) const;

 private:
  struct Hash {
    std::size_t operator()(const Node& node) const;
  };
  struct Same {
    bool operator()(const Node& a, const Node& b) const;
  };
  Expr intern(const Node& node);

  std::vector<Node> nodes_;
  std::unordered_map<Node, Id, Hash, Same> ids_;
};

inline Node Expr::node() const { return (*graph_)[id_]; }
inline Expr Expr::constant(double value) const { return graph_->constant(value); }

}  // namespace inlier::graph
