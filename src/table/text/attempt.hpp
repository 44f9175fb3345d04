// Chooses the reading of the head whose header fits its rows.
#pragma once

#include <optional>

#include "table/text/header.hpp"
#include "table/text/reading.hpp"

namespace inlier::table {

struct Attempt {
  Reading reading;
  Profile profile;
  std::optional<Header> header;
  bool in_comment = false;
};

/// The first that holds data or may be a damaged row: anything above it is a title.
const Record* first_row(const Attempt& attempt);

Attempt best_attempt(const Head& head, const ReadOptions& options);

}  // namespace inlier::table
