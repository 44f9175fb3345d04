#include "gpu/code.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>
#include <set>

namespace inlier::gpu {
namespace {

using graph::Instruction;
using graph::Op;
using graph::Register;
using Space = Register::Space;

// {0} to {2} are the operands and {3} the result. Empty for what has no device code.
std::string_view formula_of(Op op) {
  switch (op) {
    case Op::negate: return "-{0}";
    case Op::square: return "{0} * {0}";
    case Op::reciprocal: return "1 / {0}";
    case Op::sqrt: return "sqrt({0})";
    case Op::abs: return "fabs({0})";
    case Op::floor: return "floor({0})";
    case Op::exp: return "exp({0})";
    case Op::expm1: return "expm1({0})";
    case Op::decay: return "exp(-fabs({0}))";
    case Op::log: return "log({0})";
    case Op::log1p: return "log1p({0})";
    case Op::log10: return "log10({0})";
    case Op::sin: return "sin({0})";
    case Op::cos: return "cos({0})";
    case Op::tan: return "tan({0})";
    case Op::atan: return "atan({0})";
    case Op::tanh: return "tanh({0})";
    case Op::erf: return "erf({0})";
    case Op::log_gamma: return "log_gamma({0})";
    case Op::digamma: return "digamma({0})";
    case Op::log_normal_cdf: return "log_normal_cdf({0})";
    case Op::add: return "{0} + {1}";
    case Op::subtract: return "{0} - {1}";
    case Op::multiply: return "{0} * {1}";
    case Op::chain: return "chain({0}, {1})";
    case Op::divide: return "{0} / {1}";
    case Op::power: return "pow({0}, {1})";
    case Op::atan2: return "atan2({0}, {1})";
    case Op::min: return "least({0}, {1})";
    case Op::max: return "greatest({0}, {1})";
    case Op::less: return "{0} < {1}";
    case Op::less_equal: return "{0} <= {1}";
    case Op::equal: return "{0} == {1}";
    case Op::logistic: return "({0} >= 0 ? 1 : {1}) / (1 + {1})";
    case Op::log_gamma_p: return "log_gamma_p({0}, {1})";
    case Op::log_gamma_q: return "log_gamma_q({0}, {1})";
    case Op::kepler: return "orbit::kepler({0}, {1})";
    case Op::overlap: return "orbit::overlap({0}, {1}, {2})";
    case Op::overlap_by_distance: return "orbit::overlap_by_distance({0}, {1})";
    case Op::overlap_by_radius: return "orbit::overlap_by_radius({0}, {1})";
    case Op::where: return "{0} != 0 ? {1} : {2}";
    case Op::log_add_exp: return "({0} > {1} ? {0} : {1}) + {2}";
    case Op::log_beta_p: return "log_beta_p({0}, {1}, {2})";
    case Op::multiply_add: return "fma({0}, {1}, {2})";
    case Op::multiply_subtract: return "fma(-{0}, {1}, {2})";
    case Op::chain_add: return "{2} + chain({0}, {1})";
    case Op::chain_subtract: return "{2} - chain({0}, {1})";
    case Op::sum: return "{3} + {0}";
    case Op::sum_chain: return "{3} + chain({0}, {1})";
    case Op::sum_product: return "fma({0}, {1}, {3})";
    default: return {};
  }
}

bool is_sum(const Instruction& instruction) {
  return instruction.op == Op::sum || instruction.op >= Op::sum_chain;
}

std::vector<Register> registers_of(std::span<const graph::Link> links) {
  return {std::from_range, links | std::views::transform(&graph::Link::where)};
}

/// It reads `numbers` and `indices` from front to back, as `Packed` lays them out.
class Printer {
 public:
  explicit Printer(const Code& code) : code_(code) {}

  std::string print(std::string_view name) && {
    line("struct {} {{", name);
    line("static double run(const double* __restrict__ numbers, const int* __restrict__ indices,");
    line(
        "    const double* x, double* gradient, double* scattered, double* results, long stride) "
        "{{");
    line("  const double* __restrict__ fixed = numbers;");
    line("  numbers += {};", code_.common_registers);
    for (const Register where : code_.parameters) {
      line("  const double {} = x[*indices++];", declare(where));
    }
    print_common(code_.before_rows);
    for (const Code::Loop& loop : code_.loops) print_loop(loop);
    print_common(code_.after_rows);
    if (!code_.gradient.empty()) line("  meet();");
    for (const Register where : code_.gradient) {
      line("  if (leads()) gradient[*indices++] += {};", name_of(where));
    }
    line("  meet();");
    line("  return {};", code_.values.empty() ? "0" : name_of(code_.values.front()));
    line("}}\n}};");
    return std::move(text_);
  }

