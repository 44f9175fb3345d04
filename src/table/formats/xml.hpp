// XML as a stream of events, so that no tree is held.
#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "table/input.hpp"

namespace inlier::table {

/// Names here are without their namespace prefix.
struct Element {
  std::string_view name;
  const char** attributes = nullptr;

  /// Empty if it has none of that name.
  std::string_view operator[](std::string_view attribute) const;
};

struct XmlEvents {
  std::function<void(const Element&)> open = [](const Element&) {};
  std::function<void(std::string_view name)> close = [](std::string_view) {};
  /// In pieces of any size.
  std::function<void(std::string_view)> text = [](std::string_view) {};
};

/// Entities that the document defines are refused, so none can expand or name another file.
/// `is_utf8` overrides what the document declares.
void read_xml(Input& input, const XmlEvents& events, bool is_utf8 = false);

/// Throws `Error` if the cell grows past the limit.
void append_text(std::string& cell, std::string_view more, const std::string& source);

}  // namespace inlier::table
