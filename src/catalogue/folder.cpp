#include "catalogue/folder.hpp"

#include <fcntl.h>
#include <fmt/format.h>

#include "catalogue/digest.hpp"
#include "catalogue/journal.hpp"
#include "report/catalogue_report.hpp"
#include "store/destination.hpp"
#include "store/save.hpp"
#include "store/saved_format.hpp"
#include "support/text.hpp"

namespace inlier {
namespace catalogue {
namespace {

namespace fs = std::filesystem;

store::Destination destination_at(const fs::path& folder, bool with_page) {
  store::Destination destination{folder, store::Destination::Kind::catalogue};
  for (const std::string_view name :
       {store::catalogue_file, store::journal_file, store::results_file, store::points_file}) {
    destination.needed.emplace_back(name);
  }
  if (with_page) destination.needed.append_range(report::catalogue_paths());
  return destination;
}

fs::path created(const fs::path& folder, bool with_page) {
  destination_at(folder, with_page).check();
  if (fs::exists(folder / "results.parquet") && !store::holds_a_catalogue(folder)) {
    throw Error(
        fmt::format("cannot save to '{}': it holds results.parquet, as from a run on Dask. Choose "
                    "another folder.",
                    folder.string()));
  }
  std::error_code reported_on_opening;
  fs::create_directories(folder, reported_on_opening);
  return folder;
}

}  // namespace

Claim::Claim(const fs::path& folder, const Manifest& manifest, bool restart)
    : lock_(created(folder, manifest.heading.figures.saved), O_RDONLY | O_DIRECTORY) {
  if (!lock_.lock()) {
    throw Error(fmt::format("another run is fitting a catalogue in '{}'", folder.string()));
  }
  const bool has_groups = fs::exists(folder / store::journal_file);
  if (has_groups && !restart) {
    const std::vector<std::string> changes = manifest.changes_from(Manifest::read(folder));
    if (!changes.empty()) {
      throw Error(fmt::format(
          "'{}' holds a catalogue from before a change in {}. Add --restart to discard it, or "
          "choose another folder.",
          folder.string(), listed(changes)));
    }
  }
  store::StagedFolder::remove_abandoned(folder);
  store::Destination destination = destination_at(folder, /*with_page=*/false);
  if (!has_groups || restart) {
    // The groups go first, so that a kill never leaves them under another request.
    fs::remove(folder / store::journal_file);
    destination.outdated = store::all_page_paths();
    destination.outdated.append_range(report::catalogue_paths());
    destination.outdated.append_range(destination.needed);
  }
  destination.fill([&](store::StagedFolder& staged) {
    staged.write(std::string(store::catalogue_file),
                 [&](std::ostream& out) { manifest.write(out); });
  });
}

}  // namespace catalogue

bool Catalogue::is_saved_in(const std::filesystem::path& folder) {
  return store::holds_a_catalogue(folder);
}

Catalogue Catalogue::load(const std::filesystem::path& folder,
                          const std::function<void(const GroupResult&)>& each_group) {
  if (!is_saved_in(folder)) {
    throw Error(fmt::format(
        "'{}' holds no catalogue. inlier fit … --by COLUMN --out DIR makes one.", folder.string()));
  }
  const Catalogue heading = catalogue::Manifest::read(folder).heading;
  const std::filesystem::path file = folder / store::journal_file;
  // No record is smaller than its head, so a damaged count cannot ask for much memory.
  const bool may_be_whole =
      heading.groups <= Descriptor(file, O_RDONLY).size() / sizeof(catalogue::RecordHead);
  const catalogue::Journal journal(file, may_be_whole ? heading.groups : 0,
                                   catalogue::Journal::Access::read);
  if (journal.found() < heading.groups) {
    throw Error(fmt::format(
        "the catalogue in '{}' is not finished. The command or call that began it will go on.",
        folder.string()));
  }
  catalogue::Digest digest(heading);
  for (std::size_t group = 0; group < heading.groups; ++group) {
    const GroupResult result = journal.read(group);
    digest.add(result);
    if (each_group) each_group(result);
  }
  return std::move(digest).finish();
}

void Catalogue::save_report(const std::filesystem::path& folder) const {
  store::Destination{folder, store::Destination::Kind::catalogue, report::catalogue_paths(),
                     report::catalogue_paths()}
      .fill([&](store::StagedFolder& staged) { staged.write(report::catalogue_files(*this)); });
}

}  // namespace inlier
