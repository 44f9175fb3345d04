// The names that columns of errors go by.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace inlier::table {

/// In lower case, without its unit, and with underscores between its words.
std::string plain_name(std::string_view name);

struct ErrorName {
  enum class Side : std::uint8_t { both, below, above };

  std::string of;  ///< A plain name; empty for a lone "error".
  Side side = Side::both;
};

/// Every way to read the name as that of an error.
std::vector<ErrorName> as_error(std::string_view name);

bool looks_like_correlation(std::string_view name);

}  // namespace inlier::table
