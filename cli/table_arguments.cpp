#include "table_arguments.hpp"

#include <map>

#include "table/read_options.hpp"

namespace inlier::cli {
namespace {

constexpr const char* group = "Table";

template <typename Choice>
void add_choice(CLI::App& command, const char* name, std::optional<Choice>& field,
                const std::map<std::string, Choice>& choices, const char* help) {
  const auto choose = [&field, choices](const std::string& word) { field = choices.at(word); };
  command.add_option_function<std::string>(name, choose, help)
      ->transform(CLI::IsMember(choices, CLI::ignore_case))
      ->group(group);
}

}  // namespace

void add_more_tables(CLI::App& command, Arguments& arguments) {
  command
      .add_option("--data", arguments.tables,
                  "A table whose columns the model reads as NAME.column; may be repeated")
      ->type_name("NAME=FILE")
      ->allow_extra_args(false)
      ->group(group);
  command
      .add_option("--covariance", arguments.covariances,
                  "The covariance matrix of a table's errors")
      ->type_name("[NAME=]FILE")
      ->allow_extra_args(false)
      ->group(group);
}

void add_reading(CLI::App& command, Arguments& arguments) {
  ReadOptions& options = arguments.reading;
  const auto add = [&](const char* name, auto& field, const char* type, const char* help) {
    return command.add_option(name, field, help)->type_name(type)->group(group);
  };
  if (command.get_name() != "report") {
    add("--where", arguments.conditions, "CONDITION", "Use only these rows, as in 'quality == 0'")
        ->allow_extra_args(false);
  }
  add("--columns", options.columns, "NAMES", "Names for the columns, as in x,y,yerr")
      ->delimiter(',')
      ->allow_extra_args(false);
  add("--missing", options.missing, "VALUE",
      "Also means a missing value, as -999 may; may be repeated")
      ->allow_extra_args(false);
  add("--hdu", options.hdu, "NAME", "The table of a FITS file or VOTable, by name or number");
  add("--sheet", options.sheet, "NAME", "The sheet of a workbook, by name or number");
  add("--encoding", options.encoding, "NAME", "Of text that is not UTF-8, as in windows-1252");
  add_choice<Decimal>(command, "--decimal", options.decimal,
                      {{"point", Decimal::point}, {"comma", Decimal::comma}},
                      "What marks decimals, where 1,234 is in doubt");
  add_choice<DateOrder>(command, "--dates", options.dates,
                        {{"dmy", DateOrder::dmy}, {"mdy", DateOrder::mdy}, {"ymd", DateOrder::ymd}},
                        "The order of day, month and year, where 03/04/2020 is in doubt");
  add("--header", options.header, "LINE", "The line with the names, or 0 for none")
      ->check(CLI::NonNegativeNumber.description(""));
  command
      .add_option_function<std::string>(
          "--separator",
          [&](const std::string& word) { options.separator = table::separator_named(word); },
          "What stands between cells: a character, tab or space")
      ->type_name("CHAR")
      ->group(group);
}

}  // namespace inlier::cli
