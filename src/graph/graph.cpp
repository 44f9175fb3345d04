#include "graph/graph.hpp"

#include <algorithm>
#include <bit>
#include <boost/container_hash/hash.hpp>

namespace inlier::graph {
namespace {

bool is_non_negative(const Graph& graph, const Node& node) {
  const auto operand = [&](std::size_t i) { return graph[node.operands.at(i)].non_negative; };
  switch (node.op) {
    case Op::square:
    case Op::sqrt:
    case Op::abs:
    case Op::exp:
    case Op::decay:
    case Op::logistic:
    case Op::less:
    case Op::less_equal:
    case Op::equal: return true;
    case Op::reciprocal:
    case Op::power: return operand(0);
    case Op::add:
    case Op::multiply:
    case Op::divide:
    case Op::min: return operand(0) && operand(1);
    case Op::log_add_exp:
    case Op::max: return operand(0) || operand(1);
    case Op::where: return operand(1) && operand(2);
    default: return false;
  }
}

}  // namespace

std::size_t Graph::Hash::operator()(const Node& node) const {
  std::size_t hash = std::bit_cast<std::uint64_t>(node.value) + static_cast<std::size_t>(node.op);
  boost::hash_combine(hash, (std::uint64_t{node.operands[0]} << 32U) | node.operands[1]);
  boost::hash_combine(hash, (std::uint64_t{node.operands[2]} << 32U) | node.index);
  return hash;
}

bool Graph::Same::operator()(const Node& a, const Node& b) const {
  return a.op == b.op && a.operands == b.operands && a.index == b.index &&
         a.non_negative == b.non_negative &&
         std::bit_cast<std::uint64_t>(a.value) == std::bit_cast<std::uint64_t>(b.value);
}

Expr Graph::intern(const Node& node) {
  const auto [entry, is_new] = ids_.try_emplace(node, static_cast<Id>(nodes_.size()));
  if (is_new) nodes_.push_back(node);
  return {this, entry->second};
}

Expr Graph::constant(double value) { return intern({.non_negative = value >= 0, .value = value}); }

Expr Graph::leaf(Op op, std::size_t index, bool non_negative) {
  Node node{.op = op, .non_negative = non_negative, .index = static_cast<std::uint32_t>(index)};
  if (op == Op::column || op == Op::element) node.varies |= by_row;
  if (op == Op::parameter || op == Op::element) node.varies |= by_parameter;
  return intern(node);
}

Expr Graph::make(Op op, Expr a, Expr b, Expr c, std::size_t plate) {
  Node node{
      .op = op, .operands = {a.id(), b.id(), c.id()}, .index = static_cast<std::uint32_t>(plate)};
  for (const Id operand : node.inputs()) node.varies |= nodes_[operand].varies;
  if (op == Op::sum) {
    node.varies = (node.varies & by_parameter) | after_sum;
  } else if (std::ranges::all_of(node.inputs(),
                                 [&](Id id) { return nodes_[id].op == Op::constant; })) {
    return constant(apply(op, nodes_[a.id()].value, nodes_[b.id()].value, nodes_[c.id()].value));
  }
  node.non_negative = is_non_negative(*this, node);
  return intern(node);
}

std::vector<Id> Graph::reachable(std::span<const Expr> roots) const {
  std::vector<bool> seen(nodes_.size());
  std::vector<Id> found;
  found.reserve(std::min<std::size_t>(nodes_.size(), 128));
  const auto visit = [&](Id id) {
    if (!seen[id]) found.push_back(id);
    seen[id] = true;
  };
  for (const Expr root : roots) visit(root.id());
  for (std::size_t next = 0; next != found.size();) {
    for (const Id operand : nodes_[found[next++]].inputs()) visit(operand);
  }
  std::ranges::sort(found);
  return found;
}

}  // namespace inlier::graph
