#include "defaults/kernels.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "defaults/formula.hpp"
#include "language/printer.hpp"
#include "model/processes.hpp"
#include "rough/statistics.hpp"

namespace inlier::defaults {
namespace {

using graph::Expr;

constexpr std::string_view mean_prefix = "gp.mean";
// In robust standard deviations. A -9999 counts for no more than this towards the amplitude.
constexpr double most_deviations = 100;

bool is_call(const Node& node, std::string_view word) {
  return node.kind == Node::Kind::call && node.word == word;
}

bool is_kernel(const Node& node) {
  return node.kind == Node::Kind::call && model::kernel_settings(node.word) != nullptr;
}

class Kernels {
 public:
  explicit Kernels(Draft& draft) : draft_(draft) {}

  void name_all() {
    for (Statement& statement : draft_.syntax.statements) {
      if (statement.kind == Statement::Kind::definition) {
        defined_[statement.left.word] = &statement.right;
      }
    }
    draft_.for_each_node([&](Node& node, const Statement& statement) {
      if (!is_call(node, "gp") || argument(node, "kernel", 0) == nullptr) return;
      const bool is_named =
          statement.kind == Statement::Kind::definition && &node == &statement.right;
      name_one(*argument(node, "kernel", 0), is_named ? statement.left.word : "gp");
    });
  }

  /// Whether it is a sum of processes and nothing else.
  bool only_processes(Node& node, int depth = 0) {
    Node& plain = resolved(node);
    if (depth > most_depth || plain.kind != Node::Kind::binary || plain.word != "+") {
      return is_call(plain, "gp");
    }
    return std::ranges::all_of(plain.children,
                               [&](Node& child) { return only_processes(child, depth + 1); });
  }

 private:
  // Deeper kernels are left as they are written, to be judged when they are lowered.
  static constexpr int most_depth = 12;

  Node& resolved(Node& node) {
    return node.kind == Node::Kind::name && defined_.contains(node.word) ? *defined_.at(node.word)
                                                                         : node;
  }

  bool has_amplitude(Node& node, int depth) {
    Node& plain = resolved(node);
    if (is_kernel(plain)) return argument(plain, "amplitude") != nullptr;
    return depth < most_depth &&
           std::ranges::any_of(
               plain.children, [&](Node& child) { return has_amplitude(child, depth + 1); });
  }

  // Each kernel, and whether it carries the amplitude. Of a product, one factor does.
  void collect(Node& node, bool carries, int depth, std::vector<std::pair<Node*, bool>>& found) {
    Node& plain = resolved(node);
    if (is_kernel(plain)) found.emplace_back(&plain, carries);
    if (plain.kind != Node::Kind::binary || depth > most_depth) return;
    const bool is_sum = plain.word == "+";
    const bool second = !has_amplitude(plain.children[0], 0) && has_amplitude(plain.children[1], 0);
    collect(plain.children[0], carries && (is_sum || !second), depth + 1, found);
    collect(plain.children[1], carries && (is_sum || second), depth + 1, found);
  }

  std::string unique(const std::string& name) {
    const int count = ++taken_[name];
    return count == 1 ? name : name + std::to_string(count);
  }

  void name_one(Node& kernel, const std::string& name) {
    std::vector<std::pair<Node*, bool>> found;
    collect(kernel, true, 0, found);
    const std::string owner = unique(name);
    for (const auto& [call, carries] : found) {
      const std::string prefix =
          found.size() == 1 ? owner : unique(fmt::format("{}.{}", owner, call->word));
      const auto inputs = std::ranges::count(call->children, "", &Node::label);
      std::vector<std::string> wanted = {carries ? "amplitude" : ""};
      for (const std::string& setting : *model::kernel_settings(call->word)) {
        const bool each = setting == "length" && argument(*call, "length") == nullptr &&
                          (inputs > 1 || argument(*call, "length1") != nullptr);
        for (int i = 1; i <= (each ? inputs : 1); ++i) {
          wanted.push_back(each ? fmt::format("length{}", i) : setting);
        }
      }
      for (const std::string& setting : wanted) {
        if (setting.empty() || argument(*call, setting) != nullptr) continue;
        add_argument(*call, setting, language::print_name(fmt::format("{}.{}", prefix, setting)));
        draft_.changed = true;
      }
    }
  }

