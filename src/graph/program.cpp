#include "graph/program.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <ranges>

namespace inlier::graph {
namespace {

using Space = Register::Space;

/// A node, perhaps fused with the product that only it uses.
struct Task {
  Id id = 0;
  Op op = Op::add;
  std::array<Id, 3> operands{};

  [[nodiscard]] std::span<const Id> inputs() const {
    return std::span(operands).first(static_cast<std::size_t>(arity(op)));
  }
};

struct PlateRoots {
  std::vector<Id> sums;
  std::vector<Id> kept;  ///< Read after the body: results and scatters.
};

class Compiler {
 public:
  Compiler(const Graph& graph, const Outputs& outputs)
      : graph_(graph),
        outputs_(outputs),
        uses_(graph.size()),
        registers_(graph.size()),
        last_use_(graph.size()),
        wanted_(graph.size()) {}

  Program run() && {
    std::vector<Expr> roots = outputs_.values;
    for (const auto& entry : outputs_.gradient.parameters) roots.push_back(entry.value);
    std::map<std::size_t, PlateRoots> plates;
    const auto keep = [&](const auto& entries) {
      for (const auto& entry : entries) {
        roots.push_back(entry.value);
        plates[entry.plate].kept.push_back(entry.value.id());
      }
    };
    keep(outputs_.rows);
    keep(outputs_.gradient.elements);

    const std::vector<Id> all = graph_.reachable(roots);
    std::vector<Id> root_ids;
    for (const Expr root : roots) ++uses_[root_ids.emplace_back(root.id())];
    for (const Id id : all) {
      for (const Id operand : graph_[id].inputs()) ++uses_[operand];
      if (graph_[id].op == Op::sum) plates[graph_[id].index].sums.push_back(id);
    }
    for (const Task& task : shallowest_first(tasks_for(all, root_ids))) {
      if (!varies(task.id, by_row)) place_common(task);
    }
    program_.rows.resize(outputs_.rows.size());
    for (const auto& [number, plate_roots] : plates) add_plate(number, plate_roots, all);
    for (const Expr value : outputs_.values) program_.values.push_back(registers_[value.id()]);
    for (const auto& entry : outputs_.gradient.parameters) {
      program_.gradient.push_back(
          {static_cast<std::uint32_t>(entry.parameter), registers_[entry.value.id()]});
    }
    return std::move(program_);
  }

 private:
  [[nodiscard]] bool varies(Id id, Variation how) const { return (graph_[id].varies & how) != 0; }

  [[nodiscard]] Task fused_sum(const Task& plain) const {
    const Node& inner = graph_[plain.operands[0]];
    const auto [a, b, unused] = inner.operands;
    if (uses_[plain.operands[0]] > 1) return plain;
    if (inner.op == Op::chain) return {plain.id, Op::sum_chain, {a, b}};
    if (inner.op == Op::multiply) return {plain.id, Op::sum_product, {a, b}};
    if (inner.op == Op::square) return {plain.id, Op::sum_product, {a, a}};
    if (inner.op == Op::log1p && graph_[a].op == Op::decay) {
      return {plain.id, Op::sum_log1p_unit, {a}};
    }
    return plain;
  }

  [[nodiscard]] Task fused_addition(const Task& plain) const {
    const bool adds = plain.op == Op::add;
    for (std::size_t i = adds ? 0 : 1; i < 2; ++i) {
      const Node& inner = graph_[plain.operands.at(i)];
      if (uses_[plain.operands.at(i)] > 1 || inner.varies != graph_[plain.id].varies) continue;
      const std::array operands = {inner.operands[0], inner.operands[1], plain.operands.at(1 - i)};
      if (inner.op == Op::multiply) {
        return {plain.id, adds ? Op::multiply_add : Op::multiply_subtract, operands};
      }
      if (inner.op == Op::chain) {
        return {plain.id, adds ? Op::chain_add : Op::chain_subtract, operands};
      }
    }
    return plain;
  }

  // Data alone are never fused: their comparisons should round the same way on every machine.
  [[nodiscard]] Task fused(Id id) const {
    const Task plain{id, graph_[id].op, graph_[id].operands};
    if (plain.op == Op::sum) return fused_sum(plain);
    const bool addition = plain.op == Op::add || plain.op == Op::subtract;
    return addition && varies(id, by_parameter) ? fused_addition(plain) : plain;
  }

  // What the roots need of `all`, operands first.
  std::vector<Task> tasks_for(std::span<const Id> all, std::span<const Id> roots) {
    for (const Id root : roots) wanted_[root] = true;
    std::vector<Task> tasks;
    for (const Id id : all | std::views::reverse) {
      if (!wanted_[id]) continue;
      wanted_[id] = false;
      for (const Id operand : tasks.emplace_back(fused(id)).inputs()) wanted_[operand] = true;
    }
    std::ranges::reverse(tasks);
    return tasks;
  }

  // Common values are one vector each, so their cost is latency. In this order independent steps
  // stand together, and the processor overlaps them.
  [[nodiscard]] std::vector<Task> shallowest_first(std::vector<Task> tasks) const {
    std::vector<int> depths(graph_.size());
    for (const Task& task : tasks) {
      for (const Id operand : task.inputs()) {
        depths[task.id] = std::max(depths[task.id], depths[operand] + 1);
      }
    }
    std::ranges::stable_sort(tasks, {},
                             [&](const Task& task) { return std::pair(depths[task.id], task.op); });
    return tasks;
  }

