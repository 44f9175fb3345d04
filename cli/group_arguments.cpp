#include "group_arguments.hpp"

#include <ranges>

#include "fit/inputs.hpp"

namespace inlier::cli {
namespace {

constexpr const char* section = "Catalogue";

void take_files(const CLI::App& command, Arguments& arguments) {
  std::vector<std::string>& words = arguments.models;
  const auto models =
      std::ranges::find_if_not(std::views::reverse(words), fitting::is_model).base();
  arguments.files = {arguments.data.value_or("")};
  arguments.files.insert(arguments.files.end(), words.begin(), models);
  words.erase(words.begin(), models);
  if (command.get_name() == "fit" && words.size() > 1) {
    throw Error("fit takes one model, and compare several");
  }
  const Defaults& choices = arguments.options.defaults;
  if (!words.empty() && !(choices.x + choices.y).empty()) {
    throw Error("--x and --y choose the columns of the default line; a model names its own");
  }
}

}  // namespace

void add_grouping(CLI::App& command, Arguments& arguments) {
  CLI::Option* by =
      command.add_option("--by", arguments.by, "Fit the rows of each value of this column apart")
          ->type_name("COLUMN")
          ->delimiter(',')
          ->allow_extra_args(false)
          ->group(section);
  const CLI::Option* by_file =
      command.add_flag("--by-file")
          ->description("Fit each file apart; DATA is several files, or a folder")
          ->excludes(by)
          ->group(section);
  command.add_option("--group", arguments.group, "Give the whole report of this one group")
      ->type_name("LABEL")
      ->group(section);
  command.add_flag("--restart", arguments.restart, "Discard the catalogue that --out holds")
      ->group(section);
  command
      .add_option_function<std::string>(
          "--device",
          [&](const std::string& name) {
            arguments.options.device = name == "gpu" ? Device::gpu : Device::cpu;
          },
          "Where to fit the groups; gpu needs an NVIDIA card")
      ->check(CLI::IsMember({"cpu", "gpu"}))
      ->group("");  // Not in the help, since the kernels have yet to run on a card.
  command.final_callback([&command, &arguments, by_file] {
    if (by_file->count() > 0) take_files(command, arguments);
    if (arguments.has_groups() && (!arguments.tables.empty() || !arguments.covariances.empty())) {
      throw Error("a catalogue is made from one table, with no --data or --covariance");
    }
    if (!arguments.has_groups() && (arguments.group || arguments.restart)) {
      throw Error("--group and --restart need --by or --by-file");
    }
    if (command.get_name() == "compare" && arguments.models.size() < 2) {
      throw Error("a comparison needs at least two models");
    }
    if (arguments.group && arguments.out) {
      arguments.out = Catalogue::folder_of_group(*arguments.out, *arguments.group);
    }
  });
}

}  // namespace inlier::cli
