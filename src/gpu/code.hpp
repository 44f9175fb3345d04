// The part of a program that runs at every position: all that its printed source depends on.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "graph/program.hpp"

namespace inlier::gpu {

/// It has no name and no number of any table, so groups of one form share it.
struct Code {
  struct Loop {
    std::uint32_t data_registers = 0;
    std::uint32_t row_registers = 0;
    std::vector<graph::Register> gathers;
    std::vector<graph::Instruction> body;
    std::vector<graph::Register> scatters;

    auto operator<=>(const Loop&) const = default;
  };

  explicit Code(const graph::Program& program);
  auto operator<=>(const Code&) const = default;

  /// False if it takes a quantile, which no density does.
  [[nodiscard]] bool is_printable() const;

  std::uint32_t common_registers = 0;
  std::vector<graph::Register> parameters;
  std::vector<graph::Instruction> before_rows;
  std::vector<Loop> loops;
  std::vector<graph::Instruction> after_rows;
  std::vector<graph::Register> values;  ///< The first, if any, is returned.
  std::vector<graph::Register> gradient;
};

/// What one kernel is made of.
struct Form {
  Code main;
  std::optional<Code> slopes;  ///< For Jeffreys's prior.
  bool is_density = true;      ///< If not, its row results are summed over draws.
  unsigned lanes = 0;          ///< The threads of a team.

  auto operator<=>(const Form&) const = default;
};

/// A warp, or for many rows a larger block. It decides the order of sums, and so depends on nothing
/// else.
unsigned lanes_for(std::size_t rows);

/// CUDA C++, which is also plain C++ for the host. It includes `gpu/device/kernels.hpp`.
std::string source_of(const Form& form);

}  // namespace inlier::gpu
