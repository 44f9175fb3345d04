#include "table/formats/zip.hpp"

#include <fmt/format.h>
#include <zip.h>

#include "inlier/error.hpp"
#include "support/shared_library.hpp"
#include "support/text.hpp"
#include "table/decoding.hpp"

namespace inlier::table {
namespace {

// libzip brings a library of ciphers, which takes longer to start than a small table to read.
struct Libzip {
  SharedLibrary library{INLIER_LIBZIP, "Reading a workbook"};
  decltype(&zip_source_buffer_create) source_buffer_create = library["zip_source_buffer_create"];
  decltype(&zip_source_free) source_free = library["zip_source_free"];
  decltype(&zip_open_from_source) open_from_source = library["zip_open_from_source"];
  decltype(&zip_discard) discard = library["zip_discard"];
  decltype(&zip_name_locate) name_locate = library["zip_name_locate"];
  decltype(&zip_fopen) fopen = library["zip_fopen"];
  decltype(&zip_fread) fread = library["zip_fread"];
  decltype(&zip_fclose) fclose = library["zip_fclose"];
  decltype(&zip_strerror) strerror = library["zip_strerror"];
  decltype(&zip_file_strerror) file_strerror = library["zip_file_strerror"];
};

const Libzip& libzip() {
  static const Libzip loaded;
  return loaded;
}

}  // namespace

Zip::Zip(Input& input) : source_(input.source()), bytes_(std::move(input).take_all()) {
  zip_source_t* buffer = libzip().source_buffer_create(bytes_.data(), bytes_.size(), 0, nullptr);
  if (buffer == nullptr) throw std::bad_alloc();
  archive_ = libzip().open_from_source(buffer, ZIP_RDONLY, nullptr);
  if (archive_ == nullptr) {
    libzip().source_free(buffer);
    throw Error(source_ +
                " is cut short or damaged: it starts like a workbook, but cannot be unzipped");
  }
}

Zip::~Zip() { libzip().discard(archive_); }

bool Zip::has(const std::string& member) const {
  return libzip().name_locate(archive_, member.c_str(), ZIP_FL_NOCASE) >= 0;
}

Input Zip::open(const std::string& member) {
  const auto damage = [this, member](const char* reason) {
    return Error(
        fmt::format("{} is damaged, in its part {}: {}", source_, in_quotes(member), reason));
  };
  zip_file_t* opened = libzip().fopen(archive_, member.c_str(), ZIP_FL_NOCASE);
  if (opened == nullptr) throw damage(libzip().strerror(archive_));
  const std::shared_ptr<zip_file_t> file(opened, libzip().fclose);
  const auto read = [this, file, damage](std::span<char> buffer) {
    const zip_int64_t count = libzip().fread(file.get(), buffer.data(), buffer.size());
    if (count < 0) throw damage(libzip().file_strerror(file.get()));
    expanded_ += static_cast<std::uint64_t>(count);
    check_expansion(bytes_.size(), expanded_, source_);
    return static_cast<std::size_t>(count);
  };
  return {read, fmt::format("{} ({})", source_, printable(member))};
}

}  // namespace inlier::table
