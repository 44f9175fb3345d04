#include "table/read_options.hpp"

#include <fmt/format.h>

#include <map>

#include "inlier/error.hpp"
#include "support/text.hpp"

namespace inlier::table {

char separator_named(const std::string& word) {
  const std::map<std::string, char> names = {{"comma", ','}, {"semicolon", ';'}, {"tab", '\t'},
                                             {"\\t", '\t'},  {"bar", '|'},       {"space", ' '}};
  if (const auto found = names.find(lower_case(word)); found != names.end()) return found->second;
  if (word.size() == 1) return word.front();
  throw Error("--separator: give one character, or tab or space");
}

void refuse_idle_options(const ReadOptions& options, std::string_view format,
                         const std::string& source) {
  if (options.member) return;
  const bool is_text = format == "delimited text";
  for (const auto& [idle, option] : {
           std::pair(!options.hdu.empty() && format != "FITS" && format != "VOTable", "--hdu"),
           std::pair(!options.sheet.empty() && format != "xlsx", "--sheet"),
           std::pair(options.separator && !is_text, "--separator"),
           std::pair(options.header && !is_text && format != "xlsx", "--header"),
       }) {
    if (idle) {
      throw Error(fmt::format("{} does not apply to {}, which is {}", option, source, format));
    }
  }
}

}  // namespace inlier::table
