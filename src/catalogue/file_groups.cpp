#include "catalogue/file_groups.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <fstream>

#include "inlier/error.hpp"
#include "support/checksum.hpp"
#include "support/text.hpp"

namespace inlier {
namespace catalogue {
namespace {

namespace fs = std::filesystem;

void add_contents(const std::string& path, Checksum& sum) {
  std::array<char, 1 << 16> buffer{};
  std::ifstream in(path, std::ios::binary);
  while (in.read(buffer.data(), buffer.size()).gcount() > 0) {
    sum.add(std::span<const char>(buffer.data(), static_cast<std::size_t>(in.gcount())));
  }
}

class FileGroups : public Source {
 public:
  FileGroups(std::vector<LabelledFile> files, ReadOptions options,
             std::vector<std::string> conditions)
      : files_(std::move(files)), options_(std::move(options)), conditions_(std::move(conditions)) {
    name = counted(files_.size(), "file");
    by = {"file"};
    options_.threads = 1;
    options_.is_part = true;
  }

  [[nodiscard]] std::size_t size() const override { return files_.size(); }
  [[nodiscard]] Label label(std::size_t group) const override { return {files_.at(group).label}; }

  [[nodiscard]] std::function<Loader(std::size_t)> cursor() const override {
    return [this](std::size_t group) -> Loader { return [this, group] { return members(group); }; };
  }

  void for_each_run(const std::function<void(const Run&)>& visit) const override {
    for (std::size_t group = 0; group < size(); ++group) {
      std::shared_ptr<const Table> table;
      try {
        table = members(group).table;
      } catch (const Error&) {
        continue;  // Its result has the reason.
      }
      for (std::size_t first = 0, end = 1; first < table->rows(); first = end++) {
        while (end < table->rows() && table->selected(end) == table->selected(first)) ++end;
        visit({*table, first, end - first,
               table->selected(first) ? std::optional(group) : std::nullopt, label(group)});
      }
    }
  }

  [[nodiscard]] std::uint32_t checksum(std::span<const std::string> /*names*/) const override {
    Checksum sum;
    for (const LabelledFile& file : files_) add_contents(file.path, sum.add_text(file.label));
    const auto choice = [](const auto& given) { return given ? static_cast<int>(*given) : -1; };
    for (const auto* texts : {&conditions_, &options_.columns, &options_.missing}) {
      sum.add_text(text_of(*texts));
    }
    return sum
        .add_text(fmt::format("{} {} {} {} {} {} {}", options_.encoding, choice(options_.separator),
                              choice(options_.header), choice(options_.decimal),
                              choice(options_.dates), options_.hdu, options_.sheet))
        .value();
  }

  [[nodiscard]] bool clashes_with(const fs::path& folder) const override {
    return std::ranges::any_of(files_, [&](const LabelledFile& file) {
      std::error_code absent;
      return fs::equivalent(fs::absolute(file.path).parent_path(), folder, absent);
    });
  }

 private:
  [[nodiscard]] Members members(std::size_t group) const {
    Table table = Table::read(files_[group].path, options_);
    for (const std::string& condition : conditions_) table = table.where(condition);
    Members found{.name = table.source(), .notes = table.notes()};
    for (std::uint32_t row = 0; row < table.rows(); ++row) {
      if (table.selected(row)) found.rows.push_back(row);
    }
    found.table = std::make_shared<const Table>(std::move(table));
    return found;
  }

  std::vector<LabelledFile> files_;
  ReadOptions options_;
  std::vector<std::string> conditions_;
};

void add_files_in(const fs::path& folder, std::vector<LabelledFile>& files) {
  const std::size_t before = files.size();
  std::error_code error;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, error)) {
    const std::string name = entry.path().filename();
    if (name.starts_with('.') || lower_case(name).starts_with("readme") || entry.is_directory())
      continue;
    files.push_back({name, entry.path()});
  }
  if (error) throw Error(fmt::format("cannot open {}: {}", folder.string(), error.message()));
  if (files.size() == before)
    throw Error(fmt::format("the folder {} has no file", folder.string()));
}

// False if two have one label.
bool sort_by_label(std::vector<LabelledFile>& files) {
  std::ranges::sort(files, comes_before, [](const LabelledFile& one) { return Label{one.label}; });
  return std::ranges::adjacent_find(files, {}, &LabelledFile::label) == files.end();
}

}  // namespace

std::vector<LabelledFile> labelled(const std::vector<fs::path>& paths) {
  if (paths.empty()) throw Error("there are no files to fit");
  std::vector<LabelledFile> files;
  for (const fs::path& path : paths) {
    std::error_code error;
    const fs::file_status status = fs::status(path, error);
    if (error) throw Error(fmt::format("cannot open {}: {}", path.string(), error.message()));
    if (fs::is_directory(status)) {
      add_files_in(path, files);
    } else if (fs::is_regular_file(status)) {
      files.push_back({path.filename(), path});
    } else {
      throw Error(fmt::format("{} cannot be read twice, as a group's file is", path.string()));
    }
  }
  if (sort_by_label(files)) return files;
  for (LabelledFile& file : files) file.label = fs::path(file.path).lexically_normal();
  if (sort_by_label(files)) return files;
  throw Error(std::ranges::adjacent_find(files, {}, &LabelledFile::label)->path +
              " is given twice");
}

Groups groups_of(std::vector<LabelledFile> files, const ReadOptions& options,
                 const std::vector<std::string>& conditions) {
  return Groups(std::make_shared<FileGroups>(std::move(files), options, conditions));
}

}  // namespace catalogue

Groups Groups::of_files(const std::vector<std::filesystem::path>& paths, const ReadOptions& options,
                        const std::vector<std::string>& conditions) {
  return catalogue::groups_of(catalogue::labelled(paths), options, conditions);
}

}  // namespace inlier
