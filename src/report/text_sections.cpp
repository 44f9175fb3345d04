#include "report/text_sections.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "support/text.hpp"

namespace inlier::report {
namespace {

std::string line_for(const Table::Member& member, const Table& table,
                     const std::vector<bool>& used) {
  std::vector<std::string> first;
  std::size_t skipped = 0;
  std::size_t left_out = 0;
  for (std::size_t row = member.first; member.holds(row); ++row) {
    left_out += table.selected(row) ? 0 : 1;
    if (!used[row] && table.selected(row) && ++skipped <= 10) {
      first.push_back(std::to_string(row + 1 - member.first));
    }
  }
  const std::size_t fitted = member.rows - skipped - left_out;
  const bool selects =
      table.selection() != nullptr && (left_out > 0 || table.origin().members.empty());
  // A table that is only interpolated in has no row to fit.
  if ((skipped == 0 && !selects) || fitted == 0) {
    return fmt::format("{}: {}\n", member.source, counted(member.rows, "row"));
  }
  std::string line = fmt::format("{}: {} of {} rows used", member.source, fitted, member.rows);
  if (selects) {
    line += fmt::format("; {} left out by --where '{}'", left_out,
                        printable(table.selection()->condition));
  }
  if (skipped > 0) {
    line +=
        fmt::format("; {} skipped for missing values (row{} {}{})", skipped,
                    skipped == 1 ? "" : "s", listed(first), skipped > first.size() ? ", …" : "");
  }
  return line + '\n';
}

}  // namespace

std::string indented(std::string_view text) {
  std::string result = "  ";
  for (std::size_t i = 0; i < text.size(); ++i) {
    result += text[i];
    if (text[i] == '\n' && i + 1 < text.size()) result += "  ";
  }
  return result;
}

std::string data_line(const Table& table, const std::vector<bool>& used) {
  const std::vector<Table::Member>& members = table.origin().members;
  if (members.empty()) return line_for({"", table.source(), 0, used.size()}, table, used);
  std::string lines;
  for (const Table::Member& member : members) {
    lines +=
        (member.name.empty() ? "" : printable(member.name) + " = ") + line_for(member, table, used);
  }
  return lines;
}

std::string verdict_section(const Verdict& verdict, std::string_view line, bool with_notes) {
  std::string text = fmt::format("\nVerdict: {}\n", line);
  for (const std::string& problem : verdict.problems) text += indented(problem + "\n");
  for (const std::string& note : verdict.notes) {
    text += with_notes ? indented("Note: " + note + "\n") : "";
  }
  return text;
}

std::string density_line(const Check& check) {
  return fmt::format("{}. The density is finite at {} of {} prior draws.\n",
                     counted(check.parameters, "parameter"), check.finite_draws, check.draws);
}

std::string_view verdict_line(const Check& check) {
  if (check.verdict.ok) return "ready to fit.";
  return check.finite_draws < check.draws
             ? "the priors allow values at which the model is undefined."
             : "a fit could not be trusted.";
}

std::string plain(double value, int decimals) {
  return std::isnan(value) ? "-" : fmt::format("{:.{}f}", value, decimals);
}

}  // namespace inlier::report
