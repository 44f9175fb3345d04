#include "store/result_files.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "fit/csv_writer.hpp"
#include "support/text.hpp"

namespace inlier::store {

using fitting::CsvWriter;

std::vector<std::string> point_names(const Fit::Contents& fit) {
  const std::vector<std::string> plain = {"curve", "curve_sd", "residual", "outlier_probability"};
  std::vector<std::string> names = plain;
  names.emplace_back("used");
  for (const RowEstimates& rows : fit.observations) {
    for (const std::string& name : plain) {
      if (fit.observations.size() > 1) {
        names.push_back(fmt::format("{}[{}]", name, rows.observation));
      }
    }
  }
  if (fit.table.selection() != nullptr) names.emplace_back("selected");
  return names;
}

void add_point(const Fit::Contents& fit, std::size_t row, std::vector<double>& values) {
  const auto add_results = [&](const RowEstimates& rows, double probability) {
    values.insert(values.end(),
                  {rows.curve[row], rows.curve_sd[row], rows.residual[row], probability});
  };
  double largest = Estimate::unknown;
  for (const RowEstimates& rows : fit.observations) {
    largest = std::fmax(largest, rows.outlier_probability[row]);
  }
  const auto own = std::ranges::find_if(
      fit.observations, [&](const RowEstimates& rows) { return row - rows.first_row < rows.rows; });
  add_results(own == fit.observations.end() ? fit.observations.front() : *own, largest);
  values.push_back(fit.used[row] ? 1 : 0);
  for (const RowEstimates& rows : fit.observations) {
    if (fit.observations.size() > 1) add_results(rows, rows.outlier_probability[row]);
  }
  if (fit.table.selection() != nullptr) values.push_back(fit.table.selected(row) ? 1 : 0);
}

void write_draws(const Fit::Contents& fit, std::ostream& out, const Workers& workers) {
  CsvWriter csv(out);
  std::vector<std::string> names;
  std::ranges::transform(fit.parameters, std::back_inserter(names), &Estimate::name);
  csv.header({"chain", "draw"}, std::move(names),
             {"lp__", "accept_stat__", "stepsize__", "treedepth__", "n_leapfrog__", "divergent__",
              "energy__"},
             "parameter.");
  for (std::size_t i = 0; i < fit.statistics.size() && out; ++i) {
    workers.stop_if_interrupted();
    for (const std::size_t counter : {i / fit.sampler.draws, i % fit.sampler.draws}) {
      csv.number(static_cast<double>(counter + 1));
    }
    for (const std::vector<double>& draws : fit.draws) csv.number(draws[i]);
    const DrawStatistics& s = fit.statistics[i];
    for (const double value : {s.log_density, s.acceptance, s.step_size, 1.0 * s.tree_depth,
                               1.0 * s.steps, s.divergent ? 1.0 : 0.0, s.energy}) {
      csv.number(value);
    }
    csv.end_row();
  }
}

void write_points(const Fit::Contents& fit, std::ostream& out, const Workers& workers) {
  CsvWriter csv(out);
  const bool stacked = !fit.table.origin().members.empty();
  std::vector<std::string> results = point_names(fit);
  if (stacked) results.emplace_back("table");
  csv.header({"row"}, fit.names.columns, results, "data.");
  Table::Member member;
  std::vector<double> values;
  for (std::size_t row = 0; row < fit.used.size() && out; ++row) {
    workers.stop_if_interrupted();
    if (!member.holds(row)) member = fit.table.member_at(row);
    csv.number(static_cast<double>(row + 1 - member.first));
    for (const std::size_t index : fit.columns) csv.cell(fit.table.column(index), row);
    values.clear();
    add_point(fit, row, values);
    for (const double value : values) csv.number(value);
    if (stacked) csv.text(member.name);
    csv.end_row();
  }
}

// PolyChord's format, which anesthetic reads.
void write_dead_points(const DeadPoints& dead, std::ostream& out, const Workers& workers) {
  fmt::memory_buffer line;
  for (std::size_t i = 0; i < dead.birth.size() && out; ++i) {
    workers.stop_if_interrupted();
    line.clear();
    for (const std::vector<double>& values : dead.values) {
      fmt::format_to(fmt::appender(line), "{} ", values[i]);
    }
    fmt::format_to(fmt::appender(line), "{} {}\n", dead.log_likelihood[i], dead.birth[i]);
    out.write(line.data(), static_cast<std::streamsize>(line.size()));
  }
}

// There a space starts a label, and a star marks a derived number.
void write_dead_names(const Fit::Contents& fit, std::ostream& out) {
  for (const Estimate& estimate : fit.parameters) {
    std::string name = printable(estimate.name);
    std::ranges::replace_if(name, [](char c) { return c == ' ' || c == '\t' || c == '*'; }, '_');
    out << name << (estimate.derived ? "*\n" : "\n");
  }
}

}  // namespace inlier::store
