#pragma once

#include <map>
#include <string>
#include <vector>

#include "inlier/table.hpp"

namespace inlier {

/// `{}` gives every figure that applies.
struct FigureOptions {
  std::string against;  ///< A column to run along the horizontal axis, in place of the input.
  std::string truth;    ///< A column of true values, on the scale of the first left side.
  std::string mark;     ///< A column that is non-zero or true in rows to point out.
  /// These six apply wherever the data are drawn.
  bool log_x = false;
  bool log_y = false;
  bool flip_x = false;
  bool flip_y = false;
  std::string x_label;  ///< A label may hold \alpha, _{subscripts} and ^{superscripts}.
  std::string y_label;
  std::map<std::string, std::string> labels;  ///< By the name of a parameter, vector or column.
  std::vector<std::string> parameters;        ///< Those to show in `corner` and `trace`.

  std::string command;  ///< What the page says made it.
  /// The fitted rows again, with any of those three columns that a saved fit lacks.
  Table table;
  bool saved = true;  ///< Whether saving a fit also draws its figures and its page.
  int threads = 0;    ///< If 0, as many as the fit had.
};

}  // namespace inlier
