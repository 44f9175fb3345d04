#include "model/builtins.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <map>
#include <utility>

#include "graph/combined.hpp"
#include "graph/continuous.hpp"
#include "graph/discrete.hpp"
#include "model/arguments.hpp"
#include "model/operators.hpp"
#include "model/processes.hpp"
#include "model/shapes.hpp"
#include "support/text.hpp"

namespace inlier::model {
namespace {

using graph::DistributionPtr;
using graph::Op;
using language::Node;
using language::Source;

/// A call with its arguments matched to their places. Reading one checks it.
class Call {
 public:
  Call(const Source& source, graph::Graph& graph, const Node& node,
       const std::vector<Value>& values, std::vector<Argument> arguments)
      : source_(source),
        graph_(graph),
        node_(node),
        values_(values),
        arguments_(std::move(arguments)),
        given_(match_arguments(source, node, arguments_)) {}

  [[nodiscard]] std::size_t size() const { return given_.size(); }
  [[nodiscard]] bool has(std::size_t place) const { return given_[place].has_value(); }
  [[nodiscard]] graph::Graph& graph() const { return graph_; }
  [[noreturn]] void fail(std::string_view message) const { source_.fail(node_.span, message); }

  /// Unset for an optional argument that was left out.
  [[nodiscard]] Expr number(std::size_t place) const {
    const std::optional<std::size_t> i = given_[place];
    return i ? as_number(source_, node_.children[*i], values_[*i]) : Expr();
  }

  Expr checked(std::size_t place) {
    if (const std::optional<std::size_t> i = given_[place]) {
      add_requirement(source_, result_.requirements,
                      {number(place), arguments_[place].rule,
                       fmt::format("the {} of {}", arguments_[place].name, node_.word),
                       node_.children[*i].span, arguments_[place].name});
    }
    return number(place);
  }

  /// `repeats` is how many times the result writes this distribution out.
  DistributionPtr distribution(std::size_t place, int repeats) {
    const std::size_t i = given_[place].value_or(0);
    Value& value = values_[i];
    // An outlier keeps the errors that it shares with other rows.
    if (node_.word == "outliers" && place == 0 &&
        std::ranges::all_of(value.processes, &gp::Process::is_error)) {
      result_.processes = std::exchange(value.processes, {});
    }
    result_.requirements.append_range(value.requirements);
    result_.limits.include(value.limits);
    if (value.weight != 1 && node_.word != "censored")
      fail("tempered(…) goes around the whole noise");
    result_.weight = value.weight;
    result_.size += repeats * value.size;
    if (result_.size > largest_value) fail("this distribution has too many nested parts");
    return as_distribution(source_, node_.children[i], value);
  }

  void require_order(Expr low, Expr high, bool may_meet = false) {
    if (!low || !high) return;
    require(may_meet ? less_equal(low, high) : less(low, high),
            node_.word + " is left with no range: its low end must be below its high end");
  }

  /// A number that may hold Gaussian processes, which pass to the result.
  Expr curve(std::size_t place) {
    Value& value = values_[given_[place].value_or(0)];
    result_.processes = std::exchange(value.processes, {});
    result_.requirements.append_range(value.requirements);
    return checked(place);
  }

  Value give(Measurement measurement) {
    measurement.requirements = std::move(result_.requirements);
    measurement.span = node_.span;
    return {.number = measurement.marker, .measurement = std::move(measurement)};
  }

  void require(Expr condition, std::string complaint) {
    add_requirement(source_, result_.requirements,
                    {condition, Rule::holds, std::move(complaint), node_.span});
  }

  Value give(DistributionPtr distribution) {
    result_.distribution = std::move(distribution);
    return std::move(result_);
  }

