#include "model/processes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <utility>

#include "support/text.hpp"

namespace inlier::model {
namespace {

using gp::Family;
using language::Node;
using language::Source;

struct Signature {
  Family family;
  std::vector<std::string> needs;  ///< By name, besides the amplitude.
};

const std::map<std::string, Signature>& kernels() {
  static const std::map<std::string, Signature> all = {
      {"rbf", {Family::rbf, {"length"}}},
      {"matern12", {Family::matern12, {"length"}}},
      {"matern32", {Family::matern32, {"length"}}},
      {"matern52", {Family::matern52, {"length"}}},
      {"rational_quadratic", {Family::rational_quadratic, {"length", "shape"}}},
      {"periodic", {Family::periodic, {"length", "period"}}},
      {"sho", {Family::sho, {"period", "quality"}}},
  };
  return all;
}

void append(std::vector<Requirement>& list, const std::vector<Requirement>& more) {
  for (const Requirement& requirement : more) {
    const auto same = [&](const Requirement& known) {
      return known.value == requirement.value && known.rule == requirement.rule;
    };
    if (std::ranges::none_of(list, same)) list.push_back(requirement);
  }
}

class KernelCall {
 public:
  KernelCall(const Source& source, const Node& call, const std::vector<Value>& arguments)
      : source_(source), call_(call), arguments_(arguments), signature_(kernels().at(call.word)) {}

  Value read() && {
    gp::Kernel kernel{.family = signature_.family};
    for (std::size_t i = 0; i < arguments_.size(); ++i) {
      const Node& child = call_.children[i];
      if (child.label.empty()) {
        kernel.inputs.push_back(input(i));
      } else if (!named_.try_emplace(child.label, i).second) {
        misuse(child.span, fmt::format("is given its {} twice", child.label));
      }
    }
    if (kernel.inputs.empty()) misuse(call_.span, "needs an input");
    if (kernel.family == Family::sho && kernel.inputs.size() > 1) {
      misuse(call_.span, "takes one input");
    }
    kernel.amplitude = take("amplitude");
    std::map<std::string, Expr> settings;
    for (const std::string& name : signature_.needs) settings[name] = take(name);
    for (std::size_t i = 0; settings.contains("length") && i < kernel.inputs.size(); ++i) {
      const Expr own = take(fmt::format("length{}", i + 1));
      kernel.lengths.push_back(own ? own : settings["length"]);
    }
    for (const auto& [name, i] : named_) {
      misuse(call_.children[i].span, "has no argument " + in_quotes(name));
    }
    for (const auto& [name, value] : settings) {
      const bool missing =
          name == "length" ? std::ranges::contains(kernel.lengths, Expr()) : !value;
      if (missing) misuse(call_.span, "is missing its " + name);
    }
    kernel.shape = settings["shape"];
    kernel.period = settings["period"];
    kernel.quality = settings["quality"];
    result_.kernel = std::make_shared<const gp::Kernel>(std::move(kernel));
    return std::move(result_);
  }

 private:
  Expr checked(std::size_t i, Rule rule, std::string_view what) {
    const Expr value = as_number(source_, call_.children[i], arguments_[i]);
    add_requirement(
        source_, result_.requirements,
        {value, rule, fmt::format("the {} of {}", what, call_.word), call_.children[i].span});
    return value;
  }

  Expr input(std::size_t i) {
    const Expr value = checked(i, Rule::finite, "input");
    if (!value.varies(graph::by_row)) {
      misuse(call_.children[i].span, "takes columns as its inputs, and all else by name");
    }
    return value;
  }

  Expr take(const std::string& name) {
    const auto entry = named_.extract(name);
    if (!entry) return {};
    return checked(entry.mapped(), name == "amplitude" ? Rule::finite : Rule::positive, name);
  }

  [[noreturn]] void misuse(Span span, const std::string& problem) const {
    std::string usage = "x, amplitude=…";
    for (const std::string& name : signature_.needs) usage += ", " + name + "=…";
    source_.fail(span, fmt::format("{0} {1}. Write {0}({2}).", call_.word, problem, usage));
  }

