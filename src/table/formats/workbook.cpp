#include "table/formats/workbook.hpp"

#include <filesystem>
#include <map>

#include "inlier/error.hpp"
#include "support/text.hpp"
#include "table/cell.hpp"

namespace inlier::table {
namespace {

using Style = Workbook::Style;

struct Relation {
  std::string kind;
  std::string member;
};
using Relations = std::map<std::string, Relation, std::less<>>;

void read_member(Zip& archive, const std::string& member, const XmlEvents& events) {
  Input input = archive.open(member);
  read_xml(input, events);
}

// By their ids. The package's own are those of "".
Relations relations_of(Zip& archive, const std::filesystem::path& member) {
  const std::filesystem::path folder = member.parent_path();
  const std::string list = folder / "_rels" / (member.filename().string() + ".rels");
  Relations relations;
  if (!archive.has(list)) return relations;
  read_member(archive, list, {[&](const Element& element) {
                const std::string_view type = element["Type"];
                relations[std::string(element["Id"])] = {
                    std::string(type.substr(type.rfind('/') + 1)),
                    (folder / element["Target"]).lexically_normal().relative_path()};
              }});
  return relations;
}

std::string member_of_kind(const Relations& relations, std::string_view kind) {
  for (const auto& [id, relation] : relations) {
    if (relation.kind == kind) return relation.member;
  }
  return "";
}

Style built_in_style(std::size_t id) {
  if ((id >= 18 && id <= 21) || id == 32 || id == 33 || id == 45 || id == 47) return Style::time;
  const bool is_date = (id >= 14 && id <= 22) || (id >= 27 && id <= 36) || (id >= 50 && id <= 58);
  return is_date ? Style::date : Style::number;
}

// Text in quotes or brackets is literal, a colour or a locale. [h] counts hours past a day.
Style style_of(std::string_view format) {
  const std::string code = lower_case(format);
  std::string letters;
  for (std::size_t i = 0; i < code.size(); ++i) {
    if (code[i] == '"' || code[i] == '[') {
      const std::size_t end = std::min(code.size(), code.find(code[i] == '"' ? '"' : ']', i + 1));
      if (code[i] == '[' && end > i + 1 && code.find_first_not_of("hms", i + 1) == end) {
        return Style::number;
      }
      i = end;
    } else if (code[i] == '\\' || code[i] == '_' || code[i] == '*') {
      ++i;
    } else {
      letters += code[i];
    }
  }
  const auto has = [&](const char* any) { return letters.find_first_of(any) != std::string::npos; };
  if (has("#?") || letters.starts_with('0') || letters.starts_with("standard")) {
    return Style::number;
  }
  if (has("yd")) return Style::date;
  if (has("hs")) return Style::time;
  return has("m") ? Style::date : Style::number;
}

std::vector<Style> read_styles(Zip& archive, const std::string& member) {
  std::vector<Style> styles;
  std::map<std::size_t, Style> custom;
  bool in_cell_formats = false;
  const auto open = [&](const Element& element) {
    const std::size_t id = parse_count(element["numFmtId"]).value_or(0);
    if (element.name == "numFmt") custom.emplace(id, style_of(element["formatCode"]));
    if (element.name == "cellXfs") in_cell_formats = true;
    if (element.name == "xf" && in_cell_formats) {
      styles.push_back(custom.contains(id) ? custom[id] : built_in_style(id));
    }
  };
  const auto close = [&](std::string_view name) { in_cell_formats &= name != "cellXfs"; };
  read_member(archive, member, {open, close});
  return styles;
}

// A string may be in several runs, and be followed by a guide to its sound.
std::vector<std::string> read_strings(Zip& archive, const std::string& member) {
  std::vector<std::string> strings;
  bool in_text = false;
  bool in_guide = false;
  const auto open = [&](const Element& element) {
    if (element.name == "si") strings.emplace_back();
    in_guide = in_guide || element.name == "rPh";
    in_text = element.name == "t" && !in_guide && !strings.empty();
  };
  const auto close = [&](std::string_view name) {
    in_text = false;
    in_guide = in_guide && name != "rPh";
  };
  const auto text = [&](std::string_view piece) {
    if (in_text) append_text(strings.back(), piece, archive.source());
  };
  read_member(archive, member, {open, close, text});
  return strings;
}

}  // namespace

Workbook Workbook::read(Zip& archive) {
  const std::string main = member_of_kind(relations_of(archive, ""), "officeDocument");
  Workbook book;
  const Relations relations = relations_of(archive, main);
  const auto open = [&](const Element& element) {
    if (element.name == "workbookPr" && !element["date1904"].empty()) {
      book.counts_from_1904 = element["date1904"] == "1" || element["date1904"] == "true";
    }
    const auto part = relations.find(element["id"]);
    if (element.name != "sheet" || part == relations.end() || part->second.kind != "worksheet") {
      return;
    }
    book.sheets.push_back({std::string(element["name"]), part->second.member,
                           !element["state"].empty() && element["state"] != "visible"});
  };
  if (main.ends_with(".xml")) read_member(archive, main, {open});
  if (book.sheets.empty()) {
    throw Error(archive.source() +
                " is a zip archive but no xlsx workbook. Unpack it, or if it is "
                "a spreadsheet of another kind, save it as xlsx or CSV.");
  }
  if (const std::string member = member_of_kind(relations, "styles"); !member.empty()) {
    book.styles = read_styles(archive, member);
  }
  if (const std::string member = member_of_kind(relations, "sharedStrings"); !member.empty()) {
    book.strings = read_strings(archive, member);
  }
  return book;
}

}  // namespace inlier::table
