// A graph as straight-line code, in stages by how often each value changes. It holds no data.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "graph/gradient.hpp"
#include "graph/graph.hpp"

namespace inlier::graph {

struct Register {
  enum class Space : std::uint8_t {
    common,  ///< One value for all rows.
    row,     ///< A value per row, reused once it is dead.
    data,    ///< A value per row that no parameter changes.
    result,  ///< A value per row that outlives the run.
  };
  Space space = Space::common;
  std::uint32_t index = 0;

  auto operator<=>(const Register&) const = default;
};

/// A sum adds to `out`; every other operation overwrites it.
struct Instruction {
  Op op = Op::add;
  Register out;
  std::array<Register, 3> in{};

  auto operator<=>(const Instruction&) const = default;
};

/// Ties a register to the leaf, or the element index, numbered `index`.
struct Link {
  std::uint32_t index = 0;
  Register where;
};

/// A loop over a set of rows.
struct Plate {
  std::size_t number = 0;

  // Once, when data are bound.
  std::vector<Link> columns;
  std::vector<Instruction> prepare;
  std::vector<Register> data_sums;
  std::uint32_t data_registers = 0;
  std::uint32_t kept_data_registers = 0;  ///< Only these first ones are read later.

  // At every position.
  std::vector<Link> gathers;
  std::vector<Instruction> body;
  std::vector<Link> scatters;
  std::vector<Register> sums;
  std::uint32_t row_registers = 0;
  std::uint32_t result_registers = 0;
};

struct Program {
  struct Constant {
    double value = 0;
    Register where;
  };
  struct RowResult {
    std::size_t plate = 0;  ///< Position in `plates`.
    Register where;
  };

  std::vector<Constant> constants;
  std::vector<Link> inputs;
  std::vector<Instruction> before_data;
  std::vector<Instruction> after_data;

  std::vector<Link> parameters;
  std::vector<Instruction> before_rows;
  std::vector<Plate> plates;
  std::vector<Instruction> after_rows;

  std::vector<Register> values;
  std::vector<RowResult> rows;
  std::vector<Link> gradient;
  std::uint32_t common_registers = 0;
};

struct Outputs {
  struct PerRow {
    std::size_t plate = 0;
    Expr value;
    bool accumulates = true;  ///< Over runs. If not, the value must vary by row.
  };
  std::vector<Expr> values;  ///< None varies by row.
  std::vector<PerRow> rows;
  Gradient gradient;
};

Program compile(const Graph& graph, const Outputs& outputs);

}  // namespace inlier::graph
