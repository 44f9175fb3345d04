#include "catalogue/points_file.hpp"

#include <algorithm>

#include "fit/csv_writer.hpp"
#include "support/text.hpp"

namespace inlier::catalogue {
namespace {

constexpr std::size_t rows_at_once = 4096;

// Files may spell a column in different cases. Null for one that the table lacks.
std::vector<const Column*> columns_in(const Table& table, std::span<const std::string> names) {
  std::vector<const Column*> columns;
  for (const std::string& name : names) {
    const Column*& found = columns.emplace_back();
    for (std::size_t i = 0; i < table.columns(); ++i) {
      const Column& column = table.column(i);
      if (column.name == name ||
          (found == nullptr && lower_case(column.name) == lower_case(name))) {
        found = &column;
      }
    }
  }
  return columns;
}

std::vector<std::vector<std::size_t>> places_in(const Header& header,
                                                std::span<const std::vector<std::string>> layouts) {
  std::vector<std::vector<std::size_t>> places;
  for (const std::vector<std::string>& layout : layouts) {
    places.emplace_back();
    for (const std::string& name : layout) places.back().push_back(header.place_of(name));
  }
  return places;
}

}  // namespace

void PointsFile::include(const GroupResult& result) {
  std::vector<std::string> columns = result.columns;
  std::erase_if(columns, [&](const std::string& name) {
    return std::ranges::contains(data_, lower_case(name), lower_case);
  });
  data_.insert(data_.end(), columns.begin(), columns.end());
  const auto layout = std::ranges::find(layouts_, result.point_names);
  layout_of_.push_back(static_cast<std::uint32_t>(layout - layouts_.begin()));
  if (layout != layouts_.end()) return;
  layouts_.push_back(result.point_names);
  results_.include(result.point_names);
}

void PointsFile::write(const Source& source, const Journal& journal, const Workers& workers,
                       std::ostream& out) const {
  Header results = results_;
  results.include(std::vector<std::string>{"row", "used"});
  const std::span names = std::span(results.names()).subspan(1);
  std::vector<std::string> data = data_;
  if (source.shared_table() != nullptr) {
    std::erase_if(data, [&](const auto& name) { return std::ranges::contains(source.by, name); });
  }
  std::vector<std::string> users = source.by;
  users.append_range(data);
  fitting::CsvWriter csv(out);
  csv.header({"row"}, users, {std::from_range, names}, "data.");

  const std::vector<std::vector<std::size_t>> places = places_in(results, layouts_);
  const std::vector<std::size_t> none;
  std::vector<double> blank(results.names().size() + 1, Estimate::unknown);
  blank[results.place_of("used")] = 0;
  std::vector<std::uint32_t> rows_done(source.size());
  std::vector<double> points;
  std::vector<double> cells;
  std::vector<const Column*> columns;
  source.for_each_run([&](const Source::Run& run) {
    if (run.first == 0) columns = columns_in(run.table, data);
    const std::vector<std::size_t>& own = run.group ? places[layout_of_[*run.group]] : none;
    for (std::size_t i = 0; i < run.count && out; ++i) {
      if (i % rows_at_once == 0 && run.group) {
        workers.stop_if_interrupted();
        const std::size_t rows = std::min(rows_at_once, run.count - i);
        points.resize(rows * own.size());
        journal.read_points(*run.group, rows_done[*run.group] * own.size(), points);
        rows_done[*run.group] += static_cast<std::uint32_t>(rows);
      }
      cells = blank;
      for (std::size_t k = 0; k < own.size(); ++k) {
        cells[own[k]] = points[(i % rows_at_once) * own.size() + k];
      }
      csv.number(static_cast<double>(run.first + i + 1));
      for (const std::string& cell : run.label) csv.label(cell);
      for (const Column* column : columns) {
        column == nullptr ? csv.text("") : csv.cell(*column, run.first + i);
      }
      for (const double value : std::span(cells).subspan(1, names.size())) csv.number(value);
      csv.end_row();
    }
  });
}

}  // namespace inlier::catalogue