  Draft& draft_;
  std::map<std::string, Node*> defined_;
  std::map<std::string, int> taken_;
};

// From the distance between neighbours to the whole span.
std::pair<double, double> scales_of(const model::Problem& problem, Expr input,
                                    const simd::Rows& rows, std::size_t dimensions) {
  const std::vector<double> zeros(problem.dimension());
  const rough::Array values = rough::values_at(problem, input, rows, zeros);
  const rough::Array between = values.allFinite() ? rough::gaps(values) : rough::Array();
  if (between.size() == 0) return {0.1, 10};
  const double span = between.sum();
  const double spacing =
      span * std::pow(static_cast<double>(between.size()), -1 / static_cast<double>(dimensions));
  return {dimensions == 1 ? std::min(rough::median(between), spacing) : spacing / 2, span};
}

}  // namespace

void name_kernel_settings(Draft& draft) {
  Kernels kernels(draft);
  kernels.name_all();
  int count = 0;
  for (const std::size_t index : draft.observations()) {
    Node& right = draft.syntax.statements[index].right;
    if (!kernels.only_processes(right)) continue;
    const std::string name =
        fmt::format("{}{}", mean_prefix, ++count == 1 ? "" : std::to_string(count));
    right = {.kind = Node::Kind::binary,
             .span = right.span,
             .word = "+",
             .children = {expression(name, right.span), right}};
  }
}

void add_kernel_priors(const model::Problem& problem, std::map<std::string, std::string>& priors) {
  const model::Definition& definition = problem.definition;
  const auto give = [&](Expr setting, const std::string& prior) {
    if (setting && (setting.op() == graph::Op::parameter || setting.op() == graph::Op::element)) {
      priors[definition.unknowns[setting.node().index].name] = prior;
    }
  };
  const auto between = [](double low, double high) {
    return fmt::format("log_uniform({}, {})", roughly(low), roughly(std::max(high, 4 * low)));
  };
  for (const model::Observation& observation : definition.observations) {
    if (observation.processes.empty()) continue;
    const simd::Rows rows = problem.rows_of(observation.plate);
    const rough::Array values = rough::values_at(problem, observation.observed, rows);
    const double centre = rough::median(values);
    const double usual = rough::nonzero_spread(values);
    const double spread =
        std::max(usual, (values - centre).abs().min(most_deviations * usual).mean());
    if (observation.curve.op() == graph::Op::parameter &&
        definition.unknowns[observation.curve.node().index].name.starts_with(mean_prefix)) {
      give(observation.curve,
           fmt::format("normal({}, {})", rounded(centre, spread / 10), roughly(3 * spread)));
    }
    for (const gp::Process& process : observation.processes) {
      for (const gp::Kernel* kernel : process.kernel->leaves()) {
        give(kernel->amplitude, fmt::format("half_normal({})", roughly(3 * spread)));
        give(kernel->shape, "log_normal(0, 1.5)");
        give(kernel->quality, "log_uniform(0.3, 300)");
        for (std::size_t i = 0; i < kernel->inputs.size(); ++i) {
          const auto [spacing, span] =
              scales_of(problem, kernel->inputs[i], rows, kernel->inputs.size());
          give(kernel->period, between(2.5 * spacing, span));
          if (kernel->lengths.empty()) continue;
          // A periodic kernel's length is a share of its period.
          give(kernel->lengths[i], kernel->family == gp::Family::periodic
                                       ? "log_normal(0, 1)"
                                       : between(spacing, 3 * span));
        }
      }
    }
  }
}

}  // namespace inlier::defaults
