#include "figure/page.hpp"

#include <fmt/format.h>

#include <utility>

#include "figure/markup.hpp"
#include "figure/svg.hpp"

namespace inlier::figure {
namespace {

// A figure shrinks this far to fit a phone, and then scrolls instead.
constexpr double least_scale = 0.54;
constexpr double most_scale = 1.2;

constexpr std::string_view styles = R"(
body { margin: 0 auto; max-width: 52rem; padding: 1rem .6rem 3rem; background: #fff; color: #1a1a1a;
  font: 16px/1.5 system-ui, Helvetica, Arial, sans-serif; overflow-wrap: anywhere; }
h1 { font-size: 1.5rem; line-height: 1.25; margin: .5rem 0 .2rem; }
h2 { font-size: 1.2rem; margin: 2rem 0 .6rem; border-bottom: 1px solid #ccc; }
header p, figcaption { color: #555; font-size: .9rem; margin: .3rem 0; }
.verdict { margin: 1rem 0; padding: .6rem 1rem; border-left: 6px solid #1f4e8c; background: #eef3f9; }
.verdict.bad { border-color: #c8431b; background: #fdf0e8; }
.verdict p { margin: .4rem 0 0; white-space: pre-wrap; }
pre { margin: .6rem 0; padding: .6rem .8rem; background: #f6f6f6; white-space: pre-wrap;
  font: .85rem/1.45 ui-monospace, "DejaVu Sans Mono", monospace; }
figure { margin: 1rem 0; }
.wide { overflow-x: auto; }
svg { display: block; width: 100%; height: auto; }
table { border-collapse: collapse; font-size: .9rem; font-variant-numeric: tabular-nums; }
th, td { padding: .2rem .5rem; text-align: right; overflow-wrap: normal; }
td { white-space: nowrap; border-top: 1px solid #e6e6e6; }
th { border-bottom: 1px solid #888; vertical-align: bottom; }
th:first-child, td:first-child { text-align: left; white-space: normal; }
.long { overflow-wrap: anywhere; white-space: normal; min-width: 9rem; }
@media (max-width: 32rem) {
  table { font-size: .68rem; }
  th, td { padding: .2rem; }
}
@media print {
  body { max-width: none; padding: 0; font-size: 10pt; }
  h2 { break-after: avoid; }
  figure, tr, .verdict { break-inside: avoid; }
  .wide { overflow: visible; }
  svg { min-width: 0 !important; max-height: 21cm; }
  table { font-size: 8pt; }
  th, td { padding: .2rem .3rem; }
  .long { min-width: 4rem; }
}
)";

}  // namespace

Page::Page(std::string_view title, std::string_view subtitle)
    : title_(escaped(title)),
      body_(fmt::format("<header><h1>{}</h1><p>{}</p></header>\n", title_, escaped(subtitle))) {}

void Page::verdict(bool ok, std::string_view headline, std::span<const std::string> details) {
  body_ += fmt::format(R"(<div class="verdict{}"><strong>Verdict: {}</strong>)", ok ? "" : " bad",
                       escaped(headline));
  for (const std::string& detail : details) body_ += fmt::format("\n<p>{}</p>", escaped(detail));
  body_ += "</div>\n";
}

void Page::section(std::string_view heading) {
  if (std::exchange(in_section_, true)) body_ += "</section>\n";
  body_ += fmt::format("<section><h2>{}</h2>\n", escaped(heading));
}

void Page::paragraph(std::string_view text) { body_ += fmt::format("<p>{}</p>\n", escaped(text)); }

void Page::listing(std::string_view text) {
  if (!text.empty()) body_ += fmt::format("<pre>{}</pre>\n", escaped(text));
}

void Page::table(std::span<const std::vector<std::string>> rows) {
  constexpr std::size_t longest_unbroken = 24;
  if (rows.empty()) return;
  body_ += R"(<div class="wide"><table><thead>)";
  for (const std::vector<std::string>& row : rows) {
    const bool header = &row == rows.data();
    const std::string span =
        row.size() == 1 ? fmt::format(R"( colspan="{}")", rows.front().size()) : "";
    body_ += "<tr>";
    for (const std::string& cell : row) {
      body_ += fmt::format("<{0}{1}{2}>{3}</{0}>", header ? "th" : "td", span,
                           cell.size() > longest_unbroken ? R"( class="long")" : "", escaped(cell));
    }
    body_ += header ? "</tr></thead><tbody>\n" : "</tr>\n";
  }
  body_ += "</tbody></table></div>\n";
}

void Page::add(const Figure& figure) {
  body_ += fmt::format(
      R"(<figure id="{}"><div class="wide">{}</div><figcaption>{}</figcaption></figure>)"
      "\n",
      escaped(figure.name),
      svg_element(figure, fmt::format(R"(style="min-width: {:.0f}px; max-width: {:.0f}px")",
                                      least_scale * figure.width, most_scale * figure.width)),
      escaped(figure.caption));
}

void Page::link(std::string_view text, std::string_view relative_path) {
  body_ += fmt::format("<p><a href=\"./{}\">{}</a></p>\n", escaped(relative_path), escaped(text));
}

// The empty icon keeps a browser from asking for one.
std::string Page::html() const {
  return fmt::format(R"(<!DOCTYPE html>
<!-- {} -->
<html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>{}</title>
<style>{}</style></head>
<body><main>
{}{}</main></body></html>
)",
                     signature, title_, styles, body_, in_section_ ? "</section>" : "");
}

}  // namespace inlier::figure
