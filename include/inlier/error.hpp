#pragma once

#include <stdexcept>

namespace inlier {

/// Bad input: a table, model, option or output folder. The message gives the cause and the place.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Thrown soon after `Options::interrupt` becomes true.
class Interrupted : public std::runtime_error {
 public:
  Interrupted() : std::runtime_error("interrupted") {}
};

}  // namespace inlier
