// Tells a file's format from its first bytes, and hands it to that reader.
#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "inlier/error.hpp"
#include "inlier/table.hpp"
#include "support/files.hpp"
#include "support/text.hpp"
#include "table/decoding.hpp"
#include "table/formats/containers.hpp"
#include "table/formats/standards.hpp"
#include "table/limits.hpp"
#include "table/read_options.hpp"
#include "table/text/body.hpp"

namespace inlier {
namespace table {
namespace {

using namespace std::string_view_literals;
namespace fs = std::filesystem;

/// Where the bytes came from.
struct Provenance {
  fs::path file;  ///< Empty unless it is a regular file.
  bool compressed = false;
};

void refuse_foreign_formats(std::string_view start, const std::string& source) {
  constexpr std::string_view unpack = "Decompress it first; of such formats only gzip is read.";
  constexpr std::string_view convert = "Save the table as CSV or FITS.";
  struct Foreign {
    std::string_view magic, name, advice;
  };
  constexpr std::array<Foreign, 13> formats = {{
      {"\xD0\xCF\x11\xE0", "an xls workbook, or one with a password", "Save it as xlsx or CSV."},
      {"\x1F\x8B", "compressed twice", "Decompress it first."},
      {"BZh91AY&SY", "compressed with bzip2", unpack},
      {"\xFD"
       "7zXZ",
       "compressed with xz", unpack},
      {"\x28\xB5\x2F\xFD", "compressed with zstd", unpack},
      {"PAR1\x15", "a Parquet file", convert},
      {"ARROW1\0"sv, "an Arrow file", convert},
      {"\x89HDF", "an HDF5 file", convert},
      {"\x93NUMPY", "a NumPy array", convert},
      {"SQLite format 3", "a database", convert},
      {"%PDF-", "a PDF document", convert},
      {"{\"", "JSON", convert},
      {"[{", "JSON", convert},
  }};
  for (const Foreign& format : formats) {
    if (start.starts_with(format.magic)) {
      throw Error(fmt::format("{} is {}. {}", source, format.name, format.advice));
    }
  }
}

std::optional<Layout> layout_in_read_me(const Provenance& from) {
  const fs::path read_me = from.file.parent_path() / "ReadMe";
  std::error_code absent;
  if (from.file.empty() || !fs::is_regular_file(read_me, absent)) return std::nullopt;
  std::ifstream stream(read_me, std::ios::binary);
  Input input(stream, read_me.string());
  const std::string_view start = input.peek(mebibyte);
  if (!start.contains("yte-by-byte")) return std::nullopt;
  const fs::path name = from.file.extension() == ".gz" ? from.file.stem() : from.file.filename();
  return cds_layout(Head(input), name.string());
}

Table read_lines(Input& input, const Provenance& from, const ReadOptions& options) {
  const Head head(input, options.header.value_or(0));
  std::optional<Layout> layout = ecsv_layout(head);
  if (!layout && !options.separator && !options.header) {
    layout = ipac_layout(head);
    if (!layout) layout = cds_layout(head);
    if (!layout) layout = layout_in_read_me(from);
  }
  refuse_idle_options(options, layout ? layout->heading.origin.format : "delimited text",
                      input.source());
  if (!layout) layout = find_layout(head, options);
  if (from.compressed) layout->heading.origin.format += ", in gzip";
  const bool has_size = !from.file.empty() && !from.compressed;
  return read_body(input, head, *layout, options, has_size ? fs::file_size(from.file) : 0);
}

Table read_utf8(Input& input, const Provenance& from, const ReadOptions& options) {
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  if (input.peek(byte_order_mark.size()) == byte_order_mark) input.skip(byte_order_mark.size());
  std::string_view start = input.peek(longest_footer);
  const std::size_t blanks = std::min(start.size(), start.find_first_not_of(" \t\r\n"));
  start.remove_prefix(blanks);
  if (start.starts_with('<') && start.contains("VOTABLE")) {
    refuse_idle_options(options, "VOTable", input.source());
    input.skip(blanks);
    return read_votable(input, options);
  }
  for (const std::string_view markup : {"<?xml", "<!doctype", "<html", "<table"}) {
    if (lower_case(start.substr(0, markup.size())) != markup) continue;
    throw Error(input.source() +
                " is a web page, or XML other than a VOTable. If it was "
                "downloaded, it may be the page about the table.");
  }
  return read_lines(input, from, options);
}

Table read_uncompressed(Input& input, const Provenance& from, const ReadOptions& options) {
  const std::string_view start = input.peek(32);
  if (start.starts_with("SIMPLE  =")) {
    refuse_idle_options(options, "FITS", input.source());
    return read_fits(input, from.compressed ? fs::path() : from.file, options);
  }
  if (start.starts_with("PK\x03\x04")) {
    refuse_idle_options(options, "xlsx", input.source());
    return read_xlsx(input, options);
  }
  refuse_foreign_formats(start, input.source());
  if (options.encoding.empty()) return read_utf8(input, from, options);
  Input decoded = as_utf8(input, options.encoding);
  return read_utf8(decoded, from, options);
}

Table read_any(std::istream& bytes, const std::string& source, const fs::path& file,
               const ReadOptions& options) {
  if (options.threads < 0) throw Error("--threads cannot be negative");
  if (options.separator && "\"\r\n\0"sv.contains(*options.separator)) {
    throw Error("--separator cannot be a quote or a line end");
  }
  Input input(bytes, source);
  if (input.peek(2) != "\x1F\x8B") return read_uncompressed(input, {file}, options);
  Input plain = gunzipped(input);
  return read_uncompressed(plain, {file, true}, options);
}

}  // namespace
}  // namespace table

Table Table::read(std::istream& bytes, const std::string& source, const ReadOptions& options) {
  return table::read_any(bytes, source, {}, options);
}

Table Table::read(const std::filesystem::path& file, const ReadOptions& options) {
  std::ifstream bytes = open_to_read(file);
  return table::read_any(bytes, file.string(), is_regular_file(file) ? file : "", options);
}

}  // namespace inlier
