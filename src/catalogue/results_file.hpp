// results.csv, which grows as the groups come. The journal is what it can always be made from.
#pragma once

#include <filesystem>
#include <fstream>

#include "catalogue/journal.hpp"
#include "catalogue/results_table.hpp"

namespace inlier::catalogue {

class ResultsFile {
 public:
  /// With no folder, it is only ever written by `write`.
  ResultsFile(const Journal& journal, std::vector<std::string> by, std::filesystem::path folder);

  /// For every group, in order.
  void add(const GroupResult& result, bool is_new);
  /// Leaves the file with every group and every column.
  void finish();
  void write(std::ostream& out) const;

  [[nodiscard]] const Header& header() const { return header_; }

 private:
  void rewrite();

  const Journal& journal_;
  std::vector<std::string> by_;
  std::filesystem::path folder_;
  Header header_;
  Header in_file_;
  std::size_t rows_ = 0;
  std::size_t rows_rewritten_ = 0;
  std::ofstream file_;
};

}  // namespace inlier::catalogue
