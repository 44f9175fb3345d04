// Chooses a workbook's sheet and reads it as text.
#include <sstream>

#include "inlier/error.hpp"
#include "support/text.hpp"
#include "table/formats/containers.hpp"
#include "table/formats/parts.hpp"
#include "table/formats/sheet.hpp"
#include "table/text/body.hpp"

namespace inlier::table {
namespace {

// A name goes before a number, since a sheet may well be called 2 or 2024.
std::optional<std::size_t> named_sheet(const Workbook& book, const std::string& choice) {
  std::optional<std::size_t> found;
  for (std::size_t i = 0; i < book.sheets.size(); ++i) {
    if (lower_case(book.sheets[i].name) == lower_case(choice)) return i;
    if (is_chosen(choice, book.sheets[i].name, i + 1)) found = i;
  }
  return found;
}

// The first that holds more than a cover or notes; failing that, the first that holds anything.
std::pair<std::size_t, SheetText> first_table(const Workbook& book, Zip& archive) {
  std::pair<std::size_t, SheetText> best;
  for (std::size_t i = 0; i < book.sheets.size() && best.second.rows_with_numbers < 3; ++i) {
    if (book.sheets[i].hidden) continue;
    SheetText text = text_of(book.sheets[i], book, archive);
    if (best.second.csv.empty() || text.rows_with_numbers > best.second.rows_with_numbers) {
      best = {i, std::move(text)};
    }
  }
  return best;
}

}  // namespace

Table read_xlsx(Input& input, const ReadOptions& options) {
  Zip archive(input);
  const std::string& source = archive.source();
  const Workbook book = Workbook::read(archive);
  std::vector<std::string> titles;
  for (const auto& sheet : book.sheets) titles.push_back(part_title(titles.size() + 1, sheet.name));
  const std::optional<std::size_t> named =
      options.sheet.empty() ? std::nullopt : named_sheet(book, options.sheet);
  if (!named && !options.sheet.empty()) refuse_choice(source, "--sheet", options.sheet, titles);
  auto [chosen, sheet] = named ? std::pair(*named, text_of(book.sheets[*named], book, archive))
                               : first_table(book, archive);

  std::istringstream stream(std::move(sheet.csv));
  Input text(stream, source);
  ReadOptions as_csv = options;
  as_csv.separator = ',';
  const Head head(text, options.header.value_or(0));
  Layout layout = find_layout(head, as_csv);
  layout.heading.origin = {
      "xlsx", "sheet " + titles[chosen], {}, layout.heading.origin.header_line};
  if (!named && titles.size() > 1) {
    layout.heading.notes.push_back(note_on_other_parts(source, "--sheet", titles[chosen], titles));
  }
  return read_body(text, head, layout, as_csv);
}

}  // namespace inlier::table
