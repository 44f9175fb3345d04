// One HTML page that needs nothing from outside. All the text that it is given stays text.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "inlier/figure.hpp"

namespace inlier::figure {

class Page {
 public:
  Page(std::string_view title, std::string_view subtitle);

  void verdict(bool ok, std::string_view headline, std::span<const std::string> details);
  /// What follows belongs to it, until the next.
  void section(std::string_view heading);
  void paragraph(std::string_view text);
  /// Its spaces and line ends are kept.
  void listing(std::string_view text);
  /// The first row is the header, and a row of one cell spans the table.
  void table(std::span<const std::vector<std::string>> rows);
  void add(const Figure& figure);
  /// To a file beside the page.
  void link(std::string_view text, std::string_view relative_path);

  [[nodiscard]] std::string html() const;

 private:
  std::string title_;
  std::string body_;
  bool in_section_ = false;
};

}  // namespace inlier::figure
