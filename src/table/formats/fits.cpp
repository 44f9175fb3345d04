// FITS binary and ASCII tables.
#include <fmt/format.h>

#include <algorithm>

#include "inlier/error.hpp"
#include "support/text.hpp"
#include "table/assembly.hpp"
#include "table/formats/containers.hpp"
#include "table/formats/fits_file.hpp"
#include "table/formats/parts.hpp"
#include "table/limits.hpp"

namespace inlier::table {
namespace {

using Type = FitsFile::Type;

/// A column of the file, and the columns of the table that its elements go to in turn.
struct Source {
  std::size_t column = 0;
  FitsFile::Shape shape;
  std::size_t fields = 1;
  std::vector<ColumnBuilder*> builders;
};

std::string column_keyword(const FitsFile& file, std::string_view stem, std::size_t column) {
  return std::string(trimmed(file.keyword(fmt::format("{}{}", stem, column + 1))));
}

// Moves to the table, and says what kind it is.
FitsFile::Hdu choose_table(FitsFile& file, Heading& heading, const std::string& source,
                           const std::string& choice) {
  std::vector<std::string> titles;
  std::size_t chosen = 0;
  std::string chosen_title;
  for (std::size_t hdu = 1; hdu < most_columns && !file.ends_with_this_hdu(); ++hdu) {
    const std::optional<FitsFile::Hdu> kind = file.move_to(hdu);
    if (!kind && chosen == 0) throw Error(source + " is cut short: it ends before any table");
    if (!kind) break;
    if (kind == FitsFile::Hdu::other) continue;
    const std::string name = file.keyword("EXTNAME");
    titles.push_back(part_title(hdu, name));
    if (chosen == 0 && (choice.empty() ? file.rows() > 0 : is_chosen(choice, name, hdu))) {
      file.require_whole();
      chosen = hdu;
      chosen_title = titles.back();
    }
  }
  if (chosen == 0 && !choice.empty()) refuse_choice(source, "--hdu", choice, titles);
  if (chosen == 0) {
    throw Error(source + (titles.empty() ? " holds no FITS table, only images or headers"
                                         : " has no rows of data"));
  }
  if (titles.size() > 1 && choice.empty()) {
    heading.notes.push_back(note_on_other_parts(source, "--hdu", chosen_title, titles));
  }
  heading.origin.part = "HDU " + chosen_title;
  return file.move_to(chosen).value_or(FitsFile::Hdu::other);
}

// A spectrum is often one row of long arrays. Then their elements are the rows.
std::size_t spectrum_length(const FitsFile& file) {
  std::size_t longest = 1;
  for (std::size_t column = 0; file.rows() == 1 && column < file.columns(); ++column) {
    if (const auto shape = file.shape(column);
        shape.type != Type::other && shape.type != Type::bit) {
      longest = std::max(longest, shape.elements);
    }
  }
  return longest;
}

std::vector<Source> describe_columns(const FitsFile& file, std::size_t spectrum, Heading& heading,
                                     const std::string& source) {
  std::vector<Source> sources;
  std::vector<std::string> left_out;
  for (std::size_t column = 0; column < file.columns(); ++column) {
    const FitsFile::Shape shape = file.shape(column);
    const Field field{column_keyword(file, "TTYPE", column), column_keyword(file, "TUNIT", column)};
    if (shape.type == Type::other ||
        (spectrum > 1 ? shape.elements != spectrum : shape.elements > longest_vector)) {
      left_out.push_back(field.name);
      continue;
    }
    const std::size_t fields = spectrum > 1 ? 1 : shape.elements;
    sources.push_back({column, shape, fields});
    for (std::size_t i = 1; i <= fields; ++i) {
      heading.fields.push_back(field);
      if (fields > 1) heading.fields.back().name += fmt::format("_{}", i);
    }
  }
  if (left_out.empty()) return sources;
  heading.notes.push_back(
      spectrum > 1 ? fmt::format("{} has one row of arrays, whose elements were read as rows. "
                                 "Columns of other lengths were left out: {}.",
                                 source, listed(left_out, 8))
                   : note_on_arrays(source, left_out));
  return sources;
}

template <typename Value, typename Add>
void copy_elements(const FitsFile& file, const Source& source, FitsFile::Range range,
                   std::vector<Value> values, Add add) {
  std::vector<char> nulls(values.size());
  file.read(range, source.shape.type, static_cast<void*>(values.data()), nulls);
  for (std::size_t field = 0; field < source.fields; ++field) {
    ColumnBuilder* cells = source.builders[field];
    for (std::size_t i = field; cells != nullptr && i < values.size(); i += source.fields) {
      if (nulls[i] != 0) {
        cells->add("");
      } else {
        add(*cells, values[i]);
      }
    }
  }
}

void copy_binary(const FitsFile& file, const Source& source, std::size_t first, std::size_t rows) {
  const std::size_t count = rows * source.shape.elements;
  const auto copy = [&](auto values, auto add) {
    copy_elements(file, source, {source.column, first, count}, std::move(values), add);
  };
  const auto add_whole = [](ColumnBuilder& cells, auto value) { cells.add_whole(value); };
  switch (source.shape.type) {
    case Type::wide: copy(std::vector<std::int64_t>(count), add_whole); break;
    case Type::wide_unsigned: copy(std::vector<std::uint64_t>(count), add_whole); break;
    case Type::bit:
      // Across rows, the library would count the bits that fill out each row's last byte.
      for (std::size_t row = first; row < first + rows; ++row) {
        copy_elements(file, source, {source.column, row, source.shape.elements},
                      std::vector<std::uint8_t>(source.shape.elements), add_whole);
      }
      return;
    case Type::logical:
      copy(std::vector<char>(count),
           [](ColumnBuilder& cells, char truth) { cells.add(truth != 0 ? "true" : "false"); });
      break;
    case Type::text: {
      const std::size_t room = source.shape.width + 1;
      std::vector<char> text(count * room);
      std::vector<char*> starts(count);
      for (std::size_t i = 0; i < count; ++i) starts[i] = &text[i * room];
      copy(starts, [](ColumnBuilder& cells, const char* cell) { cells.add(trimmed(cell)); });
      break;
    }
    default:
      copy(std::vector<double>(count), [](ColumnBuilder& cells, double x) { cells.add(x); });
      break;
  }
}

// The library would read a blank cell as 0, and round the last digit of others. So it is asked only
// where the number is scaled or its point is implied.
void copy_ascii(const FitsFile& file, const Source& source) {
  const auto keyword = [&](auto stem) { return column_keyword(file, stem, source.column); };
  const std::size_t start = parse_count(keyword("TBCOL")).value_or(1) - 1;
  const std::string null = keyword("TNULL");
  const bool scaled = parse_number(keyword("TSCAL")).value_or(1) != 1 ||
                      parse_number(keyword("TZERO")).value_or(0) != 0;
  std::string bytes(source.shape.width, ' ');
  for (std::size_t row = 0, rows = file.rows(); row < rows; ++row) {
    file.read_bytes(row, start, bytes);
    const std::string_view cell = trimmed(before_nul(bytes));
    const bool implied =
        source.shape.type == Type::real && parse_number(cell) && !cell.contains('.');
    if (cell.empty() || cell == null || !(scaled || implied)) {
      source.builders[0]->add(cell == null ? "" : cell);
      continue;
    }
    double value = 0;
    file.read({source.column, row, 1}, Type::real, &value, {});
    source.builders[0]->add(value);
  }
}

}  // namespace

Table read_fits(Input& input, const std::filesystem::path& file_on_disk,
                const ReadOptions& options) {
  const std::string source = input.source();
  FitsFile file(input, file_on_disk);
  Heading heading;
  const bool is_ascii =
      choose_table(file, heading, source, options.hdu) == FitsFile::Hdu::ascii_table;
  heading.origin.format = is_ascii ? "FITS ASCII table" : "FITS binary table";
  const std::size_t spectrum = spectrum_length(file);
  std::vector<Source> sources = describe_columns(file, spectrum, heading, source);
  Assembly assembly(std::move(heading), source, options);
  std::size_t next = 0;
  for (Source& one : sources) {
    while (one.builders.size() < one.fields) one.builders.push_back(assembly.builder(next++));
  }
  std::erase_if(sources, [](const Source& one) {
    return std::ranges::all_of(one.builders, std::logical_not());
  });
  const std::size_t rows = file.rows();
  assembly.count_rows(rows * spectrum);
  assembly.reserve(rows * spectrum);
  const std::size_t step = is_ascii ? rows : file.rows_at_a_time();
  for (std::size_t first = 0; first < rows; first += step) {
    for (const Source& one : sources) {
      if (is_ascii) {
        copy_ascii(file, one);
      } else {
        copy_binary(file, one, first, std::min(step, rows - first));
      }
    }
  }
  return std::move(assembly).finish(Workers(options.threads));
}

}  // namespace inlier::table
