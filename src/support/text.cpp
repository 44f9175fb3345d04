#include "support/text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <utf8proc.h>

#include <algorithm>
#include <cstdlib>
#include <memory>
#include <numeric>

namespace inlier {
namespace {

constexpr std::size_t longest_quote = 60;

const utf8proc_uint8_t* bytes_of(std::string_view text) {
  return reinterpret_cast<const utf8proc_uint8_t*>(text.data());
}

// Of the first character; 0 if it is not UTF-8.
std::size_t character_length(std::string_view text) {
  utf8proc_int32_t character = 0;
  const utf8proc_ssize_t length = utf8proc_iterate(bytes_of(text), std::ssize(text), &character);
  return length > 0 ? static_cast<std::size_t>(length) : 0;
}

// Levenshtein distance, with a swap of neighbours counted as one edit.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> older(b.size() + 1);
  std::vector<std::size_t> old(b.size() + 1);
  std::vector<std::size_t> now(b.size() + 1);
  std::ranges::iota(now, 0);
  for (std::size_t i = 1; i <= a.size(); ++i) {
    older.swap(old);
    old.swap(now);
    now[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      now[j] = std::min({old[j] + 1, now[j - 1] + 1, old[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        now[j] = std::min(now[j], older[j - 2] + 1);
      }
    }
  }
  return now.back();
}

}  // namespace

std::string lower_case(std::string_view text) {
  std::string folded(text);
  for (char& c : folded) {
    if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
  }
  return folded;
}

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view no_break_space = "\xC2\xA0";
  const auto is_blank = [](char c) { return c == ' ' || c == '\t'; };
  while (!text.empty() && (is_blank(text.front()) || text.starts_with(no_break_space))) {
    text.remove_prefix(is_blank(text.front()) ? 1 : no_break_space.size());
  }
  while (!text.empty() && (is_blank(text.back()) || text.ends_with(no_break_space))) {
    text.remove_suffix(is_blank(text.back()) ? 1 : no_break_space.size());
  }
  return text;
}

std::string_view take_word(std::string_view& text) {
  text = trimmed(text);
  const std::string_view word = text.substr(0, text.find_first_of(" \t"));
  text = trimmed(text.substr(word.size()));
  return word;
}

bool is_ascii(std::string_view text) {
  return std::ranges::all_of(text, [](unsigned char c) { return c < 0x80; });
}

bool is_utf8(std::string_view text) {
  if (is_ascii(text)) return true;
  while (const std::size_t length = character_length(text)) text.remove_prefix(length);
  return text.empty();
}

std::string composed(std::string_view text) {
  utf8proc_uint8_t* bytes = nullptr;
  const utf8proc_ssize_t size =
      utf8proc_map(bytes_of(text), std::ssize(text), &bytes, UTF8PROC_COMPOSE);
  const std::unique_ptr<utf8proc_uint8_t, void (*)(void*)> owner(bytes, std::free);
  return size < 0 ? std::string(text) : std::string(bytes, bytes + size);
}

std::size_t character_count(std::string_view text) {
  return text.size() - static_cast<std::size_t>(std::ranges::count_if(text, continues_character));
}

std::string suggestion(std::string_view name, std::span<const std::string> candidates) {
  const std::string folded = lower_case(name.substr(0, longest_quote));
  std::size_t best = (folded.size() + 1) / 3;
  std::vector<std::string> nearest;
  for (const std::string& candidate : candidates) {
    if (candidate == name) continue;
    const std::size_t distance =
        edit_distance(folded, lower_case(candidate.substr(0, longest_quote)));
    if (distance > best) continue;
    if (distance < best) nearest.clear();
    best = distance;
    if (nearest.size() < 3 && !std::ranges::contains(nearest, in_quotes(candidate))) {
      nearest.push_back(in_quotes(candidate));
    }
  }
  return nearest.empty() ? "" : fmt::format(" Did you mean {}?", fmt::join(nearest, " or "));
}

std::string listed(std::span<const std::string> items, std::size_t most) {
  const std::string shown =
      printable(fmt::format("{}", fmt::join(items.first(std::min(most, items.size())), ", ")));
  return items.size() <= most ? shown : fmt::format("{} and {} more", shown, items.size() - most);
}

std::string counted(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string printable(std::string_view text) {
  std::string shown(text);
  std::ranges::replace(shown, '\t', ' ');
  std::ranges::replace_if(shown, [](unsigned char c) { return c < ' ' || c == 0x7F; }, '?');
  for (std::size_t at = 0; at < shown.size();) {
    const std::size_t length = character_length(text.substr(at));
    if (length == 0) shown[at] = '?';
    at += std::max<std::size_t>(length, 1);
  }
  return shown;
}

std::string shortened(std::string_view text, std::size_t most) {
  std::size_t length = std::min(text.size(), most);
  while (length > 0 && length < text.size() && continues_character(text[length])) --length;
  return printable(text.substr(0, length)) + (length < text.size() ? "…" : "");
}

std::string in_quotes(std::string_view text) {
  return fmt::format("'{}'", shortened(text, longest_quote));
}

}  // namespace inlier
