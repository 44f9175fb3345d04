#include "report/catalogue_report.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <ranges>

#include "analysis/summariser.hpp"
#include "figure/labels.hpp"
#include "figure/page.hpp"
#include "figure/smoothing.hpp"
#include "figure/spread.hpp"
#include "inlier/error.hpp"
#include "report/text_sections.hpp"
#include "report/text_table.hpp"
#include "support/numbers.hpp"
#include "support/text.hpp"

namespace inlier {
namespace report {
namespace {

constexpr std::string_view spread_file = "figures/spread.svg";
constexpr std::size_t examples_in_text = 5;
constexpr std::size_t notes_shown = 6;

double typical_error(const Catalogue::Spread& spread) {
  std::vector<double> sds = spread.sds;
  std::erase_if(sds, [](double sd) { return !std::isfinite(sd); });
  return sds.empty() ? 0 : analysis::quantile(figure::sorted_copy(sds), 0.5);
}

std::string groups_line(const Catalogue& catalogue) {
  return printable(fmt::format("{}: {} by {}", catalogue.source, counted(catalogue.groups, "group"),
                               fmt::join(catalogue.by, ", ")));
}

std::string tally_line(const Catalogue& catalogue) {
  const std::string retried =
      catalogue.retried == 0
          ? ""
          : fmt::format(" {} had to be tried again.", counted(catalogue.retried, "group"));
  if (catalogue.ok()) return "sound. Every group passed its checks." + retried;
  return fmt::format("{} sound, {} not to be trusted, {} not fitted.{}", catalogue.sound,
                     catalogue.untrusted, catalogue.failed, retried);
}

std::vector<Section> sections_of(const Catalogue& catalogue) {
  std::vector<Section> sections;
  if (!catalogue.wins.empty()) {
    sections.push_back({"The model that ranks first", {{"", "sound groups"}}});
    for (const auto& [name, groups] : catalogue.wins) {
      sections.back().rows.push_back({name, std::to_string(groups)});
    }
  }
  if (catalogue.spreads.empty()) return sections;
  sections.push_back({"Parameters over the sound groups",
                      {{"", "5%", "median", "95%", "typical error", "groups"}}});
  for (const Catalogue::Spread& spread : catalogue.spreads) {
    const std::vector<double> sorted = figure::sorted_copy(spread.means);
    const double error = typical_error(spread);
    const auto at = [&](double share) { return analysis::quantile(sorted, share); };
    const double detail = std::max(error, (at(0.75) - at(0.25)) / 10);
    sections.back().rows.push_back({spread.name, resolved(at(0.05), detail),
                                    resolved(at(0.5), detail), resolved(at(0.95), detail),
                                    resolved_error(at(0.5), error), std::to_string(spread.groups)});
  }
  return sections;
}

std::string title_of(const Catalogue::Remark& concern) {
  return fmt::format("{}: {}", concern.title, counted(concern.groups, "group"));
}

std::vector<std::string> notes_of(const Catalogue& catalogue) {
  std::vector<std::string> notes;
  for (const std::string& note : catalogue.notes) notes.push_back("Note: " + note);
  for (const Catalogue::Remark& remark : catalogue.remarks | std::views::take(notes_shown)) {
    notes.push_back(fmt::format("Note, {} times, as for {}: {}", remark.groups,
                                printable(remark.examples.front().first), remark.title));
    if (remark.groups == 1) {
      notes.back() =
          fmt::format("Note for {}: {}", printable(remark.examples.front().first), remark.title);
    }
  }
  return notes;
}

std::vector<figure::Population> populations_of(const Catalogue& catalogue) {
  const std::vector<std::string>& wanted = catalogue.figures.parameters;
  std::vector<figure::Population> populations;
  for (const Catalogue::Spread& spread : catalogue.spreads) {
    const std::string vector = spread.name.substr(0, spread.name.find('['));
    if (wanted.empty() || std::ranges::contains(wanted, spread.name) ||
        std::ranges::contains(wanted, vector)) {
      populations.push_back({figure::label_for(spread.name, catalogue.figures.labels),
                             figure::sorted_copy(spread.means), typical_error(spread)});
    }
  }
  return populations;
}

void add_concerns(const Catalogue& catalogue, figure::Page& page) {
  page.section("Groups that need a look");
  if (catalogue.concerns.empty()) page.paragraph("None does.");
  for (const Catalogue::Remark& concern : catalogue.concerns) {
    page.paragraph(title_of(concern));
    std::string lines;
    for (const auto& [label, text] : concern.examples)
      lines += fmt::format("{}: {}\n", label, text);
    if (concern.groups > concern.examples.size()) {
      lines += fmt::format("… and {} more in the table of results\n",
                           concern.groups - concern.examples.size());
    }
    page.listing(lines);
  }
}

}  // namespace

std::vector<std::string> catalogue_paths() {
  return {std::string(page_file), std::string(spread_file)};
}

Files catalogue_files(const Catalogue& catalogue) {
  Files files;
  figure::Page page("Catalogue of " + std::filesystem::path(catalogue.source).filename().string(),
                    groups_line(catalogue));
  page.verdict(catalogue.ok(), tally_line(catalogue), notes_of(catalogue));
  for (const Section& section : sections_of(catalogue)) {
    page.section(section.title);
    page.table(section.rows);
  }
  if (const auto populations = populations_of(catalogue); !populations.empty()) {
    const Figure figure = figure::spread_figure(populations);
    page.add(figure);
    files[std::string(spread_file)] = figure.svg();
  }
  add_concerns(catalogue, page);
  page.section("One group's full report");
  const std::string& command = catalogue.figures.command;
  page.paragraph(
      "This fits a group again, to the same draws, and keeps them all with its figures.");
  page.listing(command.empty() ? "catalogue.group(LABEL).save(FOLDER)"
                               : command + " --group LABEL");
  page.section(catalogue.models.size() == 1 ? "Model" : "Models");
  for (const std::string& model : catalogue.models) page.listing(model);
  page.section("How it was made");
  page.listing(command);
  page.paragraph(fmt::format("inlier {}, with seed {}.", catalogue.version, catalogue.seed));
  files[std::string(page_file)] = page.html();
  return files;
}

}  // namespace report

Figure Catalogue::figure() const {
  const std::vector<figure::Population> populations = report::populations_of(*this);
  if (populations.empty()) throw Error("no sound group has a parameter to draw");
  return figure::spread_figure(populations);
}

std::string Catalogue::summary() const {
  std::string text = report::groups_line(*this);
  if (resumed > 0) text += fmt::format(", {} of them finished earlier", resumed);
  text += models.size() == 1 ? "\n\nModel\n" : "\n\nModels\n";
  for (const std::string& model : models) {
    text += (&model == models.data() ? "" : "\n") + report::indented(model);
  }
  for (const report::Section& section : report::sections_of(*this)) {
    text += fmt::format("\n{}\n{}", section.title, report::aligned(section.rows));
  }
  for (const Remark& concern : concerns) {
    text += fmt::format("\n{}\n", report::title_of(concern));
    for (const auto& [label, own] : concern.examples | std::views::take(report::examples_in_text)) {
      text += report::indented(fmt::format("{}: {}\n", printable(label), own));
    }
  }
  text += fmt::format("\nVerdict: {}\n", report::tally_line(*this));
  for (const std::string& note : report::notes_of(*this)) text += report::indented(note + "\n");
  return text;
}

}  // namespace inlier
