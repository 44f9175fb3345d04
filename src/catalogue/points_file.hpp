// points.csv of a catalogue: every row of the input in its own order, with its group's results.
#pragma once

#include "catalogue/journal.hpp"
#include "catalogue/results_table.hpp"
#include "catalogue/source.hpp"
#include "support/workers.hpp"

namespace inlier::catalogue {

class PointsFile {
 public:
  /// For every group, in order.
  void include(const GroupResult& result);
  void write(const Source& source, const Journal& journal, const Workers& workers,
             std::ostream& out) const;

 private:
  std::vector<std::string> data_;
  Header results_;
  /// The distinct lists of `point_names`, and each group's among them.
  std::vector<std::vector<std::string>> layouts_;
  std::vector<std::uint32_t> layout_of_;
};

}  // namespace inlier::catalogue
