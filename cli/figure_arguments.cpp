#include "figure_arguments.hpp"

#include <fmt/format.h>

#include "support/text.hpp"

namespace inlier::cli {
namespace {

// A name such as a[X,2] or a[k=1] keeps what is inside its brackets.
std::size_t find_outside_brackets(std::string_view text, char wanted) {
  int depth = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] == wanted && depth <= 0) return i;
    if (text[i] == '[') ++depth;
    if (text[i] == ']') --depth;
  }
  return text.size();
}

void add_labels(FigureOptions& options, const std::vector<std::string>& words) {
  for (const std::string& word : words) {
    const std::size_t equals = find_outside_brackets(word, '=');
    if (equals == word.size()) {
      throw Error(fmt::format(R"(--label {}: write NAME=LABEL, as in 'sigma_out=\sigma_{{out}}')",
                              in_quotes(word)));
    }
    options.labels[word.substr(0, equals)] = word.substr(equals + 1);
  }
}

void choose_parameters(FigureOptions& options, const std::vector<std::string>& words) {
  options.parameters.clear();
  for (std::string_view rest : words) {
    while (!rest.empty()) {
      const std::size_t comma = find_outside_brackets(rest, ',');
      options.parameters.emplace_back(trimmed(rest.substr(0, comma)));
      rest.remove_prefix(std::min(comma + 1, rest.size()));
    }
  }
}

}  // namespace

void add_drawing(CLI::App& command, Arguments& arguments) {
  constexpr const char* group = "Figures";
  auto& changes = arguments.figure_changes;
  const auto text = [&](const char* name, std::string FigureOptions::* field, const char* type,
                        const char* help) {
    const auto change = [&changes, field](const std::string& value) {
      changes.emplace_back([=](FigureOptions& options) { options.*field = value; });
    };
    command.add_option_function<std::string>(name, change, help)->type_name(type)->group(group);
  };
  const auto flag = [&](const char* name, bool FigureOptions::* field, const char* help) {
    const auto change = [&changes, field](std::int64_t count) {
      changes.emplace_back([=](FigureOptions& options) { options.*field = count > 0; });
    };
    command.add_flag_function(name, change, help)->group(group);
  };
  const auto list = [&](const char* name, const char* type, const char* help, auto change) {
    const auto record = [&changes, change](const std::vector<std::string>& words) {
      changes.emplace_back([=](FigureOptions& options) { change(options, words); });
    };
    command.add_option_function<std::vector<std::string>>(name, record, help)
        ->type_name(type)
        ->allow_extra_args(false)
        ->group(group);
  };
  text("--truth", &FigureOptions::truth, "COLUMN", "Overlay these true values");
  text("--mark", &FigureOptions::mark, "COLUMN", "Mark the rows where this is non-zero or true");
  text("--against", &FigureOptions::against, "COLUMN", "Put this on the horizontal axis");
  flag("--log-x", &FigureOptions::log_x, "A logarithmic horizontal axis");
  flag("--log-y", &FigureOptions::log_y, "A logarithmic vertical axis");
  flag("--flip-x", &FigureOptions::flip_x, "Values rise to the left");
  flag("--flip-y", &FigureOptions::flip_y, "Values rise downwards, as magnitudes do");
  text("--x-label,--xlabel", &FigureOptions::x_label, "LABEL", R"(As in '\lambda_{rest} (nm)')");
  text("--y-label,--ylabel", &FigureOptions::y_label, "LABEL", "The same for the vertical axis");
  list("--label", "NAME=LABEL", "For a parameter or a column; may be repeated", add_labels);
  list("--parameters", "NAMES", "Those to show in corner and trace, as in a,b,offset",
       choose_parameters);
}

}  // namespace inlier::cli