  [[nodiscard]] Instruction instruction(const Task& task) const {
    Instruction result{.op = task.op, .out = registers_[task.id]};
    std::ranges::transform(task.inputs(), result.in.begin(), [&](Id id) { return registers_[id]; });
    return result;
  }

  void place_common(const Task& task) {
    const Node& node = graph_[task.id];
    const Register where = registers_[task.id] = {Space::common, program_.common_registers++};
    if (node.op == Op::constant) {
      program_.constants.push_back({node.value, where});
    } else if (arity(node.op) == 0) {
      (node.op == Op::input ? program_.inputs : program_.parameters).push_back({node.index, where});
    } else if (node.op != Op::sum) {
      const bool late = varies(task.id, after_sum);
      auto& per_position = late ? program_.after_rows : program_.before_rows;
      auto& once = late ? program_.after_data : program_.before_data;
      (varies(task.id, by_parameter) ? per_position : once).push_back(instruction(task));
    }
  }

  void add_plate(std::size_t number, const PlateRoots& roots, std::span<const Id> all) {
    std::vector<Id> root_ids = roots.sums;
    root_ids.append_range(roots.kept);
    std::vector<Task> prepare;
    std::vector<Task> body;
    for (const Task& task : tasks_for(all, root_ids)) {
      if (!varies(task.id, by_row) && graph_[task.id].op != Op::sum) continue;
      (varies(task.id, by_parameter) ? body : prepare).push_back(task);
    }
    // Gathers fill their registers before the body starts.
    std::ranges::stable_partition(body, [](const Task& task) { return task.op == Op::element; });

    for (const Task& task : prepare) last_use_[task.id] = std::nullopt;
    for (std::size_t i = 0; i < body.size(); ++i) {
      for (const Id operand : body[i].inputs()) last_use_[operand] = i;
    }
    for (const Id id : roots.kept) last_use_[id] = body.size();

    Plate& plate = program_.plates.emplace_back();
    plate.number = number;
    place_data(plate, prepare);
    place_body(plate, body);
    place_outputs(plate);
  }

  void place_data(Plate& plate, std::span<const Task> tasks) {
    for (const bool kept : {true, false}) {
      plate.kept_data_registers = plate.data_registers;
      for (const Task& task : tasks) {
        if (varies(task.id, by_row) && last_use_[task.id].has_value() == kept) {
          registers_[task.id] = {Space::data, plate.data_registers++};
        }
      }
    }
    for (const Task& task : tasks) {
      if (task.op == Op::column) {
        plate.columns.push_back({graph_[task.id].index, registers_[task.id]});
      } else {
        plate.prepare.push_back(instruction(task));
      }
      if (graph_[task.id].op == Op::sum) plate.data_sums.push_back(registers_[task.id]);
    }
  }

  void place_body(Plate& plate, std::span<const Task> tasks) {
    std::vector<std::uint32_t> free;
    for (std::size_t i = 0; i < tasks.size(); ++i) {
      const Task& task = tasks[i];
      for (const Id operand : task.inputs()) {
        if (registers_[operand].space != Space::row || last_use_[operand] != i) continue;
        free.push_back(registers_[operand].index);
        last_use_[operand] = std::nullopt;
      }
      if (graph_[task.id].op == Op::sum) {
        plate.sums.push_back(registers_[task.id]);
      } else {
        if (free.empty()) free.push_back(plate.row_registers++);
        registers_[task.id] = {Space::row, free.back()};
        free.pop_back();
      }
      if (task.op == Op::element) {
        plate.gathers.push_back({graph_[task.id].index, registers_[task.id]});
      } else {
        plate.body.push_back(instruction(task));
      }
    }
  }

  void place_outputs(Plate& plate) {
    for (std::size_t i = 0; i < outputs_.rows.size(); ++i) {
      if (outputs_.rows[i].plate != plate.number) continue;
      const Register result = {Space::result, plate.result_registers++};
      const Id id = outputs_.rows[i].value.id();
      const Register value = registers_[id];
      const bool just_made = !plate.body.empty() && plate.body.back().out == value;
      if (outputs_.rows[i].accumulates) {
        plate.body.push_back({Op::add, result, {result, value}});
      } else if (just_made && uses_[id] == 1) {
        plate.body.back().out = result;
      } else {
        plate.body.push_back({Op::max, result, {value, value}});  // A copy.
      }
      program_.rows[i] = {program_.plates.size() - 1, result};
    }
    for (const auto& entry : outputs_.gradient.elements) {
      if (entry.plate != plate.number) continue;
      plate.scatters.push_back(
          {static_cast<std::uint32_t>(entry.index), registers_[entry.value.id()]});
    }
  }

  const Graph& graph_;
  const Outputs& outputs_;
  std::vector<std::uint32_t> uses_;
  std::vector<Register> registers_;
  std::vector<std::optional<std::size_t>> last_use_;  ///< Within the body of the current plate.
  std::vector<bool> wanted_;
  Program program_;
};

}  // namespace

Program compile(const Graph& graph, const Outputs& outputs) {
  return Compiler(graph, outputs).run();
}

}  // namespace inlier::graph
