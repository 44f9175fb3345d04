// Tables, fits, checks and comparisons as JSON. The lists that grow with the table are streamed,
// never held as a tree.
#include "store/json_output.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ostream>

#include "fit/contents.hpp"
#include "inlier/check.hpp"
#include "inlier/compare.hpp"
#include "inlier/simulate.hpp"
#include "inlier/version.hpp"
#include "store/json_fields.hpp"
#include "store/saved_columns.hpp"
#include "store/saved_correlations.hpp"
#include "store/saved_format.hpp"
#include "store/verdict_json.hpp"
#include "table/columns.hpp"

namespace inlier {
namespace {

using store::text_of;

using Rows = std::span<const std::uint32_t>;

std::size_t number_of_row(std::size_t row, Rows rows) {
  return (rows.empty() ? row : rows[row]) + 1;
}

// A table with no row to fit is only interpolated in, and skips none.
void write_counts(std::ostream& out, const Table::Member& member, const std::vector<bool>& used,
                  Rows rows, bool lists) {
  const auto first = used.begin() + static_cast<std::ptrdiff_t>(member.first);
  const auto fitted = std::count(first, first + static_cast<std::ptrdiff_t>(member.rows), true);
  out << fmt::format(R"(,"rows":{},"used":{},"skipped":[)", member.rows, fitted);
  std::string_view comma;
  for (std::size_t row = member.first; lists && fitted > 0 && member.holds(row); ++row) {
    if (!used[row])
      out << std::exchange(comma, ",") << std::to_string(number_of_row(row - member.first, rows));
  }
  out << ']';
}

void write_opening(std::ostream& out, const std::string& model, const NameRoles& names,
                   const Table& table, const std::vector<bool>& used, Rows rows = {}) {
  out << store::json_signature << R"(,"format":)" << store::format_version << R"(,"version":)"
      << text_of(version()) << R"(,"model":)" << text_of(model) << R"(,"names":)"
      << text_of({{"columns", names.columns}, {"parameters", names.parameters}})
      << R"(,"data":{"source":)" << text_of(table.source());
  const std::vector<Table::Member>& members = table.origin().members;
  write_counts(out, {.rows = used.size()}, used, rows, /*lists=*/members.empty());
  for (const Table::Member& member : members) {
    out << (member.first == 0 ? R"(,"tables":[)" : ",") << R"({"name":)" << text_of(member.name)
        << R"(,"source":)" << text_of(member.source);
    write_counts(out, member, used, rows, /*lists=*/true);
    out << (&member == &members.back() ? "}]" : "}");
  }
  if (table.selection() != nullptr) {
    out << R"(,"where":)" << text_of(table.selection()->condition) << R"(,"selected":)"
        << std::to_string(table.selected_rows());
  }
  out << '}';
}

void write_verdict(std::ostream& out, const Verdict& verdict) {
  out << R"(,"verdict":)" << text_of(store::verdict_to_json(verdict));
}

template <typename Describe>
void write_parameters(std::ostream& out, std::span<const Estimate> estimates, Describe describe) {
  out << R"(,"parameters":{)";
  for (std::size_t i = 0; i < estimates.size(); ++i) {
    out << (i == 0 ? "" : ",") << text_of(estimates[i].name) << ':' << text_of(describe(i));
  }
  out << '}';
}

}  // namespace

void store::write_unclosed(std::ostream& out, const Fit::Contents& fit, Rows rows) {
  write_opening(out, fit.model.text(), fit.names, fit.table, fit.used, rows);
  store::Json aliases;
  std::vector<const Column*> columns;
  for (const std::size_t index : fit.columns) {
    const Column& column = *columns.emplace_back(&fit.table.column(index));
    if (!column.alias.empty()) aliases[column.name] = column.alias;
  }
  if (!aliases.empty()) out << R"(,"aliases":)" << text_of(aliases);
  if (const store::Json traits = store::traits_of(columns); !traits.empty()) {
    out << R"(,"columns":)" << text_of(traits);
  }
  if (const std::vector<std::string> names = store::correlated_columns(fit); !names.empty()) {
    out << R"(,"correlated":)" << text_of(names);
  }
  out << R"(,"interval":)" << text_of(fit.interval);
  write_parameters(out, fit.parameters, [&](std::size_t i) {
    store::Json fields = store::json_of(fit.parameters[i]);
    const std::optional<Constraint>& constraint = fit.parameters[i].constraint;
    fields["constraint"] = constraint ? store::Json(to_string(*constraint)) : store::Json();
    return fields;
  });
  store::Json goodness;
  if (!fit.observations.empty())
    goodness = store::json_of(fit.observations.front().goodness_of_fit);
  for (std::size_t i = 0; fit.observations.size() > 1 && i < fit.observations.size(); ++i) {
    goodness["observations"][fit.observations[i].observation] =
        store::json_of(fit.observations[i].goodness_of_fit);
  }
  out << R"(,"goodness_of_fit":)" << text_of(goodness);

  out << R"(,"outliers":[)";
  std::string_view comma;
  for (const Outlier& outlier : fit.outliers) {
    store::Json entry = {{"row", number_of_row(outlier.row - 1, rows)},
                         {"probability", outlier.probability}};
    if (fit.observations.size() > 1 || !fit.table.origin().members.empty()) {
      entry["observation"] = fit.observations[outlier.observation].observation;
    }
    out << std::exchange(comma, ",") << text_of(entry);
  }
  out << R"(],"modes":[)";
  comma = "";
  for (const Mode& mode : fit.modes) {
    out << std::exchange(comma, ",") << R"({"weight":)" << text_of(mode.weight);
    write_parameters(out, fit.parameters, [&](std::size_t i) {
      return store::Json{{"mean", mode.means[i]}, {"sd", mode.sds[i]}};
    });
    out << '}';
  }
  store::Json sampler = store::json_of(fit.sampler);
  sampler["seed"] = fit.seed;
  out << R"(],"evidence":)" << text_of(fit.evidence ? store::json_of(*fit.evidence) : store::Json())
      << R"(,"sampler":)" << text_of(sampler);
  write_verdict(out, fit.verdict);
}

void Table::write_json(std::ostream& out) const {
  const auto or_null = [](const auto& value, bool present) {
    return present ? store::Json(value) : store::Json();
  };
  store::Json described = store::Json::array();
  for (const auto& column : columns_) {
    const table::Totals totals = table::totals_of(*this, *column);
    described.push_back({{"name", column->name},
                         {"type", table::type_name(column->type)},
                         {"unit", or_null(column->unit, !column->unit.empty())},
                         {"missing", totals.missing},
                         {"sum", or_null(totals.sum.value_or(0), totals.sum.has_value())}});
  }
  out << text_of({{"rows", selected_rows()},
                  {"columns", described},
                  {"format", origin_.format},
                  {"part", or_null(origin_.part, !origin_.part.empty())},
                  {"separator", or_null(std::string(1, origin_.separator.value_or(0)),
                                        origin_.separator.has_value())},
                  {"header_line", or_null(origin_.header_line, origin_.header_line > 0)},
                  {"notes", notes_}})
      << '\n';
}

void Fit::write_json(std::ostream& out) const {
  store::write_unclosed(out, *contents_);
  out << "}\n";
}

void Simulation::write_json(std::ostream& out) const {
  out << R"({"parameters":{)";
  for (std::string_view comma; const auto& [name, value] : parameters) {
    out << std::exchange(comma, ",") << text_of(name) << ':' << text_of(value);
  }
  out << R"(},"columns":{)";
  for (std::size_t i = 0; i < table.columns(); ++i) {
    const Column& column = table.column(i);
    const Table::Member member = table.member_of(column.name);
    out << (i == 0 ? "" : ",") << text_of(column.name) << ":[";
    for (std::size_t row = member.first; member.holds(row); ++row) {
      const bool is_text =
          !column.missing(row) && (column.counts_days() || column.word_id(row) != Column::no_word);
      out << (row == member.first ? "" : ",")
          << (is_text ? text_of(column.label(row)) : text_of(column.numbers[row]));
    }
    out << ']';
  }
  out << "}}\n";
}

void Check::write_json(std::ostream& out) const {
  write_opening(out, model, names, checked ? checked->table : Table(source, {}, {}), used);
  out << R"(,"prior_draws":)" << text_of({{"tried", draws}, {"finite", finite_draws}});
  write_verdict(out, verdict);
  out << "}\n";
}

void store::write_unclosed(std::ostream& out, const Comparison& comparison, Rows rows) {
  out << R"({"models":[)";
  std::string_view comma;
  for (const Comparison::Entry& entry : comparison.models) {
    out << std::exchange(comma, ",");
    write_unclosed(out, entry.fit.contents(), rows);
    const auto difference = [](const Difference& behind) {
      return store::Json{{"value", behind.value}, {"error", behind.error}};
    };
    const store::Json more = {
        {"name", entry.name},
        {"probability", entry.probability},
        {"log_z_difference",
         comparison.by_evidence ? difference(entry.log_z_difference) : store::Json()},
        {"loo",
         {{"elpd", entry.loo.elpd},
          {"error", entry.loo.error},
          {"difference", difference(entry.elpd_difference)},
          {"unreliable_rows", entry.loo.unreliable_rows}}}};
    out << ',' << text_of(more).substr(1);
  }
  out << R"(],"ranked_by":)" << text_of(comparison.by_evidence ? "evidence" : "loo")
      << R"(,"conclusion":)" << text_of(comparison.conclusion);
  write_verdict(out, comparison.verdict);
}

void Comparison::write_json(std::ostream& out) const {
  store::write_unclosed(out, *this);
  out << "}\n";
}

}  // namespace inlier