 private:
  const Source& source_;
  graph::Graph& graph_;
  const Node& node_;
  std::vector<Value> values_;
  std::vector<Argument> arguments_;
  std::vector<std::optional<std::size_t>> given_;
  Value result_;
};

struct Builtin {
  std::vector<Argument> arguments;
  std::function<Value(Call&)> apply;
  bool takes_more = false;
};

Builtin function(Op op) {
  return {{{"x"}}, [op](Call& call) { return Value{build(op, call.number(0))}; }};
}

Builtin folding(Expr (*combine)(Expr, Expr)) {
  const auto apply = [combine](Call& call) {
    Expr result = call.number(0);
    for (std::size_t i = 1; i < call.size(); ++i) result = combine(result, call.number(i));
    return Value{result};
  };
  return {{{"a"}, {"b"}}, apply, true};
}

template <typename... Numbers>
Builtin family(DistributionPtr (*make)(Numbers...), std::vector<Argument> arguments) {
  const auto apply = [make](Call& call) {
    std::array<Expr, sizeof...(Numbers)> numbers;
    for (std::size_t i = 0; i < numbers.size(); ++i) numbers.at(i) = call.checked(i);
    return call.give(std::apply(make, numbers));
  };
  return {std::move(arguments), apply};
}

Builtin range(DistributionPtr (*make)(Expr, Expr), Rule rule) {
  Builtin builtin = family(make, {{"low", rule}, {"high", rule}});
  builtin.apply = [apply = builtin.apply](Call& call) {
    call.require_order(call.number(0), call.number(1));
    return apply(call);
  };
  return builtin;
}

Builtin mixing(DistributionPtr (*make)(DistributionPtr, DistributionPtr, Expr),
               std::vector<Argument> arguments) {
  const auto apply = [make](Call& call) {
    const DistributionPtr first = call.distribution(0, 1);
    const DistributionPtr second = call.distribution(1, 1);
    if (!first->proper() || !second->proper()) {
      call.fail("flat() has no total weight, so it cannot be mixed. Use uniform(low, high).");
    }
    if (first->discrete() != second->discrete()) {
      call.fail("a distribution of counts cannot be mixed with a continuous one");
    }
    return call.give(make(first, second, call.checked(2)));
  };
  return {std::move(arguments), apply};
}

Value normal(Call& call) {
  const Expr mean = call.curve(0);
  return call.give(graph::normal(mean, call.checked(1)));
}

Value truncate(Call& call) {
  const DistributionPtr inner = call.distribution(0, 4);
  const graph::Support limits{call.checked(1), call.checked(2)};
  if (!limits.low && !limits.high) call.fail("truncated needs low=, high= or both");
  const graph::Support left = intersection(inner->support(), limits);
  call.require_order(left.low, left.high, inner->discrete());
  return call.give(graph::truncated(inner, limits));
}

Value jeffreys(Call& call) {
  const graph::Support limits{call.checked(0), call.checked(1)};
  call.require_order(limits.low, limits.high);
  return call.give(graph::truncated(graph::flat(call.graph()), limits));
}

Value vague(Call& call) {
  const DistributionPtr whole = graph::normal(call.graph().constant(0), call.checked(0));
  const graph::Support limits{call.checked(1), call.checked(2)};
  call.require_order(limits.low, limits.high);
  return call.give(limits.low || limits.high ? graph::truncated(whole, limits) : whole);
}

Value temper(Call& call) {
  const double weight = call.number(1).number().value_or(0);
  if (!(weight > 0) || weight > 1)
    call.fail("the weight of tempered is a number above 0, and at most 1");
  Value result = call.give(call.distribution(0, 1));
  result.weight = weight;
  return result;
}

Value censor(Call& call) {
  const Expr zero = call.graph().constant(0);
  const auto flag = [&](std::size_t place) {
    return call.number(place) ? truth(call.number(place)) : zero;
  };
  if (!call.number(1) && !call.number(2)) call.fail("censored needs upper=, lower= or both");
  if (flag(1).varies(graph::by_parameter) || flag(2).varies(graph::by_parameter)) {
    call.fail("censored picks rows by their columns; upper and lower cannot hold a parameter");
  }
  const Expr threshold = call.checked(3);
  if (threshold && threshold.varies(graph::by_parameter))
    call.fail("the at= of censored cannot hold a parameter");
  Value result = call.give(call.distribution(0, 3));
  result.limits.include({flag(1), flag(2), threshold});
  return result;
}

Value measure(Call& call) {
  const Expr value = call.checked(0);
  if (value.varies(graph::by_parameter) || !value.varies(graph::by_row)) {
    call.fail("measured takes a column, or an expression of columns with no parameter");
  }
  const Expr rho = call.number(2) ? call.checked(2) : value.constant(0);
  call.require(less(abs(rho), value.constant(1)), "the rho of measured must be between -1 and 1");
  const DistributionPtr shape =
      call.has(5) ? call.distribution(5, 4) : graph::normal(value.constant(0), value.constant(1));
  for (const graph::Component& part : components(shape)) {
    const std::optional<graph::ScaledNormal> form = part.distribution->scaled_normal();
    if (!form || form->variance_factor) call.fail("the shape of measured is a mixture of normals");
  }
  return call.give(Measurement{call.graph().make(Op::max, value, value), call.checked(1), rho,
                               call.checked(3), call.checked(4), shape});
}

Value modulo(Call& call) {
  const Expr x = call.number(0);
  const Expr period = call.number(1);
  // A product with the reciprocal would put mod(49, 49) at the wrong end.
  return {x - period * build(Op::floor, call.graph().make(Op::divide, x, period))};
}

Value error_or(Call& call) {
  const Expr error = call.number(0);
  return {where(less(error.constant(0), error), error, call.number(1))};
}

const std::map<std::string_view, Builtin>& functions() {
  using enum Rule;
  static const std::map<std::string_view, Builtin> all = {
      {"exp", function(Op::exp)},
      {"log", function(Op::log)},
      {"log10", function(Op::log10)},
      {"log1p", function(Op::log1p)},
      {"sqrt", function(Op::sqrt)},
      {"abs", function(Op::abs)},
      {"floor", function(Op::floor)},
      {"mod", {{{"x"}, {"period"}}, modulo}},
      {"sin", function(Op::sin)},
      {"cos", function(Op::cos)},
      {"tan", function(Op::tan)},
      {"atan", function(Op::atan)},
      {"tanh", function(Op::tanh)},
      {"erf", function(Op::erf)},
      {"logistic", function(Op::logistic)},
      {"atan2",
       {{{"y"}, {"x"}},
        [](Call& call) { return Value{build(Op::atan2, call.number(0), call.number(1))}; }}},
      {"hypot", folding([](Expr a, Expr b) { return sqrt(square(a) + square(b)); })},
      {"min", folding(graph::min)},
      {"max", folding(graph::max)},
      {"where",
       {{{"condition"}, {"a"}, {"b"}},
        [](Call& call) { return Value{where(call.number(0), call.number(1), call.number(2))}; }}},
      {"measured",
       {{{"x"},
         {"error", non_negative},
         {"rho", finite, true},
         {"mean"},
         {"sd", positive},
         {"shape", finite, true}},
        measure}},
      {"error_or", {{{"error"}, {"otherwise"}}, error_or}},
  };
  return all;
}

const std::map<std::string_view, Builtin>& distributions() {
  using enum Rule;
  static const std::map<std::string_view, Builtin> all = {
      {"censored",
       {{{"d"}, {"upper", finite, true}, {"lower", finite, true}, {"at", finite, true}}, censor}},
      {"tempered", {{{"d"}, {"weight"}}, temper}},
      {"vague", {{{"scale", positive}, {"low", finite, true}, {"high", finite, true}}, vague}},
      {"normal", {{{"mean"}, {"sd", positive}}, normal}},
      {"half_normal", family(graph::half_normal, {{"sd", positive}})},
      {"log_normal", family(graph::log_normal, {{"mu"}, {"sigma", positive}})},
      {"split_normal",
       family(graph::split_normal, {{"mode"}, {"sd_low", positive}, {"sd_high", positive}})},
      {"uniform", range(graph::uniform, finite)},
      {"log_uniform", range(graph::log_uniform, positive)},
      {"student_t",
       family(graph::student_t, {{"nu", positive}, {"location"}, {"scale", positive}})},
      {"cauchy", family(graph::cauchy, {{"location"}, {"scale", positive}})},
      {"half_cauchy", family(graph::half_cauchy, {{"scale", positive}})},
      {"laplace", family(graph::laplace, {{"location"}, {"scale", positive}})},
      {"exponential", family(graph::exponential, {{"rate", positive}})},
      {"gamma", family(graph::gamma, {{"shape", positive}, {"rate", positive}})},
      {"inv_gamma", family(graph::inv_gamma, {{"shape", positive}, {"scale", positive}})},
      {"beta", family(graph::beta, {{"a", positive}, {"b", positive}})},
      {"poisson", family(graph::poisson, {{"rate", non_negative}})},
      {"bernoulli", family(graph::bernoulli, {{"p", probability}})},
      {"binomial", family(graph::binomial, {{"n", count}, {"p", probability}})},
      {"negative_binomial",
       family(graph::negative_binomial, {{"mean", non_negative}, {"dispersion", positive}})},
      {"flat", {{}, [](Call& call) { return call.give(graph::flat(call.graph())); }}},
      {"jeffreys", {{{"low", finite, true}, {"high", finite, true}}, jeffreys}},
      {"truncated", {{{"d"}, {"low", finite, true}, {"high", finite, true}}, truncate}},
      {"mixture", mixing(graph::mixture, {{"d1"}, {"d2"}, {"weight_of_d2", probability}})},
      {"outliers", mixing(graph::outliers, {{"good"}, {"bad"}, {"fraction", probability}})},
  };
  return all;
}

const Builtin* builtin_named(std::string_view name) {
  for (const auto* all : {&functions(), &distributions()}) {
    if (all->contains(name)) return &all->at(name);
  }
  return nullptr;
}

}  // namespace

bool is_distribution(std::string_view name) {
  return distributions().contains(name) || name == "correlated";
}

bool is_reserved(const std::string& name) {
  return builtin_named(name) != nullptr || std::ranges::contains(process_calls(), name) ||
         name == "interp" || name == "correlated" || name == "robust" || name == "known_outliers";
}

void fail_as_unknown(const Source& source, const Node& call, std::vector<std::string> own) {
  std::vector<std::string> names = std::move(own);
  const Span name = {call.span.begin, call.span.begin + call.word.size()};
  if (call.word == "known_outliers")
    source.fail(name, "known_outliers(…) is a statement of its own");
  if (call.word == "robust") {
    source.fail(name, "robust(…) is noise, for the right side of an observation");
  }
  names.append_range(process_calls());
  names.append_range(shape_names());
  names.insert(names.end(), {"robust", "interp", "correlated"});
  for (const auto* all : {&functions(), &distributions()}) {
    for (const auto& entry : *all) names.emplace_back(entry.first);
  }
  const std::string nearest =
      call.word == "ln" ? " Did you mean 'log'?" : suggestion(call.word, names);
  source.fail(name,
              fmt::format("there is no function or distribution called {}.{}", in_quotes(call.word),
                          nearest.empty() ? " To multiply, write * before the bracket." : nearest));
}

Value apply_call(const Source& source, graph::Graph& graph, const Node& call,
                 const std::vector<Value>& arguments) {
  const Builtin* found = builtin_named(call.word);
  if (found == nullptr) return new_kernel(source, call, arguments);
  const Builtin& builtin = *found;
  std::vector<Argument> places = builtin.arguments;
  if (builtin.takes_more && arguments.size() > places.size()) {
    places.resize(arguments.size(), {"…"});
  }
  Call matched(source, graph, call, arguments, std::move(places));
  return builtin.apply(matched);
}

}  // namespace inlier::model
