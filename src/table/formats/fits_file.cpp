#include "table/formats/fits_file.hpp"

#include <fitsio.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <fstream>
#include <spanstream>
#include <utility>

#include "inlier/error.hpp"
#include "support/shared_library.hpp"

namespace inlier::table {
namespace {

// CFITSIO brings libcurl and its thirty libraries, which take 3 ms to start.
struct Cfitsio {
  SharedLibrary library{INLIER_CFITSIO, "Reading FITS"};
  // Unlike fits_open_file, this never takes a name for a URL or a filter.
  decltype(&ffdkopn) open_diskfile = library["ffdkopn"];
  decltype(&ffomem) open_memfile = library["ffomem"];
  decltype(&ffclos) close_file = library["ffclos"];
  decltype(&ffmahd) movabs_hdu = library["ffmahd"];
  decltype(&ffghadll) get_hduaddr = library["ffghadll"];
  decltype(&ffgkys) read_key_str = library["ffgkys"];
  decltype(&ffgnrwll) get_num_rows = library["ffgnrwll"];
  decltype(&ffgncl) get_num_cols = library["ffgncl"];
  decltype(&ffgrsz) get_rowsize = library["ffgrsz"];
  decltype(&ffeqtyll) get_eqcoltype = library["ffeqtyll"];
  decltype(&ffgtclll) get_coltype = library["ffgtclll"];
  decltype(&ffgcv) read_col = library["ffgcv"];
  decltype(&ffgcf) read_colnull = library["ffgcf"];
  decltype(&ffgtbb) read_tblbytes = library["ffgtbb"];
  decltype(&ffgerr) get_errstatus = library["ffgerr"];
};

const Cfitsio& cfitsio() {
  static const Cfitsio loaded;
  return loaded;
}

FitsFile::Type type_of(int code) {
  using Type = FitsFile::Type;
  switch (code) {
    case TFLOAT:
    case TDOUBLE: return Type::real;
    case TLONGLONG: return Type::wide;
    case TULONGLONG: return Type::wide_unsigned;
    case TLOGICAL: return Type::logical;
    case TBIT: return Type::bit;
    case TSTRING: return Type::text;
    case TCOMPLEX:
    case TDBLCOMPLEX: return Type::other;
    default: return code < 0 ? Type::other : Type::integer;
  }
}

constexpr std::size_t card_length = 80;

bool holds_count(std::string_view card) {
  if (card[8] != '=') return false;
  card.remove_prefix(std::min(card.find_first_not_of(' ', 9), card.size()));
  if (card.starts_with('+')) card.remove_prefix(1);
  card = card.substr(0, card.find_first_of(" /"));
  std::int64_t count = 0;
  const auto [end, error] = std::from_chars(card.begin(), card.end(), count);
  return error == std::errc() && end == card.end() && count >= 0;
}

}  // namespace

struct FitsFile::Handle {
  std::string bytes;
  // The library keeps the addresses of these two.
  void* memory = nullptr;
  std::size_t size = 0;
  fitsfile* file = nullptr;
  std::unique_ptr<std::istream> raw;
  std::size_t furthest_hdu = 0;
};

FitsFile::FitsFile(Input& input, const std::filesystem::path& file)
    : source_(input.source()), handle_(std::make_unique<Handle>()) {
  int status = 0;
  Handle& handle = *handle_;
  if (file.empty()) {
    handle.bytes = std::move(input).take_all();
    handle.memory = handle.bytes.data();
    handle.size = handle.bytes.size();
    handle.raw = std::make_unique<std::ispanstream>(handle.bytes);
    constexpr std::size_t record = 2880;
    if (handle.size % record != 0) check(END_OF_FILE);
    cfitsio().open_memfile(&handle.file, "table", READONLY, &handle.memory, &handle.size, 0,
                           nullptr, &status);
  } else {
    handle.size = std::filesystem::file_size(file);
    handle.raw = std::make_unique<std::ifstream>(file, std::ios::binary);
    cfitsio().open_diskfile(&handle.file, std::filesystem::absolute(file).c_str(), READONLY,
                            &status);
  }
  check(status);
}

FitsFile::~FitsFile() {
  int status = 0;
  cfitsio().close_file(handle_->file, &status);
}

void FitsFile::check(int status) const {
  if (status <= 0) return;
  if (status == END_OF_FILE || status == READ_ERROR) {
    throw Error(source_ + " is cut short: it ends before its FITS headers say");
  }
  std::array<char, FLEN_STATUS> text{};
  cfitsio().get_errstatus(status, text.data());
  throw Error(fmt::format("{} is damaged: CFITSIO reports \"{}\"", source_, text.data()));
}

// If a table's NAXIS1 or NAXIS2 is no count, CFITSIO 4.2 goes on with sizes that it never set.
void FitsFile::check_next_sizes() {
  ++handle_->furthest_hdu;
  std::istream& raw = *handle_->raw;
  raw.seekg(static_cast<std::streamoff>(end_of_hdu() + 3 * card_length));
  std::string card(card_length, ' ');
  for (const std::string_view name : {"NAXIS1", "NAXIS2"}) {
    if (raw.read(card.data(), card_length) && card.starts_with(name) && !holds_count(card)) {
      throw Error(fmt::format("{} is damaged: the {} of HDU {} is not a count", source_, name,
                              handle_->furthest_hdu));
    }
  }
}

std::optional<FitsFile::Hdu> FitsFile::move_to(std::size_t hdu) {
  if (hdu > handle_->furthest_hdu) check_next_sizes();
  int status = 0;
  int type = 0;
  cfitsio().movabs_hdu(handle_->file, static_cast<int>(hdu) + 1, &type, &status);
  if (status == END_OF_FILE || status == READ_ERROR) return std::nullopt;
  check(status);
  if (type == BINARY_TBL) return Hdu::binary_table;
  return type == ASCII_TBL ? Hdu::ascii_table : Hdu::other;
}

std::uint64_t FitsFile::end_of_hdu() const {
  int status = 0;
  LONGLONG end = 0;
  check(cfitsio().get_hduaddr(handle_->file, nullptr, nullptr, &end, &status));
  return static_cast<std::uint64_t>(end);
}

void FitsFile::require_whole() const {
  if (end_of_hdu() > handle_->size) check(END_OF_FILE);
}

bool FitsFile::ends_with_this_hdu() const { return end_of_hdu() == handle_->size; }

std::string FitsFile::keyword(const std::string& name) const {
  int status = 0;
  std::array<char, FLEN_VALUE> value{};
  cfitsio().read_key_str(handle_->file, name.c_str(), value.data(), nullptr, &status);
  return status == 0 ? value.data() : "";
}

std::size_t FitsFile::rows() const {
  int status = 0;
  LONGLONG count = 0;
  check(cfitsio().get_num_rows(handle_->file, &count, &status));
  return static_cast<std::size_t>(count);
}

std::size_t FitsFile::columns() const {
  int status = 0;
  int count = 0;
  check(cfitsio().get_num_cols(handle_->file, &count, &status));
  return static_cast<std::size_t>(count);
}

std::size_t FitsFile::rows_at_a_time() const {
  int status = 0;
  long count = 0;  // NOLINT(google-runtime-int)
  check(cfitsio().get_rowsize(handle_->file, &count, &status));
  return static_cast<std::size_t>(std::max(count, 1L));
}

FitsFile::Shape FitsFile::shape(std::size_t column) const {
  int status = 0;
  int code = 0;
  LONGLONG repeat = 0;
  LONGLONG width = 0;
  check(cfitsio().get_eqcoltype(handle_->file, static_cast<int>(column) + 1, &code, &repeat, &width,
                                &status));
  if (repeat <= 0 || width <= 0 || std::cmp_greater(width, handle_->size)) return {};
  // Scaled integers count as reals, but have a null value of their own.
  int stored = 0;
  check(cfitsio().get_coltype(handle_->file, static_cast<int>(column) + 1, &stored, &repeat, &width,
                              &status));
  const bool is_scaled = type_of(code) == Type::real && type_of(stored) != Type::real;
  return {is_scaled ? Type::integer : type_of(code),
          static_cast<std::size_t>(code == TSTRING ? std::max(1LL, repeat / width) : repeat),
          static_cast<std::size_t>(width)};
}

void FitsFile::read(Range range, Type type, void* values, std::span<char> nulls) const {
  constexpr std::array<int, 7> codes = {TDOUBLE,  TDOUBLE, TLONGLONG, TULONGLONG,
                                        TLOGICAL, TBIT,    TSTRING};
  const int code = codes.at(static_cast<std::size_t>(type));
  const int column = static_cast<int>(range.column) + 1;
  const auto row = static_cast<LONGLONG>(range.first_row) + 1;
  const auto count = static_cast<LONGLONG>(range.elements);
  int status = 0;
  int any = 0;
  std::ranges::fill(nulls, 0);
  // Asked to look for nulls among reals, it would take an infinity for one too.
  if (type == Type::real || type == Type::bit) {
    cfitsio().read_col(handle_->file, code, column, row, 1, count, nullptr, values, &any, &status);
  } else {
    cfitsio().read_colnull(handle_->file, code, column, row, 1, count, values, nulls.data(), &any,
                           &status);
  }
  check(status);
}

void FitsFile::read_bytes(std::size_t row, std::size_t first, std::span<char> bytes) const {
  int status = 0;
  check(cfitsio().read_tblbytes(handle_->file, static_cast<LONGLONG>(row) + 1,
                                static_cast<LONGLONG>(first) + 1, std::ssize(bytes),
                                reinterpret_cast<unsigned char*>(bytes.data()), &status));
}

}  // namespace inlier::table
