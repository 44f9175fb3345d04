#include "table/decoding.hpp"

#include <fmt/format.h>
#include <iconv.h>

#define ZLIB_CONST
#include <zlib.h>

#include <algorithm>
#include <bit>
#include <cerrno>
#include <memory>

#include "inlier/error.hpp"
#include "support/text.hpp"
#include "table/limits.hpp"

namespace inlier::table {
namespace {

constexpr std::size_t step = std::size_t{1} << 16;

class Inflater {
 public:
  explicit Inflater(Input& compressed) : compressed_(compressed) {
    constexpr int gzip_wrapper = 16;
    if (inflateInit2(&stream_, MAX_WBITS + gzip_wrapper) != Z_OK) throw std::bad_alloc();
  }
  Inflater(const Inflater&) = delete;
  Inflater& operator=(const Inflater&) = delete;
  ~Inflater() { inflateEnd(&stream_); }

  std::size_t read(std::span<char> buffer) {
    const auto room = static_cast<uInt>(std::min(buffer.size(), mebibyte));
    stream_.next_out = reinterpret_cast<Bytef*>(buffer.data());
    stream_.avail_out = room;
    while (stream_.avail_out == room && advance()) {
    }
    expanded_ += room - stream_.avail_out;
    check_expansion(consumed_, expanded_, compressed_.source());
    return room - stream_.avail_out;
  }

 private:
  // A file may hold several members, and zeros after the last.
  bool advance() {
    const std::string_view bytes = compressed_.peek(step);
    if (between_members_ && bytes.find_first_not_of('\0') == std::string_view::npos) {
      compressed_.skip(bytes.size());
      return !bytes.empty();
    }
    stream_.next_in = reinterpret_cast<const Bytef*>(bytes.data());
    stream_.avail_in = static_cast<uInt>(bytes.size());
    const int status = inflate(&stream_, Z_NO_FLUSH);
    compressed_.skip(bytes.size() - stream_.avail_in);
    consumed_ += bytes.size() - stream_.avail_in;
    between_members_ = status == Z_STREAM_END;
    if (between_members_) {
      inflateReset(&stream_);
    } else if (status == Z_BUF_ERROR) {
      throw Error(compressed_.source() + " is cut short: its gzip data end too soon");
    } else if (status != Z_OK) {
      throw Error(fmt::format("{} is damaged: gzip reports {}", compressed_.source(),
                              stream_.msg != nullptr ? stream_.msg : zError(status)));
    }
    return true;
  }

  Input& compressed_;
  z_stream stream_{};
  std::uint64_t consumed_ = 0;
  std::uint64_t expanded_ = 0;
  bool between_members_ = false;
};

class Converter {
 public:
  Converter(Input& encoded, const std::string& encoding)
      : encoded_(encoded), encoding_(encoding), state_(iconv_open("UTF-8", encoding.c_str())) {
    if (std::bit_cast<std::intptr_t>(state_) == -1) {
      throw Error(
          fmt::format("--encoding {} is not known. Some that are: latin1, windows-1252, "
                      "utf-16, shift_jis; iconv -l lists all.",
                      in_quotes(encoding)));
    }
  }
  Converter(const Converter&) = delete;
  Converter& operator=(const Converter&) = delete;
  ~Converter() { iconv_close(state_); }

  std::size_t read(std::span<char> buffer) {
    while (start_ == text_.size() && convert()) {
    }
    const std::size_t count = text_.copy(buffer.data(), buffer.size(), start_);
    start_ += count;
    return count;
  }

 private:
  bool convert() {
    std::string bytes(encoded_.peek(step));
    text_.resize(4 * bytes.size());
    char* from = bytes.data();
    char* to = text_.data();
    std::size_t left = bytes.size();
    std::size_t room = text_.size();
    if (left > 0) iconv(state_, &from, &left, &to, &room);
    text_.resize(text_.size() - room);
    start_ = 0;
    line_ += static_cast<std::size_t>(std::ranges::count(text_, '\n'));
    // A character that the step cut in two is whole in the next; a wrong one stops all progress.
    if (left > 0 && left == bytes.size()) {
      throw Error(fmt::format("{}, line {}: this is not {} text. Is --encoding right?",
                              encoded_.source(), line_, printable(encoding_)));
    }
    encoded_.skip(bytes.size() - left);
    return !bytes.empty();
  }

  Input& encoded_;
  std::string encoding_;
  iconv_t state_;
  std::string text_;
  std::size_t start_ = 0;
  std::size_t line_ = 1;
};

}  // namespace

Input gunzipped(Input& compressed) {
  return {std::bind_front(&Inflater::read, std::make_shared<Inflater>(compressed)),
          compressed.source()};
}

Input as_utf8(Input& encoded, const std::string& encoding) {
  return {std::bind_front(&Converter::read, std::make_shared<Converter>(encoded, encoding)),
          encoded.source()};
}

void check_expansion(std::uint64_t compressed, std::uint64_t expanded, const std::string& source) {
  if (expanded <= free_decompressed_size || expanded / largest_compression <= compressed) return;
  throw Error(
      fmt::format("{} expands to more than {} MiB and more than {} times its size, which "
                  "is the limit. If it is sound, decompress it first.",
                  source, free_decompressed_size / mebibyte, largest_compression));
}

}  // namespace inlier::table
