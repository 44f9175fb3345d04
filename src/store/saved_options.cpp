#include "store/saved_options.hpp"

#include <algorithm>

#include "fit/csv_writer.hpp"
#include "fit/figure_options.hpp"
#include "store/csv_reader.hpp"
#include "store/destination.hpp"
#include "store/json_fields.hpp"
#include "store/saved_columns.hpp"
#include "store/saved_format.hpp"
#include "support/files.hpp"

namespace inlier::store {
namespace {

Table read_overlay(const std::filesystem::path& file, const nlohmann::json& options,
                   std::size_t rows) {
  CsvReader csv(file);
  std::vector<std::string> names;
  for (std::size_t i = 1; i < csv.size(); ++i) names.emplace_back(csv.text(i));
  std::vector<table::ColumnBuilder> builders(names.size());
  while (csv.next()) {
    for (std::size_t i = 1; i < csv.size(); ++i) builders[i - 1].add(csv.text(i));
  }
  Table table(file.string(), {}, {});
  for (std::size_t i = 0; i < names.size(); ++i) {
    table.add(restored(std::move(builders[i]), names[i], options));
  }
  if (table.rows() != rows) csv.fail("it does not have the rows that summary.json counts");
  return table;
}

// JSON lost any bytes of these names that are not UTF-8.
void restore_names(Fit::Contents& fit) {
  FigureOptions& options = fit.figures;
  const auto restore = [&](const std::string& name) {
    const std::string key = key_of(name);
    for (std::string* own : {&options.against, &options.truth, &options.mark}) {
      if (*own == key) *own = name;
    }
    std::ranges::replace(options.parameters, key, name);
    if (auto entry = options.labels.extract(key)) options.labels[name] = entry.mapped();
  };
  for (const Table* table : {&fit.table, &options.table}) {
    for (std::size_t i = 0; i < table->columns(); ++i) restore(table->column(i).name);
  }
  if (options.parameters.empty() && options.labels.empty()) return;
  for (const Estimate& estimate : fit.parameters) restore(estimate.name);
}

}  // namespace

std::vector<const Column*> overlay_columns(const Fit::Contents& fit) {
  std::vector<const Column*> columns;
  for (const std::string& name : {fit.figures.against, fit.figures.truth, fit.figures.mark}) {
    const Column* column = fitting::named_column(name, fit.table, fit.figures);
    const auto is_it = [&](std::size_t index) { return &fit.table.column(index) == column; };
    if (column != nullptr && std::ranges::none_of(fit.columns, is_it) &&
        !std::ranges::contains(columns, column)) {
      columns.push_back(column);
    }
  }
  return columns;
}

void write_options(const Fit::Contents& fit, std::ostream& out) {
  FigureOptions options = fit.figures;
  for (std::string* name : {&options.against, &options.truth, &options.mark}) {
    if (const Column* column = fitting::named_column(*name, fit.table, fit.figures)) {
      *name = column->name;
    }
  }
  Json json = json_of(options);
  json["version"] = version();
  json["overlay"] = Json::array();
  for (const Column* column : overlay_columns(fit)) json["overlay"].push_back(column->name);
  json["columns"] = traits_of(overlay_columns(fit));
  out << json_signature << ',' << text_of(json).substr(1) << '\n';
}

void write_overlay(const Fit::Contents& fit, std::ostream& out) {
  const std::vector<const Column*> columns = overlay_columns(fit);
  fitting::CsvWriter csv(out);
  csv.text("row");
  for (const Column* column : columns) csv.text(column->name);
  csv.end_row();
  for (std::size_t row = 0; row < fit.used.size() && out; ++row) {
    csv.number(static_cast<double>(row + 1));
    for (const Column* column : columns) csv.cell(*column, row);
    csv.end_row();
  }
}

void read_options(const std::filesystem::path& folder, Fit::Contents& fit) {
  if (!is_ours(folder / options_file)) return;
  try {
    const Json json = Json::parse(open_to_read(folder / options_file));
    // A release that did not know this file may have saved another fit beside it.
    if (json.at("version") != fit.version) return;
    read_fields(json, fit.figures);
    // The fit is whole without it.
    if (!json.at("overlay").empty() && std::filesystem::exists(folder / overlay_file)) {
      fit.figures.table = read_overlay(folder / overlay_file, json, fit.used.size());
    }
  } catch (const Json::exception& error) {
    fail_as_damaged(folder / options_file, error.what());
  }
  restore_names(fit);
}

}  // namespace inlier::store
