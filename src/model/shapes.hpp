// The library of shapes, each a few definitions in the model language.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "model/arguments.hpp"

namespace inlier::model {

struct Shape {
  /// When an argument that is left out becomes a parameter.
  enum class Fill : std::uint8_t {
    never,
    always,
    factor,  ///< Unless the shape is multiplied by something.
    size,    ///< The same, and only if another argument was left out too.
    level,   ///< As a size, unless the shape is added to something.
    turn,    ///< If the orbit is not circular.
  };

  struct Setting {
    std::string name;
    Rule rule = Rule::finite;
    Fill fill = Fill::never;
    std::vector<std::string> unless;  ///< Other arguments that can take its place.
    std::string prior;                ///< If it has a natural one. {0} stands for `partner`.
    std::string partner;
  };

  /// As `match_arguments`. Only the first has to be there.
  [[nodiscard]] std::vector<std::optional<std::size_t>> match(const language::Source& source,
                                                              const language::Node& call) const;

  std::vector<Setting> settings;
  /// It defines `value`, and perhaps `sketch` and conditions such as `a.holds`. Of several
  /// definitions of one name, the first applies whose arguments were given; an argument that was
  /// given needs none.
  language::Syntax body;
};

std::vector<std::string> shape_names();

/// Null if the node calls none. The number of terms in a series is read from the call.
std::shared_ptr<const Shape> shape_for(const language::Source& source, const language::Node& call);

}  // namespace inlier::model
