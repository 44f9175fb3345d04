#include "steps.hpp"

#include <csignal>

#include "fit/inputs.hpp"
#include "support/text.hpp"

namespace inlier::cli {
namespace {

// A folder's name may hold an equals sign too.
std::pair<std::string, std::string> name_and_file(const std::string& argument) {
  const std::size_t end = argument.find_first_of("=/");
  if (end == std::string::npos || argument[end] != '=') return {"", argument};
  return {argument.substr(0, end), argument.substr(end + 1)};
}

Table read_table(const std::string& file, const ReadOptions& options) {
  return file == "-" ? Table::read(std::cin, "standard input", options)
                     : Table::read(file, options);
}

}  // namespace

void catch_signals() {
  for (const int number : {SIGINT, SIGTERM}) {
    std::signal(number, [](int caught) {
      interrupt = true;
      std::signal(caught, SIG_DFL);
    });
  }
}

ReadOptions reading_for(const Arguments& arguments, std::span<const Model> models) {
  ReadOptions options = arguments.reading;
  options.only = fitting::names_to_read(models, arguments.options, arguments.conditions);
  if (options.only) options.only->append_range(arguments.by);
  options.labels = arguments.by;
  return options;
}

Table table_from(const Arguments& arguments, std::span<const Model> models) {
  const bool has_any = arguments.data || !arguments.tables.empty();
  if (!has_any && !arguments.conditions.empty()) {
    throw Error("--where selects rows of a TABLE, and none is given");
  }
  if (!has_any && arguments.covariances.empty()) return {};
  ReadOptions options = reading_for(arguments, models);
  Table::Named tables;
  const auto add = [&](const std::string& name, const std::string& file) {
    if (!arguments.tables.empty()) options.member = name;
    tables.emplace_back(name, read_table(file, options));
  };
  if (arguments.data) add("", *arguments.data);
  for (const std::string& argument : arguments.tables) std::apply(add, name_and_file(argument));
  for (const std::string& argument : arguments.covariances) {
    const auto [name, file] = name_and_file(argument);
    const auto own = name.empty() && tables.size() == 1
                         ? tables.begin()
                         : std::ranges::find(tables, name, &Table::Named::value_type::first);
    if (own == tables.end()) {
      throw Error(
          "--covariance needs a table. Among several, name it, as in --covariance rv=FILE.");
    }
    own->second = own->second.with_covariance(read_table(file, {.threads = options.threads}));
  }
  Table table = Table::stack(std::move(tables));
  for (const std::string& condition : arguments.conditions) table = table.where(condition);
  return table;
}

bool recall(const Verdict& saved) {
  for (const std::string& problem : saved.problems) {
    std::cerr << "Do not trust this fit: " << printable(problem) << '\n';
  }
  return saved.ok;
}

void print_notes(const std::vector<std::string>& notes) {
  std::cout.flush();
  for (const std::string& note : notes) std::cerr << "Note: " << note << '\n';
}

}  // namespace inlier::cli
