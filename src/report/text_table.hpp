// Aligned columns of text.
#pragma once

#include <string>
#include <vector>

namespace inlier::report {

using Cells = std::vector<std::string>;

struct Section {
  std::string title;        ///< Empty if there is nothing to say.
  std::vector<Cells> rows;  ///< The header first.
};

/// The first column to the left and the others to the right. A row of one cell spans the table.
std::string aligned(const std::vector<Cells>& rows);

}  // namespace inlier::report
