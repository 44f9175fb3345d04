// The cells of a VOTable, as text or in its two binary forms (VOTable 1.4, sections 5 and 6).
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "table/assembly.hpp"

namespace inlier::table {

struct VoField {
  enum class Type : std::uint8_t { boolean, bit, byte, integer, real, complex, ascii, unicode };

  /// Nothing if either is not of the standard.
  static std::optional<VoField> of(std::string_view datatype, std::string_view arraysize);

  Type type = Type::real;
  std::size_t bits = 0;   ///< Of one element.
  std::size_t count = 1;  ///< Of elements; if it varies, of those in each slice.
  bool varies = false;
  ColumnBuilder* cells = nullptr;  ///< Null if it is not held.

  [[nodiscard]] bool is_text() const { return type == Type::ascii || type == Type::unicode; }
  [[nodiscard]] bool is_scalar() const {
    return is_text() || (count == 1 && !varies && type != Type::complex);
  }
  /// A value as any table would write it.
  [[nodiscard]] std::string plain(std::string_view text) const;
  void add_bytes(std::string_view bytes) const;
};

/// Decodes base64 as it arrives, and the rows in it.
class VoStream {
 public:
  VoStream(const std::vector<VoField>& fields, bool has_null_flags, Assembly& assembly,
           std::string source);

  void add(std::string_view base64);
  /// Throws `Error` if a row is incomplete.
  void finish();

 private:
  void decode();
  bool take_row(std::string_view& bytes);
  [[noreturn]] void fail(std::string_view why) const;

  const std::vector<VoField>& fields_;
  std::size_t flag_bytes_;
  Assembly& assembly_;
  std::string source_;
  std::string encoded_;
  std::string bytes_;
  std::vector<std::string_view> row_;
};

}  // namespace inlier::table
