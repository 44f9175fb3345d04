// Small jobs on text, most of them for messages.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace inlier {

/// Folds ASCII letters only, so that the result does not depend on the locale.
std::string lower_case(std::string_view text);

/// Without the spaces, tabs and no-break spaces at its ends.
std::string_view trimmed(std::string_view text);

inline std::string_view before_nul(std::string_view text) {
  return text.substr(0, text.find('\0'));
}

/// Takes the first word off the text, and the blanks around it.
std::string_view take_word(std::string_view& text);

inline bool continues_character(char byte) {
  return (static_cast<unsigned char>(byte) & 0xC0U) == 0x80U;
}
bool is_ascii(std::string_view text);
bool is_utf8(std::string_view text);
/// In Unicode's form NFC, or unchanged if it is not UTF-8.
std::string composed(std::string_view text);

/// The characters of UTF-8 text, for aligning it.
std::size_t character_count(std::string_view text);

/// " Did you mean 'x'?" for the nearest candidates, or nothing if none is near.
std::string suggestion(std::string_view name, std::span<const std::string> candidates);

/// "a, b, c", cut short after `most` items.
std::string listed(std::span<const std::string> items, std::size_t most = 20);

/// "1 row", "2 rows".
std::string counted(std::size_t count, std::string_view noun);

/// With control characters, which a terminal would obey, and bytes that are not UTF-8 replaced.
std::string printable(std::string_view text);

/// Printable, and cut with an ellipsis after so many bytes.
std::string shortened(std::string_view text, std::size_t most);

/// Users' text in single quotes, shortened and free of control characters.
std::string in_quotes(std::string_view text);

}  // namespace inlier
