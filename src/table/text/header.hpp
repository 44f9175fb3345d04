// Finds the names and units of a reading's columns, in a line or in comments.
#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "table/assembly.hpp"
#include "table/text/head.hpp"
#include "table/text/reading.hpp"

namespace inlier::table {

struct Header {
  std::vector<Field> fields;
  std::size_t line = 0;       ///< From 0.
  std::size_t next_line = 0;  ///< After it and any units or rule.
  bool has_values = false;
  bool is_rdb = false;
  /// The lines that it took, to know them if they come again.
  std::vector<std::vector<std::string>> rows;
  std::optional<std::size_t> unexplained_line;  ///< Between the units and the data.
};

std::optional<Header> header_in_rows(const Reading& reading, const Profile& profile);
/// Among the comments before `end_line`.
std::optional<Header> header_in_comments(const Head& head, std::size_t end_line,
                                         const Reading& reading, const Profile& profile);
/// For a reading that starts after the line. Throws `Error` if the line does not fit it.
Header header_at(const Head& head, std::size_t line, const Reading& reading,
                 const Profile& profile);

}  // namespace inlier::table