 private:
  template <typename... Values>
  void line(fmt::format_string<Values...> format, Values&&... values) {
    text_ += fmt::format(format, std::forward<Values>(values)...) + "\n";
  }

  std::string declare(Register where) {
    computed_.insert(where.index);
    return name_of(where);
  }

  [[nodiscard]] std::string name_of(Register where) const {
    switch (where.space) {
      case Space::row: return fmt::format("r{}", where.index);
      case Space::data: return fmt::format("numbers[{} * rows + i]", where.index);
      case Space::result: return fmt::format("results[{} * stride + i]", where.index);
      default:
        return computed_.contains(where.index) ? fmt::format("c{}", where.index)
                                               : fmt::format("fixed[{}]", where.index);
    }
  }

  [[nodiscard]] std::string value_of(const Instruction& step) const {
    return fmt::format(fmt::runtime(formula_of(step.op)), name_of(step.in[0]), name_of(step.in[1]),
                       name_of(step.in[2]), name_of(step.out));
  }

  void print_common(std::span<const Instruction> steps) {
    for (const Instruction& step : steps) {
      line("  const double {} = {};", declare(step.out), value_of(step));
    }
  }

  void print_loop(const Code::Loop& loop) {
    auto sums = loop.body | std::views::filter(is_sum);
    for (const Instruction& sum : sums) {
      line("  double {} = 0;", declare(sum.out));
      if (sum.op == Op::sum_log1p_unit) line("  double p{} = 1;", sum.out.index);
    }
    line("  {{\n  const long rows = *indices++;");
    line("  for (long i = lane(); i < rows; i += lanes) {{");
    print_body(loop);
    line("  }}");
    line("  numbers += {} * rows;", loop.data_registers);
    line("  indices += {} * rows;", loop.gathers.size());
    line("  if (results != nullptr) results += rows;");
    for (std::size_t k = 0; k < loop.scatters.size(); ++k) {
      line("  indices = scatter(indices, scattered, gradient);\n  scattered += rows;");
    }
    line("  }}");
    for (const Instruction& sum : sums) {
      if (sum.op == Op::sum_log1p_unit) line("  c{0} += log(p{0});", sum.out.index);
      line("  c{0} = team_sum(c{0});", sum.out.index);
    }
  }

  void print_body(const Code::Loop& loop) {
    for (std::uint32_t k = 0; k < loop.row_registers; ++k) line("    double r{};", k);
    for (const auto [k, where] : std::views::enumerate(loop.gathers)) {
      line("    {} = x[indices[{} * rows + i]];", name_of(where), k);
    }
    for (const Instruction& step : loop.body) {
      if (step.op == Op::sum_log1p_unit) {
        line("    add_log1p(c{0}, p{0}, {1});", step.out.index, name_of(step.in[0]));
      } else {
        line("    {} = {};", name_of(step.out), value_of(step));
      }
    }
    for (const auto [k, where] : std::views::enumerate(loop.scatters)) {
      line("    scattered[{} * rows + i] = {};", k, name_of(where));
    }
  }

  const Code& code_;
  std::set<std::uint32_t> computed_;  ///< Common registers that the host has not filled.
  std::string text_;
};

}  // namespace

Code::Code(const graph::Program& program)
    : common_registers(program.common_registers),
      parameters(registers_of(program.parameters)),
      before_rows(program.before_rows),
      after_rows(program.after_rows),
      values(program.values),
      gradient(registers_of(program.gradient)) {
  for (const graph::Plate& plate : program.plates) {
    loops.push_back({plate.kept_data_registers, plate.row_registers, registers_of(plate.gathers),
                     plate.body, registers_of(plate.scatters)});
  }
}

bool Code::is_printable() const {
  const auto all_known = [](std::span<const Instruction> steps) {
    return std::ranges::all_of(steps, [](const Instruction& step) {
      return step.op == Op::sum_log1p_unit || !formula_of(step.op).empty();
    });
  };
  return all_known(before_rows) && all_known(after_rows) &&
         std::ranges::all_of(loops, all_known, &Loop::body);
}

unsigned lanes_for(std::size_t rows) { return rows <= 2048 ? 32 : 256; }

std::string source_of(const Form& form) {
  return fmt::format(R"(#define INLIER_LANES {}
#include "gpu/device/kernels.hpp"
namespace inlier::gpu::device {{
struct Printed {{
static constexpr bool is_density = {};
static constexpr bool has_slopes = {};
{}{}}};
}}
INLIER_ENTRY(inlier::gpu::device::Printed)
)",
                     form.lanes, form.is_density, form.slopes.has_value(),
                     Printer(form.main).print("Main"),
                     form.slopes ? Printer(*form.slopes).print("Slopes") : "");
}

}  // namespace inlier::gpu
