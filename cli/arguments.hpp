// The command line.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <variant>

#include "inlier/inlier.hpp"

namespace inlier::cli {

enum ExitStatus : std::uint8_t { sound = 0, untrustworthy = 1, bad_input = 2, interrupted = 130 };

struct Arguments {
  enum class Command : std::uint8_t { fit, check, compare, predict, report, simulate, table };
  Command command = Command::fit;
  std::optional<std::string> data;
  std::vector<std::string> tables;       ///< More of them, each as NAME=FILE.
  std::vector<std::string> covariances;  ///< Each as FILE or NAME=FILE.
  std::vector<std::string> models;
  std::optional<std::string> out;
  bool json = false;
  ReadOptions reading;
  std::vector<std::string> conditions;
  Options options;
  SummaryStyle style;

  std::vector<std::string> by;
  std::vector<std::filesystem::path> files;  ///< With --by-file, in place of `data`.
  std::optional<std::string> group;
  bool restart = false;

  std::string saved_fit;
  std::vector<std::string> axes;
  PredictOptions predicting;

  std::vector<std::string> settings;  ///< Each as NAME=VALUE.
  std::string printed_table;

  /// Each makes one change, so that `report` keeps the saved options that it is not given.
  std::vector<std::function<void(FigureOptions&)>> figure_changes;

  [[nodiscard]] bool has_groups() const { return !by.empty() || !files.empty(); }
};

/// An exit status if there is nothing more to do: help or a complaint has been printed.
std::variant<Arguments, ExitStatus> parse_arguments(int count, const char* const* words);

}  // namespace inlier::cli
