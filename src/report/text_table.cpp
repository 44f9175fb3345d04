#include "report/text_table.hpp"

#include <algorithm>

#include "support/text.hpp"

namespace inlier::report {

std::string aligned(const std::vector<Cells>& rows) {
  std::vector<std::size_t> widths;
  for (const Cells& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t i = 0; row.size() > 1 && i < row.size(); ++i) {
      widths[i] = std::max(widths[i], character_count(row[i]));
    }
  }
  std::string text;
  for (const Cells& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) {
      const std::size_t padding = row.size() > 1 ? widths[i] - character_count(row[i]) : 0;
      text.append(i == 0 ? 2 : 2 + padding, ' ')
          .append(printable(row[i]))
          .append(i == 0 ? padding : 0, ' ');
    }
    text += '\n';
  }
  return text;
}

}  // namespace inlier::report
