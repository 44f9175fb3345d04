#include "catalogue/results_table.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

#include "fit/csv_writer.hpp"
#include "store/json_fields.hpp"

namespace inlier::catalogue {
namespace {

// A quoted line end is valid CSV, but tools that count lines would miscount the groups.
std::string on_one_line(std::string_view text) {
  std::string line;
  for (const char c : text) {
    const bool is_blank = c == ' ' || c == '\n' || c == '\r';
    if (!is_blank || !line.ends_with(' ')) line += is_blank ? ' ' : c;
  }
  return line;
}

class Row {
 public:
  explicit Row(std::span<const std::string> by) : by_(by) {}

  void add(std::string name, decltype(Cell::value) value) {
    // The label keeps its own name.
    while (std::ranges::contains(by_, name)) name.insert(0, "fit.");
    cells.push_back({std::move(name), std::move(value)});
  }

  void add(const GroupResult::OfModel& model) {
    const std::string prefix = model.name.empty() ? "" : model.name + ".";
    if (!model.name.empty()) add(prefix + "probability", model.probability);
    for (const GroupResult::Parameter& parameter : model.parameters) {
      const std::string name = prefix + free_name(parameter.name);
      add(name, parameter.mean);
      add(name + "_sd", parameter.sd);
      add(name + "_low", parameter.low);
      add(name + "_high", parameter.high);
      // A group that an earlier release fitted has neither.
      if (parameter.constraint.empty()) continue;
      add(name + "_median", parameter.median);
      add(name + "_constraint", parameter.constraint);
    }
    GoodnessOfFit goodness = model.goodness_of_fit;
    store::for_each_field(goodness, [&](const char* key, double value) {
      if (!std::isnan(value)) add(prefix + "goodness_of_fit." + key, value);
    });
    add(prefix + "mode_weight", model.mode_weight);
    add(prefix + "modes", model.modes);
    if (!std::isnan(model.log_z)) {
      add(prefix + "log_z", model.log_z);
      add(prefix + "log_z_error", model.log_z_error);
    }
    if (!model.name.empty()) {
      add(prefix + "elpd", model.elpd);
      add(prefix + "elpd_error", model.elpd_error);
    }
    add(prefix + "ess", model.ess);
    add(prefix + "r_hat", model.r_hat);
    parameter_names_.clear();
  }

  std::vector<Cell> cells;

 private:
  std::string free_name(std::string name) {
    static const std::set<std::string> reserved = {
        "ok",          "verdict", "rows",        "used",     "outliers",   "best",
        "probability", "modes",   "mode_weight", "elpd",     "elpd_error", "log_z_error",
        "log_z",       "ess",     "r_hat",       "attempts", "reason",     "notes"};
    constexpr std::array endings = {"", "_sd", "_low", "_high", "_median", "_constraint"};
    const auto is_taken = [&](const char* ending) {
      return reserved.contains(name + ending) || parameter_names_.contains(name + ending);
    };
    while (std::ranges::any_of(endings, is_taken)) name.insert(0, "parameter.");
    for (const char* ending : endings) parameter_names_.insert(name + ending);
    return name;
  }

  std::span<const std::string> by_;
  std::set<std::string> parameter_names_;
};

}  // namespace

std::vector<Cell> cells_of(const GroupResult& result, std::span<const std::string> by) {
  constexpr std::array verdicts = {"sound", "untrusted", "failed"};
  Row row(by);
  for (std::size_t i = 0; i < by.size(); ++i) row.cells.push_back({by[i], result.label.at(i)});
  row.add("ok", result.status == GroupResult::Status::sound);
  row.add("verdict", verdicts.at(static_cast<std::size_t>(result.status)));
  row.add("rows", result.rows);
  row.add("used", result.used);
  if (!result.models.empty()) row.add("outliers", result.outliers);
  if (result.models.size() > 1) row.add("best", result.models.at(result.best).name);
  for (const GroupResult::OfModel& model : result.models) row.add(model);
  row.add("attempts", result.attempts);
  row.add("reason", on_one_line(result.reason));
  row.add("notes", on_one_line(fmt::format("{}", fmt::join(result.notes, " "))));
  return std::move(row.cells);
}

bool Header::include(std::span<const std::string> names) {
  const std::size_t before = names_.size();
  std::size_t next = 0;
  for (const std::string& name : names) {
    if (const std::size_t place = place_of(name); place < names_.size()) {
      next = place + 1;
    } else if (names_.size() == most_columns) {
      overflowed_ = true;
    } else {
      for (auto& entry : places_) entry.second += entry.second >= next ? 1 : 0;
      places_[name] = next;
      names_.insert(names_.begin() + static_cast<std::ptrdiff_t>(next++), name);
    }
  }
  return names_.size() > before;
}

bool Header::include(std::span<const Cell> cells) {
  std::vector<std::string> names;
  std::ranges::transform(cells, std::back_inserter(names), &Cell::name);
  return include(names);
}

std::size_t Header::place_of(const std::string& name) const {
  const auto found = places_.find(name);
  return found == places_.end() ? names_.size() : found->second;
}

void Header::write(std::ostream& out) const { fitting::CsvWriter(out).header(names_, {}, {}, ""); }

void Header::write(std::span<const Cell> cells, std::ostream& out) const {
  std::vector<const Cell*> placed(names_.size() + 1);
  for (const Cell& cell : cells) placed[place_of(cell.name)] = &cell;
  placed.pop_back();
  fitting::CsvWriter csv(out);
  for (const Cell* cell : placed) {
    if (cell == nullptr) {
      csv.text("");
    } else if (const auto* text = std::get_if<std::string>(&cell->value)) {
      csv.label(*text);
    } else if (const auto* truth = std::get_if<bool>(&cell->value)) {
      csv.text(*truth ? "true" : "false");
    } else if (const auto* count = std::get_if<std::size_t>(&cell->value)) {
      csv.number(static_cast<double>(*count));
    } else {
      csv.number(std::get<double>(cell->value));
    }
  }
  csv.end_row();
}

}  // namespace inlier::catalogue
