#include "figure/markup.hpp"

#include <algorithm>
#include <boost/nowide/utf/convert.hpp>

namespace inlier::figure {

std::u32string code_points(std::string_view text) {
  std::u32string points =
      boost::nowide::utf::convert_string<char32_t>(text.data(), text.data() + text.size());
  const auto forbidden = [](char32_t c) {
    return (c < ' ' && c != '\n' && c != '\t') || c == 0xFFFE || c == 0xFFFF;
  };
  std::ranges::replace_if(points, forbidden, U'\uFFFD');
  return points;
}

std::string utf8(std::u32string_view text) {
  return boost::nowide::utf::convert_string<char>(text.data(), text.data() + text.size());
}

std::string escaped(std::string_view text) {
  std::string safe;
  for (const char c : utf8(code_points(text))) {
    switch (c) {
      case '&': safe += "&amp;"; break;
      case '<': safe += "&lt;"; break;
      case '>': safe += "&gt;"; break;
      case '"': safe += "&quot;"; break;
      default: safe += c;
    }
  }
  return safe;
}

}  // namespace inlier::figure
