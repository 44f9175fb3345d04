#include "defaults/errors_of_y.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "defaults/formula.hpp"
#include "graph/slopes.hpp"
#include "inlier/error.hpp"
#include "model/dependencies.hpp"
#include "model/selection.hpp"
#include "rough/statistics.hpp"
#include "support/diagnostics.hpp"
#include "support/text.hpp"

namespace inlier::defaults {
namespace {

using rough::Array;

class Errors {
 public:
  Errors(const model::Problem& problem, std::size_t observation, Verdict& verdict)
      : problem_(problem),
        observation_(problem.definition.observations[observation]),
        rows_(problem.rows_of(observation_.plate)),
        verdict_(verdict) {}

  /// `source` is the column that the bar belongs to, if it is not the left side as a whole.
  std::optional<ErrorBar> of_left(const ErrorBar& given, std::optional<std::size_t> source) {
    bool limits_lack = check(given.below);
    if (!given.symmetric()) limits_lack = check(given.above) || limits_lack;
    std::optional<ErrorBar> bar =
        source ? carried(given, problem_.definition.graph->leaf(graph::Op::column, *source))
               : given;
    if (!bar || !limits_lack) return bar;
    // A limit often has no error of its own, and must not be lost for that.
    add_diagnostic(verdict_, "limits_without_errors",
                   {{"observation", in_quotes(observation_.name)}});
    return ErrorBar{or_median(bar->below), or_median(bar->above)};
  }

 private:
  [[nodiscard]] Array values_of(const std::string& text) const {
    const std::vector<double> all = model::evaluate(problem_.table, text, "the error");
    return Array::NullaryExpr(static_cast<Eigen::Index>(rows_.count), [&](Eigen::Index i) {
      return all[rows_[static_cast<std::size_t>(i)]];
    });
  }

  // Whether it is missing from a limit.
  [[nodiscard]] bool check(const std::string& error) const {
    const Array values = values_of(error);
    const model::Limits& limits = observation_.limits;
    const Array is_limit = limits.any()
                               ? rough::values_at(problem_, limits.upper + limits.lower, rows_)
                               : Array::Zero(values.size());
    for (Eigen::Index i = 0; i < values.size(); ++i) {
      if (values[i] > 0 || std::isnan(values[i]) || is_limit[i] != 0) continue;
      throw Error(fmt::format(
          "{0}: the error of {1}, {2}, is {3}, but must be positive. To leave such rows out, add "
          "--where '{2} > 0'; to fit without errors, --yerr none.",
          problem_.table.place(rows_[static_cast<std::size_t>(i)]), in_quotes(observation_.name),
          printable(error), values[i]));
    }
    return (is_limit != 0 && !(values > 0)).any();
  }

  [[nodiscard]] std::string or_median(const std::string& error) const {
    const Array values = values_of(error);
    const Eigen::Index count = (values > 0).count();
    if (count == 0) return error;
    return fmt::format(
        "error_or({}, {})", error,
        roughly(rough::nth_smallest((values > 0).select(values, HUGE_VAL), count / 2)));
  }

  // Asymmetric bars are the ends of an interval, which move exactly, if the transform reaches them.
  [[nodiscard]] std::optional<ErrorBar> by_ends(const ErrorBar& bar, graph::Expr column,
                                                bool falls) const {
    const std::optional<std::string> name = formula(column, problem_.definition, problem_.table);
    const auto left_at = [&](const std::string& shift) {
      return formula(observation_.observed, problem_.definition, problem_.table,
                     {{column.id(), fmt::format("({}{})", name.value_or(""), shift)}});
    };
    const auto middle = left_at("");
    const auto first = left_at(fmt::format(" - ({})", bar.below));
    const auto last = left_at(fmt::format(" + ({})", bar.above));
    if (!middle || !first || !last) return std::nullopt;
    const ErrorBar moved{fmt::format("{} - {}", *middle, falls ? *last : *first),
                         fmt::format("{} - {}", falls ? *first : *last, *middle)};
    const Array sum = values_of(moved.below) + values_of(moved.above);
    const bool reaches =
        (sum.isFinite() || !(values_of(bar.below) > 0 && values_of(bar.above) > 0)).all();
    return reaches ? std::optional(moved) : std::nullopt;
  }

  [[nodiscard]] std::optional<ErrorBar> carried(ErrorBar bar, graph::Expr column) const {
    const graph::Expr rise = slope(observation_.observed, column);
    const Array rises = rough::values_at(problem_, rise, rows_);
    const bool falls = (rises <= 0).all();
    const bool monotone = falls || (rises >= 0).all();
    if (!bar.symmetric() && monotone && !rise.number()) {
      if (std::optional<ErrorBar> exact = by_ends(bar, column, falls)) return exact;
    }
    if (falls) std::swap(bar.below, bar.above);
    const graph::Expr size = falls ? -rise : rise;
    if (size.number() == 1) return bar;
    const bool divides = size.op() == graph::Op::reciprocal;
    const std::optional<std::string> factor =
        formula(divides ? size.operand(0) : size, problem_.definition, problem_.table);
    if (!factor) return std::nullopt;
    const auto times = [&](const std::string& error) {
      return fmt::format("({}){}{}({})", error, divides ? '/' : '*', monotone ? "" : "abs",
                         *factor);
    };
    return ErrorBar{times(bar.below), times(bar.above)};
  }

  const model::Problem& problem_;
  const model::Observation& observation_;
  simd::Rows rows_;
  Verdict& verdict_;
};

}  // namespace

std::optional<ErrorBar> error_of_left(const model::Problem& problem, std::size_t observation,
                                      const Defaults& choices, Verdict& verdict) {
  const model::Definition& definition = problem.definition;
  std::set<std::size_t> sources =
      dependencies(definition, std::span(&definition.observations[observation].observed, 1))
          .sources;
  std::erase_if(sources, [&](std::size_t i) {
    return definition.columns[i].kind != model::ColumnSource::Kind::numbers ||
           definition.columns[i].column == model::row_number;
  });
  Errors errors(problem, observation, verdict);
  if (!choices.yerr.empty()) {
    const std::optional<ErrorBar> bar = error_given(problem.table, choices.yerr, "--yerr");
    if (bar && sources.size() == 1) {
      require_unit_of(problem.table, definition.columns[*sources.begin()].column, *bar, "--yerr");
    }
    return bar ? errors.of_left(
                     *bar, sources.size() == 1 ? std::optional(*sources.begin()) : std::nullopt)
               : std::nullopt;
  }
  const Table::Member member = problem.table.member_at(problem.rows_of(observation)[0]);
  const auto is_beside = [&](const model::Observation& one) {
    return member.holds(problem.rows_of(one.plate)[0]);
  };
  const bool may_be_lone =
      sources.size() == 1 && std::ranges::count_if(definition.observations, is_beside) == 1;
  std::vector<std::string> below;
  std::vector<std::string> above;
  for (const std::size_t source : sources) {
    std::optional<ErrorBar> bar = error_found(problem.table, definition.columns[source].column,
                                              problem.binding.columns, may_be_lone, "--yerr");
    if (bar) bar = errors.of_left(*bar, source);
    if (!bar) continue;
    below.push_back(bar->below);
    above.push_back(bar->above);
  }
  if (below.empty()) return std::nullopt;
  if (below.size() == 1) return ErrorBar{below.front(), above.front()};
  return ErrorBar{fmt::format("hypot({})", fmt::join(below, ", ")),
                  fmt::format("hypot({})", fmt::join(above, ", "))};
}

}  // namespace inlier::defaults
