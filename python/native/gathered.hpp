// The groups of a catalogue, gathered into columns.
#pragma once

#include "catalogue/results_table.hpp"
#include "conversions.hpp"

namespace inlier::python {

class GatheredResults {
 public:
  void add(const GroupResult& result, std::span<const std::string> by);
  /// Numbers as arrays, with NaN where a group has none, and text as lists.
  nb::dict columns() &&;

 private:
  struct Values {
    std::size_t kind = 0;  ///< The index in `Cell::value`.
    std::vector<double> numbers;
    std::vector<std::string> texts;
  };

  catalogue::Header header_;
  std::map<std::string, Values> values_;
  std::size_t groups_ = 0;
};

/// The rows of each fitted group in turn, with its position under "group".
class GatheredPoints {
 public:
  void add(const GroupResult& result);
  nb::dict columns() &&;

 private:
  catalogue::Header header_;
  std::map<std::string, std::vector<double>> values_;
  std::vector<double> groups_;
  std::size_t next_group_ = 0;
};

}  // namespace inlier::python
