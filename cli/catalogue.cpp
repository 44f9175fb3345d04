#include "catalogue.hpp"

#include <sstream>

#include "steps.hpp"

namespace inlier::cli {
namespace {

bool run_group(const Groups& groups, const std::string& label, const Arguments& arguments,
               std::span<const Model> models) {
  if (arguments.command == Arguments::Command::compare) {
    const Comparison result = with_progress(arguments.options, [&](const Options& options) {
      return compare_group(groups, label, models, options);
    });
    return print_and_save(result, result.verdict, arguments);
  }
  const Fit result = with_progress(arguments.options, [&](const Options& options) {
    return fit_group(groups, label, models, options);
  });
  return print_and_save(result, result.verdict(), arguments);
}

}  // namespace

bool run_catalogue(const Arguments& arguments, std::span<const Model> models) {
  const Groups groups =
      arguments.files.empty()
          ? Groups::by(table_from(arguments, models), arguments.by)
          : Groups::of_files(arguments.files, reading_for(arguments, models), arguments.conditions);
  if (arguments.group) return run_group(groups, *arguments.group, arguments, models);

  // A terminal gets no results while the bar is on it.
  const bool on_terminal = isatty(STDOUT_FILENO) != 0;
  std::ostringstream after_the_bar;
  CatalogueOptions settings{.folder = arguments.out.value_or(""), .restart = arguments.restart};
  if (arguments.json) {
    settings.each_group = [](const GroupResult& result) { std::cout << result.json << std::flush; };
  } else if (!arguments.out) {
    settings.csv = on_terminal ? &after_the_bar : &std::cout;
  }
  const Catalogue catalogue = with_progress(arguments.options, [&](Options options) {
    if (arguments.json && on_terminal) options.progress = nullptr;
    return fit_groups(groups, models, options, settings);
  });
  std::cout << after_the_bar.view() << std::flush;
  (arguments.json || !arguments.out ? std::cerr : std::cout) << catalogue.summary();
  return catalogue.ok();
}

}  // namespace inlier::cli