  const Source& source_;
  const Node& call_;
  const std::vector<Value>& arguments_;
  const Signature& signature_;
  std::map<std::string, std::size_t> named_;  ///< Those not yet taken.
  Value result_;
};

void add_scaled(std::vector<gp::Process>& sum, const std::vector<gp::Process>& more, Expr factor) {
  for (const auto& [kernel, scale] : more) {
    const auto same = std::ranges::find(sum, kernel, &gp::Process::kernel);
    if (same == sum.end()) {
      sum.push_back({kernel, factor * scale});
    } else {
      same->scale = same->scale + factor * scale;
    }
  }
}

}  // namespace

const std::vector<std::string>& process_calls() {
  static const std::vector<std::string> names = [] {
    std::vector<std::string> all = {"gp"};
    for (const auto& entry : kernels()) all.push_back(entry.first);
    return all;
  }();
  return names;
}

const std::vector<std::string>* kernel_settings(const std::string& name) {
  return kernels().contains(name) ? &kernels().at(name).needs : nullptr;
}

Value new_kernel(const Source& source, const Node& call, const std::vector<Value>& arguments) {
  return KernelCall(source, call, arguments).read();
}

Value new_process(const Source& source, const Node& written, const Value& of, Expr group) {
  if (!of.kernel) {
    source.fail(written.span, "gp takes one kernel, as in gp(rbf(x, amplitude=a, length=l))");
  }
  if (!of.kernel->has_amplitude()) {
    source.fail(written.span,
                "this kernel is missing an amplitude=. Each term of a sum needs one, in any of its "
                "factors.");
  }
  // A copy of its own tells this curve from another with the same kernel.
  const auto kernel = std::make_shared<gp::Kernel>(*of.kernel);
  kernel->group = group;
  const Expr any = kernel->leaves().front()->inputs.front();
  return {.number = any.constant(0),
          .requirements = of.requirements,
          .processes = {{kernel, any.constant(1)}}};
}

Value with_kernels(const Source& source, const Node& node, Value left, const Value& right) {
  if (!left.kernel || !right.kernel || (node.word != "+" && node.word != "*")) {
    source.fail(node.span,
                "a kernel can only be added to another or multiplied by one, inside gp(…). Its "
                "size is its amplitude=, a standard deviation.");
  }
  left.size += right.size;
  if (left.size > largest_value) source.fail(node.span, "this kernel has too many parts");
  append(left.requirements, right.requirements);
  left.kernel = std::make_shared<const gp::Kernel>(
      gp::Kernel{.family = node.word == "+" ? Family::sum : Family::product,
                 .parts = {left.kernel, right.kernel}});
  return left;
}

Value with_processes(const Source& source, const Node& node, Value left, Value right,
                     Operator plain) {
  const std::vector<gp::Process> on_left = std::exchange(left.processes, {});
  const std::vector<gp::Process> on_right = std::exchange(right.processes, {});
  const Expr one = (on_left.empty() ? on_right : on_left).front().scale.constant(1);
  std::vector<gp::Process> processes;
  if (node.word == "+" || node.word == "-") {
    processes = on_left;
    add_scaled(processes, on_right, node.word == "+" ? one : -one);
  } else if ((node.word == "*" || node.word == "/") && on_right.empty() && right.number) {
    add_scaled(processes, on_left, node.word == "*" ? right.number : one / right.number);
  } else if (node.word == "*" && on_left.empty() && left.number) {
    add_scaled(processes, on_right, left.number);
  } else {
    source.fail(node.span,
                "a Gaussian process can only be added to, or scaled by a number. For a product of "
                "kernels, write gp(k1*k2).");
  }
  std::vector<Requirement> requirements = std::exchange(left.requirements, {});
  append(requirements, std::exchange(right.requirements, {}));
  Value result = plain(source, node, std::move(left), std::move(right));
  append(result.requirements, requirements);
  result.processes = std::move(processes);
  return result;
}

std::vector<gp::Process> take_processes(const Definition& definition, const Node& node,
                                        Value& right) {
  if (right.processes.empty()) return {};
  const Source& source = definition.source;
  if (!right.distribution) {
    source.fail(node.span, "a Gaussian process needs noise beside it: add + normal(0, sd)");
  }
  for (const graph::Component& part : components(right.distribution)) {
    if (part.bad || part.distribution->scaled_normal()) continue;
    source.fail(node.span,
                "beside a Gaussian process, the noise of a good point must be normal, student_t, "
                "cauchy or laplace, or a mixture of those");
  }
  for (const gp::Process& process : right.processes) {
    for (const Observation& other : definition.observations) {
      if (!std::ranges::contains(other.processes, process.kernel, &gp::Process::kernel)) continue;
      source.fail(
          node.span,
          "one Gaussian process cannot be in two observations. For independent curves, name "
          "the kernel and write gp(kernel) in each.");
    }
    add_requirement(source, right.requirements,
                    {process.scale, Rule::finite, "the factor on a Gaussian process", node.span});
  }
  return std::exchange(right.processes, {});
}

}  // namespace inlier::model
