#include "model/arguments.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "support/text.hpp"

namespace inlier::model {

std::vector<std::optional<std::size_t>> match_arguments(const language::Source& source,
                                                        const language::Node& call,
                                                        std::span<const Argument> arguments) {
  const auto misuse = [&](Span span, std::string_view problem) {
    std::vector<std::string> names;
    for (const Argument& argument : arguments) names.push_back(argument.name);
    source.fail(span, fmt::format("{0} {1}. Write {0}({2}).", call.word, problem, listed(names)));
  };
  std::vector<std::optional<std::size_t>> given(arguments.size());
  for (std::size_t i = 0; i < call.children.size(); ++i) {
    const language::Node& child = call.children[i];
    const auto is_named = [&](const Argument& one) { return lower_case(one.name) == child.label; };
    const auto place = child.label.empty()
                           ? i
                           : static_cast<std::size_t>(std::ranges::find_if(arguments, is_named) -
                                                      arguments.begin());
    if (place >= given.size()) {
      misuse(child.span, child.label.empty() ? "has too many arguments"
                                             : "has no argument " + in_quotes(child.label));
    }
    if (given[place])
      misuse(child.span, fmt::format("is given its {} twice", arguments[place].name));
    given[place] = i;
  }
  for (std::size_t place = 0; place < given.size(); ++place) {
    if (!given[place] && !arguments[place].optional) {
      misuse(call.span, "is missing its " + arguments[place].name);
    }
  }
  return given;
}

}  // namespace inlier::model
