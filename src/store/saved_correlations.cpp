#include "store/saved_correlations.hpp"

#include "fit/csv_writer.hpp"
#include "model/covariance.hpp"
#include "store/csv_reader.hpp"

namespace inlier::store {

std::vector<std::string> correlated_columns(const Fit::Contents& fit) {
  std::vector<std::string> names;
  for (const std::size_t i : fit.columns) {
    if (fit.table.column(i).correlations) names.push_back(fit.table.column(i).name);
  }
  return names;
}

void write_correlations(const Fit::Contents& fit, std::ostream& out) {
  fitting::CsvWriter csv(out);
  csv.header({"column", "row", "other_row", "correlation"}, {}, {}, "");
  for (const std::size_t index : fit.columns) {
    const Column& column = fit.table.column(index);
    const std::size_t size = column.correlations ? column.correlations->size : 0;
    for (std::size_t i = 0; i < size && out; ++i) {
      for (std::size_t j = 0; j < i; ++j) {
        const double value = column.correlations->values[i * size + j];
        if (value == 0) continue;
        csv.text(column.name);
        for (const double cell : {static_cast<double>(i + 1), static_cast<double>(j + 1), value})
          csv.number(cell);
        csv.end_row();
      }
    }
  }
}

void read_correlations(const std::filesystem::path& file, std::size_t rows, Column& column) {
  std::vector<double> values(rows * rows);
  for (std::size_t i = 0; i < rows; ++i) values[i * rows + i] = 1;
  CsvReader csv(file);
  if (csv.size() != 4) csv.fail("these are not its four columns");
  while (csv.next()) {
    if (csv.text(0) != column.name) continue;
    const bool is_pair = 1 <= csv.number(2) && csv.number(2) < csv.number(1) &&
                         csv.number(1) <= static_cast<double>(rows);
    if (!is_pair) csv.fail("there is no such pair of rows");
    const auto i = static_cast<std::size_t>(csv.number(1)) - 1;
    const auto j = static_cast<std::size_t>(csv.number(2)) - 1;
    values[i * rows + j] = values[j * rows + i] = csv.number(3);
  }
  column.correlations = model::correlations_from(rows, std::move(values), file.string());
}

}  // namespace inlier::store
