#include "table/formats/votable_cells.hpp"

#include <fmt/format.h>
#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <bit>
#include <boost/archive/iterators/binary_from_base64.hpp>
#include <boost/archive/iterators/transform_width.hpp>
#include <charconv>

#include "inlier/error.hpp"
#include "support/text.hpp"
#include "table/limits.hpp"

namespace inlier::table {
namespace {

using VoType = VoField::Type;

std::uint64_t big_endian(std::string_view bytes) {
  std::uint64_t value = 0;
  for (const char byte : bytes) value = value << 8U | static_cast<unsigned char>(byte);
  return value;
}

std::string from_ucs2(std::string_view bytes) {
  std::string text;
  for (; !bytes.empty(); bytes.remove_prefix(2)) {
    std::array<utf8proc_uint8_t, 4> encoded{};
    const auto character = static_cast<utf8proc_int32_t>(big_endian(bytes.substr(0, 2)));
    text.append(encoded.begin(), encoded.begin() + utf8proc_encode_char(character, encoded.data()));
  }
  return text;
}

std::string_view truth_of(std::string_view text) {
  if (text.find_first_of("Tt1") == 0) return "true";
  return text.find_first_of("Ff0") == 0 ? "false" : "";
}

}  // namespace

std::optional<VoField> VoField::of(std::string_view datatype, std::string_view arraysize) {
  using Entry = std::pair<std::string_view, VoField>;
  constexpr std::array<Entry, 12> types = {{{"boolean", {VoType::boolean, 8}},
                                            {"bit", {VoType::bit, 1}},
                                            {"unsignedByte", {VoType::byte, 8}},
                                            {"short", {VoType::integer, 16}},
                                            {"int", {VoType::integer, 32}},
                                            {"long", {VoType::integer, 64}},
                                            {"char", {VoType::ascii, 8}},
                                            {"unicodeChar", {VoType::unicode, 16}},
                                            {"float", {VoType::real, 32}},
                                            {"double", {VoType::real, 64}},
                                            {"floatComplex", {VoType::complex, 64}},
                                            {"doubleComplex", {VoType::complex, 128}}}};
  const auto* found = std::ranges::find(types, datatype, &Entry::first);
  if (found == types.end()) return std::nullopt;
  VoField field = found->second;
  field.varies = arraysize.ends_with('*');
  if (field.varies) arraysize = arraysize.substr(0, arraysize.rfind('x') + 1);
  while (!arraysize.empty()) {
    const std::size_t cross = std::min(arraysize.find('x'), arraysize.size());
    const std::optional<std::size_t> length = parse_count(arraysize.substr(0, cross));
    if (!length || *length > longest_line || field.count * *length > longest_line) {
      return std::nullopt;
    }
    field.count *= *length;
    arraysize.remove_prefix(std::min(cross + 1, arraysize.size()));
  }
  return field;
}

std::string VoField::plain(std::string_view text) const {
  text = trimmed(text);
  if (type == VoType::boolean) return std::string(truth_of(text));
  std::int64_t whole = 0;
  const char* end = text.data() + text.size();
  const bool is_hexadecimal = !is_text() && text.starts_with("0x") &&
                              std::from_chars(text.data() + 2, end, whole, 16).ptr == end;
  return is_hexadecimal ? std::to_string(whole) : std::string(text);
}

void VoField::add_bytes(std::string_view bytes) const {
  const std::uint64_t word = is_text() ? 0 : big_endian(bytes);
  switch (type) {
    case VoType::boolean: cells->add(truth_of(bytes)); break;
    case VoType::bit: cells->add(word == 0 ? 0.0 : 1.0); break;
    case VoType::byte: cells->add_whole(word); break;
    case VoType::integer:
      cells->add_whole(static_cast<std::int64_t>(word << (64 - bits)) >> (64 - bits));
      break;
    case VoType::ascii: cells->add(trimmed(before_nul(bytes))); break;
    case VoType::unicode: cells->add(trimmed(before_nul(from_ucs2(bytes)))); break;
    default:
      cells->add(bits == 32 ? std::bit_cast<float>(static_cast<std::uint32_t>(word))
                            : std::bit_cast<double>(word));
  }
}

VoStream::VoStream(const std::vector<VoField>& fields, bool has_null_flags, Assembly& assembly,
                   std::string source)
    : fields_(fields),
      flag_bytes_(has_null_flags ? (fields.size() + 7) / 8 : 0),
      assembly_(assembly),
      source_(std::move(source)),
      row_(fields.size()) {}

void VoStream::fail(std::string_view why) const {
  throw Error(fmt::format("{}, row {}: {}", source_, assembly_.rows() + 1, why));
}

bool VoStream::take_row(std::string_view& bytes) {
  if (bytes.size() <= flag_bytes_) return false;
  std::string_view rest = bytes.substr(flag_bytes_);
  for (std::size_t i = 0; i < fields_.size(); ++i) {
    std::size_t count = fields_[i].count;
    if (fields_[i].varies) {
      if (rest.size() < 4) return false;
      count *= big_endian(rest.substr(0, 4));
      rest.remove_prefix(4);
    }
    const std::size_t size = (count * fields_[i].bits + 7) / 8;
    if (bytes.size() - rest.size() + size > longest_line) {
      fail(fmt::format("it is damaged, or longer than the limit of {} MiB",
                       longest_line / mebibyte));
    }
    if (rest.size() < size) return false;
    row_[i] = rest.substr(0, size);
    rest.remove_prefix(size);
  }
  if (rest.size() == bytes.size()) fail("its fields have no size");
  for (std::size_t i = 0; i < fields_.size(); ++i) {
    if (fields_[i].cells == nullptr) continue;
    if (flag_bytes_ > 0 && (big_endian(bytes.substr(i / 8, 1)) & (0x80U >> (i % 8))) != 0) {
      fields_[i].cells->add("");
    } else {
      fields_[i].add_bytes(row_[i]);
    }
  }
  assembly_.count_rows(1);
  bytes = rest;
  return true;
}

void VoStream::decode() {
  namespace iterators = boost::archive::iterators;
  using Decoder = iterators::transform_width<iterators::binary_from_base64<const char*>, 8, 6>;
  const std::size_t size = encoded_.size() / 4 * 4;
  const std::string_view groups(encoded_.data(), size);
  const auto padding = static_cast<std::size_t>(std::ranges::count(groups, '='));
  if (padding > 2 || (padding > 0 && groups.find('=') != size - padding)) {
    fail("the base64 stream is damaged");
  }
  try {
    std::copy_n(Decoder(encoded_.c_str()), size / 4 * 3 - padding, std::back_inserter(bytes_));
  } catch (const iterators::dataflow_exception&) {
    fail("the base64 stream is damaged");
  }
  encoded_.erase(0, size);
  std::string_view rest = bytes_;
  while (take_row(rest)) {
  }
  bytes_.erase(0, bytes_.size() - rest.size());
}

void VoStream::add(std::string_view base64) {
  std::ranges::copy_if(base64, std::back_inserter(encoded_),
                       [](unsigned char c) { return c > ' '; });
  if (encoded_.size() > mebibyte / 16) decode();
}

void VoStream::finish() {
  decode();
  if (!bytes_.empty() || !encoded_.empty()) fail("the stream ends within this row");
}

}  // namespace inlier::table
