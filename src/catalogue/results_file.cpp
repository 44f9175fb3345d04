#include "catalogue/results_file.hpp"

#include "store/saved_format.hpp"
#include "store/staged_folder.hpp"

namespace inlier::catalogue {

ResultsFile::ResultsFile(const Journal& journal, std::vector<std::string> by,
                         std::filesystem::path folder)
    : journal_(journal), by_(std::move(by)), folder_(std::move(folder)) {}

void ResultsFile::add(const GroupResult& result, bool is_new) {
  const std::vector<Cell> cells = cells_of(result, by_);
  header_.include(cells);
  ++rows_;
  // An earlier run's file stays until there is something to add to it.
  if (folder_.empty() || (!is_new && !file_.is_open())) return;
  // New columns wait until the file has doubled, which keeps the work in proportion to its length.
  if (in_file_.names() != header_.names() && rows_ >= 2 * rows_rewritten_) {
    rewrite();
    return;
  }
  in_file_.write(cells, file_);
  if (!file_.flush()) store::fail_to_write(folder_ / store::results_file);
}

void ResultsFile::finish() {
  if (in_file_.names() != header_.names()) rewrite();
}

void ResultsFile::write(std::ostream& out) const {
  header_.write(out);
  for (std::size_t group = 0; group < rows_ && out; ++group) {
    header_.write(cells_of(journal_.read(group), by_), out);
  }
}

void ResultsFile::rewrite() {
  store::StagedFolder staged(folder_);
  staged.write(std::string(store::results_file), [&](std::ostream& out) { write(out); });
  staged.commit();
  in_file_ = header_;
  rows_rewritten_ = rows_;
  file_ = std::ofstream(folder_ / store::results_file, std::ios::binary | std::ios::app);
}

}  // namespace inlier::catalogue
