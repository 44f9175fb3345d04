#include "defaults/noise.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "defaults/formula.hpp"
#include "language/printer.hpp"
#include "model/builtins.hpp"
#include "table/columns.hpp"

namespace inlier::defaults {
namespace {

// The parameters that default noise may have. Assigning to one fixes it.
constexpr std::array noise_parameters = {"scatter", "width",    "fraction", "power",
                                         "floor",   "relative", "dropouts"};

void add_outlier_priors(const std::string& prefix, Priors& priors) {
  priors[prefix + "width"] = "3 + truncated(log_normal(2, 2), high=1000)";
  priors[prefix + "fraction"] = "0.5*beta(0.5, 3)";
}

// The Cauchy's tail takes a -9999 without widening for the other outliers, as a normal would have
// to. The cap on its width keeps the good noise from shrinking onto a few rows that happen to
// agree. On one side only, a log-normal has as long a tail and no jump at zero.
std::string with_outliers(const std::string& good, const std::string& sd, Outliers side,
                          const std::string& prefix, Priors& priors, const std::string& gate = "") {
  if (side == Outliers::none) return good;
  add_outlier_priors(prefix, priors);
  const std::string width = fmt::format("{}width*({})", prefix, sd);
  const std::string bad =
      side == Outliers::both
          ? fmt::format("cauchy(0, {})", width)
          : fmt::format("{}log_normal(log({}), 1.5)", side == Outliers::below ? "-" : "", width);
  return fmt::format("outliers({}, {}, {}fraction{})", good, bad, prefix, gate);
}

Outliers side_of(const language::Source& source, const Node* side) {
  if (side == nullptr) return Outliers::both;
  if (side->kind != Node::Kind::text || (side->word != "above" && side->word != "below")) {
    source.fail(side->span, R"(the side of robust is "above" or "below")");
  }
  return side->word == "above" ? Outliers::above : Outliers::below;
}

/// Writes the right side of one observation as text, with the named expressions that it needs.
class NoiseWriter {
 public:
  NoiseWriter(const Noise& noise, Span span, Priors& priors)
      : noise_(noise), prefix_(noise.prefix), span_(span), priors_(priors) {}

  /// `curve` stands for the curve, and `observed` is the left side.
  std::string format(const std::string& curve, const std::string& observed) {
    const std::string gate =
        noise_.trusted_condition.empty()
            ? ""
            : fmt::format("*(not {})", define("trusted", noise_.trusted_condition));
    std::string text = noise_.family == Family::normal
                           ? fmt::format("{} + {}", curve, format_normal(curve, gate))
                           : format_discrete(curve, gate);
    if (noise_.tie) text = format_censored(text, *noise_.tie, observed);
    return noise_.weight < 1 ? fmt::format("tempered({}, {})", text, roughly(noise_.weight)) : text;
  }

  std::string define(const std::string& name, const std::string& text) {
    if (const Node::Kind kind = expression(text, span_).kind;
        kind == Node::Kind::name || kind == Node::Kind::number)
      return text;
    definitions.push_back(fmt::format("{}{} = {}", prefix_, name, text));
    return prefix_ + name;
  }

  std::vector<std::string> definitions;

 private:
  [[nodiscard]] std::string format_scatter(const std::string& curve) const {
    if (!noise_.growth) return prefix_ + "scatter";
    const auto& [power, level, typical, max_level] = *noise_.growth;
    const std::string limited =
        max_level > 0 ? fmt::format("min(abs({}), {})", curve, roughly(max_level)) : curve;
    std::string factor = fmt::format("exp({0}power*log(hypot({1}, {0}floor)/hypot({2}, {0}floor)))",
                                     prefix_, limited, roughly(typical));
    if (power)
      factor = fmt::format("{}(abs({})/{})", *power == 1 ? "" : "sqrt",
                           level.empty() ? curve : level, roughly(typical));
    const std::string sd = fmt::format("{}scatter*{}", prefix_, factor);
    return noise_.least_sd > 0 ? fmt::format("max({}, {})", sd, roughly(noise_.least_sd)) : sd;
  }

  std::string format_normal(const std::string& curve, const std::string& gate) {
    const auto define_sd = [&](const std::string& name, const std::string& quoted) {
      if (noise_.error_excess > 0) {
        priors_[prefix_ + "relative"] =
            fmt::format("log_normal(log({}), 0.1)", roughly(noise_.error_excess));
        return define(name, fmt::format("hypot({0}, {1}relative*({0}))", quoted, prefix_));
      }
      if (!noise_.scatter) return define(name, quoted);
      return define(name, quoted.empty() ? format_scatter(curve)
                                         : fmt::format("hypot({}, {}scatter)", quoted, prefix_));
    };
    const std::optional<ErrorBar>& error = noise_.error;
    std::string sd;
    std::string good;
    if (error && !error->symmetric()) {
      // The bars are about the point, so its upper one is what reaches a curve above it.
      const std::string below = define_sd("sd_below", error->below);
      const std::string above = define_sd("sd_above", error->above);
      good = fmt::format("-split_normal(0, {}, {})", below, above);
      sd = fmt::format("({} + {})/2", below, above);
    } else {
      sd = define_sd("sd", error ? error->below : "");
      good = error && noise_.correlated
                 ? fmt::format("correlated({}{})", error->below,
                               noise_.scatter ? ", " + prefix_ + "scatter" : "")
                 : fmt::format("normal(0, {})", sd);
    }
    return fmt::format("({})", with_outliers(good, sd, noise_.outliers, prefix_, priors_, gate));
  }

