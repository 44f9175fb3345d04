#include "catalogue/shares.hpp"

#include <algorithm>
#include <sstream>

#include "catalogue/digest.hpp"
#include "catalogue/manifest.hpp"
#include "catalogue/record.hpp"
#include "inlier/error.hpp"
#include "support/text.hpp"

namespace inlier::catalogue {
namespace {

struct Entry {
  Label label;
  std::string_view record;
};

void add_entries(std::string_view records, std::vector<Entry>& entries) {
  while (!records.empty()) {
    const std::string_view record =
        records.substr(0, RecordHead::of(records, records.size()).value_or(RecordHead()).size());
    if (!is_intact(record)) throw Error("a share of the catalogue is damaged; restart it");
    entries.push_back({decode(record).label, record});
    records.remove_prefix(record.size());
  }
}

}  // namespace

void check_before_sharing(const Groups& some, std::span<const Model> models,
                          const Options& options) {
  Fitter(some.source(), models, options).check(options, /*has_every_group=*/false);
}

std::string opening_of_share(const Groups& groups, std::span<const Model> models,
                             const Options& options) {
  const Source& source = groups.source();
  const Fitter fitter(source, models, options);
  std::ostringstream line;
  Manifest{heading_for(source, fitter, options), request_of(source, fitter, options)}.write(line);
  return std::move(line).str();
}

std::string fit_share(const Groups& groups, std::span<const Model> models, const Options& options,
                      const std::function<void(const GroupResult&)>& each_group) {
  std::string share = opening_of_share(groups, models, options);
  const auto keep = [&](const GroupResult& result) {
    share += encode(summary_of(result), 0);
    each_group(result);
  };
  fit_groups(groups, models, options, {.each_group = keep, .is_share = true});
  return share;
}

Catalogue assemble(std::span<const std::string_view> shares,
                   const std::function<void(const GroupResult&)>& each_group) {
  if (shares.empty()) throw Error("no row of the table is in a group");
  std::vector<Entry> entries;
  std::vector<std::string> notes;
  Catalogue heading;
  for (const std::string_view share : shares) {
    const std::size_t end = std::min(share.find('\n'), share.size() - 1);
    heading = Manifest::parse(share.substr(0, end), "a share of the catalogue").heading;
    for (const std::string& note : heading.notes) {
      if (!std::ranges::contains(notes, note)) notes.push_back(note);
    }
    add_entries(share.substr(end + 1), entries);
  }
  std::ranges::sort(entries, comes_before, &Entry::label);
  if (const auto twin = std::ranges::adjacent_find(entries, {}, &Entry::label);
      twin != entries.end()) {
    throw Error("the group " + in_quotes(text_of(twin->label)) +
                " is spelt in two ways, which put its rows in two partitions. Spell it in one.");
  }
  heading.groups = entries.size();
  heading.notes = std::move(notes);
  if (heading.rows == 0) heading.source = counted(entries.size(), "file");
  Digest digest(std::move(heading));
  for (const Entry& entry : entries) {
    const GroupResult result = decode(entry.record);
    digest.add(result);
    each_group(result);
  }
  return std::move(digest).finish();
}

}  // namespace inlier::catalogue
