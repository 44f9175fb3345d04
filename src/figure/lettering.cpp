#include "figure/lettering.hpp"

#include <algorithm>
#include <array>
#include <span>

#include "figure/markup.hpp"

namespace inlier::figure {
namespace {

struct Letter {
  char32_t code = 0;
  Run::Level level = Run::Level::base;

  [[nodiscard]] bool among(std::u32string_view set) const {
    return std::ranges::contains(set, code);
  }

  // In font sizes: DejaVu Sans's widths, rounded up, since it is the widest usual fallback.
  [[nodiscard]] double width() const {
    double own = 0.64;
    if (among(U" .,:;'|!ijlI")) {
      own = 0.32;
    } else if (among(U"()[]-/ftr")) {
      own = 0.41;
    } else if (among(U"mMW%@…") || code >= 0x2300) {
      own = code >= 0x1F000 ? 1.3 : 1;
    } else if (among(U"w+−=<>~^×±&#") || (code >= 0x400 && code < 0x2300)) {
      own = 0.84;
    } else if ((code >= 'A' && code <= 'Z') || code >= 0x80) {
      own = 0.76;
    }
    return level == Run::Level::base ? own : own * script_size;
  }
};
using Letters = std::vector<Letter>;

Letters letters_of(const Text& text) {
  Letters letters;
  for (const Run& run : text) {
    for (const char32_t code : code_points(run.characters)) {
      letters.push_back({code < ' ' ? U' ' : code, run.level});
    }
  }
  return letters;
}

Text text_of(std::span<const Letter> letters) {
  Text text;
  for (const Letter& letter : letters) {
    if (text.empty() || text.back().level != letter.level) text.push_back({"", letter.level});
    text.back().characters += utf8({&letter.code, 1});
  }
  return text;
}

// After the last space or sign that leaves the line half full, or else any space.
std::size_t line_length(std::span<const Letter> letters, double room) {
  std::array<std::size_t, 3> ends{};
  double used = 0;
  for (std::size_t i = 0; i < letters.size(); ++i) {
    used += letters[i].width();
    if (used > room && i > 0) {
      const auto* best = std::ranges::find_if(ends, [](std::size_t end) { return end > 0; });
      return best == ends.end() ? i : *best;
    }
    const bool half_full = 2 * used >= room;
    if (letters[i].code == ' ' && i > 1) ends.at(half_full ? 0 : 2) = i + 1;
    if (half_full && letters[i].among(U"_(*/,")) ends[1] = i + 1;
  }
  return letters.size();
}

}  // namespace

Text plain(std::string_view characters) { return {{std::string(characters)}}; }

Text operator+(Text first, const Text& second) {
  first.append_range(second);
  return first;
}

std::string with_minus(std::string_view number) {
  std::string shown;
  for (const char& c : number) shown += c == '-' ? "−" : std::string_view(&c, 1);
  return shown;
}

Text power_of_ten(int exponent) {
  return {{"10"}, {with_minus(std::to_string(exponent)), Run::Level::superscript}};
}

std::string flattened(const Text& text) {
  std::string all;
  for (const Run& run : text) {
    if (run.level != Run::Level::base) all += run.level == Run::Level::superscript ? '^' : '_';
    all += run.characters;
  }
  return all;
}

double width_of(const Text& text, double size) {
  double width = 0;
  double above = 0;
  double under = 0;
  for (const Letter& letter : letters_of(text)) {
    if (letter.level == Run::Level::superscript) above += letter.width();
    (letter.level == Run::Level::under ? under : width) += letter.width();
  }
  return (width + std::max(under - above, 0.0)) * size;
}

double width_of(const std::vector<Text>& lines, double size) {
  double widest = 0;
  for (const Text& line : lines) widest = std::max(widest, width_of(line, size));
  return widest;
}

std::vector<Text> wrapped(const Text& text, double size, double width, std::size_t most_lines) {
  const Letters all = letters_of(text);
  const double room = width / size;
  const auto most_letters = static_cast<std::size_t>(5 * room + 2) * most_lines;
  for (std::size_t kept = std::min(all.size(), most_letters);; kept -= 1 + kept / 64) {
    Letters letters = all;
    if (kept < all.size()) {
      const auto first = letters.begin() + static_cast<std::ptrdiff_t>(kept - kept / 2);
      *first = {U'…'};
      letters.erase(first + 1, letters.end() - static_cast<std::ptrdiff_t>(kept / 2));
    }
    std::vector<std::span<const Letter>> pieces;
    for (std::span<const Letter> left = letters; !left.empty();) {
      pieces.push_back(left.first(line_length(left, room)));
      left = left.subspan(pieces.back().size());
    }
    if (pieces.size() > most_lines && kept > 0) continue;
    std::vector<Text> lines;
    std::ranges::transform(pieces, std::back_inserter(lines), text_of);
    return lines;
  }
}

Text shortened(const Text& text, double size, double width) {
  const std::vector<Text> lines = wrapped(text, size, width, 1);
  return lines.empty() ? Text() : lines.front();
}

}  // namespace inlier::figure