  std::string format_discrete(const std::string& curve, const std::string& gate) {
    const bool is_binary = noise_.family == Family::binary;
    priors_[prefix_ + "relative"] = "half_normal(0.5)";
    std::string good =
        is_binary ? fmt::format("bernoulli(min(max({}, 0), 1))", curve)
                  : fmt::format("negative_binomial(max({}, 0), 1/{}relative^2)", curve, prefix_);
    if (noise_.outliers == Outliers::none) return good;
    add_outlier_priors(prefix_, priors_);
    // One trial says little of whether it is bad, so a wider prior would steepen every curve.
    if (is_binary) priors_[prefix_ + "fraction"] = "beta(1, 50)";
    const std::string bad = is_binary ? "bernoulli(0.5)"
                                      : fmt::format("negative_binomial({}width*{}, 1)", prefix_,
                                                    roughly(noise_.largest_count));
    return fmt::format("outliers({}, {}, {}fraction{})", good, bad, prefix_, gate);
  }

  // A dropout has the tied value whatever the curve is. All that counts of its distribution is that
  // it lies beyond the threshold.
  std::string format_censored(std::string text, const TiedValue& tie, const std::string& observed) {
    const double gap = tie.threshold - tie.value;
    const std::string threshold = rounded(tie.threshold, std::abs(gap) / 30);
    if (noise_.outliers != Outliers::none) {
      priors_[prefix_ + "dropouts"] = "beta(1, 6)";
      const double middle = nearest_round(tie.value, std::abs(gap) / 30);
      const double reach = nearest_round(std::abs(gap) / 2, std::abs(gap) / 5);
      text = fmt::format("outliers({}, {} + uniform(-{}, {}), {}dropouts)", text, middle, reach,
                         reach, prefix_);
    }
    return fmt::format("censored({}, {}=({}) {} {}, at={})", text, gap > 0 ? "upper" : "lower",
                       observed, gap > 0 ? '<' : '>', threshold, threshold);
  }

  const Noise& noise_;
  const std::string& prefix_;
  Span span_;
  Priors& priors_;
};

}  // namespace

bool is_noise_parameter(const std::string& name) {
  return name.starts_with("noise") &&
         std::ranges::contains(noise_parameters, name.substr(name.find('.') + 1));
}

NoiseNames::NoiseNames(const Draft& draft) : taken_(table::names_in_file(draft.table)) {
  for (const Statement& statement : draft.syntax.statements) {
    if (statement.kind == Statement::Kind::definition && !is_noise_parameter(statement.left.word))
      taken_.push_back(statement.left.word);
  }
}

std::string NoiseNames::next() {
  const std::string prefix = ++count_ == 1 ? "noise." : fmt::format("noise{}.", count_);
  return std::ranges::any_of(taken_,
                             [&](const std::string& name) { return name.starts_with(prefix); })
             ? next()
             : prefix;
}

bool expand_robust(Draft& draft, NoiseNames& names, Priors& priors) {
  bool any = false;
  draft.for_each_node([&](Node& node, const Statement& /*statement*/) {
    if (node.kind != Node::Kind::call || node.word != "robust") return;
    const Node* sd = argument(node, "sd", 0);
    const Node* side = argument(node, "side", 1);
    if (sd == nullptr || node.children.size() != (side == nullptr ? 1 : 2)) {
      draft.syntax.source.fail(node.span, R"(write robust(sd), or robust(sd, side="above"))");
    }
    bool nested = false;
    for_each_node(node, [&](const Node& part) {
      nested = nested || (part.kind == Node::Kind::call && part.word == "outliers");
    });
    if (nested) {
      draft.syntax.source.fail(sd->span, "a number is needed here, but this is a distribution");
    }
    const std::string text = language::print(*sd);
    const std::string label = node.label;
    node = expression(with_outliers(fmt::format("normal(0, {})", text), text,
                                    side_of(draft.syntax.source, side), names.next(), priors),
                      node.span);
    node.label = label;
    any = draft.changed = true;
  });
  return any;
}

Node* bare_curve(Draft& draft, std::size_t observation) {
  Node* curve = &draft.syntax.statements[draft.observations()[observation]].right;
  while (curve->kind == Node::Kind::call && curve->word == "censored" &&
         argument(*curve, "d", 0) != nullptr) {
    curve = argument(*curve, "d", 0);
  }
  const auto is_distribution = [](const Node& node) {
    return node.kind == Node::Kind::call && model::is_distribution(node.word);
  };
  int distributions = 0;
  draft.for_each_node_of(*curve, [&](Node& node) {
    distributions += is_distribution(node) ? 1 : 0;
    // The shape of a population is no noise.
    if (Node* shape = node.word == "measured" ? argument(node, "shape", 5) : nullptr) {
      draft.for_each_node_of(
          *shape, [&](const Node& part) { distributions -= is_distribution(part) ? 1 : 0; });
    }
  });
  return distributions > 0 ? nullptr : curve;
}

void Noise::write(Draft& draft, Priors& priors) const {
  Node& curve = *bare_curve(draft, observation);
  const Span span = curve.span;
  NoiseWriter writer(*this, span, priors);
  // The user's own nodes take the place of this name, so that messages still point into them.
  const std::string placeholder = prefix + "curve";
  Node original = curve;
  original.label.clear();
  Node whole = expression(
      writer.format(
          placeholder,
          language::print(draft.syntax.statements[draft.observations()[observation]].left)),
      span);
  const bool is_named = growth && growth->level.empty();
  if (!is_named) {
    for_each_node(whole, [&](Node& node) {
      if (node.kind == Node::Kind::name && node.word == placeholder) node = original;
    });
  }
  whole.label = curve.label;
  curve = std::move(whole);
  draft.changed = true;
  if (is_named) {
    draft.add(placeholder + " = 0", span);
    draft.syntax.statements.back().right = std::move(original);
  }
  for (const std::string& definition : writer.definitions) draft.add(definition, span);
}

}  // namespace inlier::defaults
