#include "report/comparison_section.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/ranking.hpp"
#include "report/text_sections.hpp"
#include "support/numbers.hpp"

namespace inlier::report {

std::string short_name(const Comparison& comparison, const std::string& name) {
  const auto file_of = [](const std::string& path) {
    return std::filesystem::path(path).filename().string();
  };
  const auto alike = [&](const Comparison::Entry& entry) {
    return file_of(entry.name) == file_of(name);
  };
  return std::ranges::count_if(comparison.models, alike) == 1 ? file_of(name) : name;
}

Section ranking_section(const Comparison& comparison, bool brief) {
  const bool by_evidence = comparison.by_evidence;
  Cells header = {"", by_evidence ? "probability" : "weight", "LOO elpd", "difference",
                  "rows with k > 0.7"};
  if (by_evidence) header.insert(header.begin() + 1, {"log Z", "difference"});
  std::vector<Cells> rows = {header};
  double seconds = 0;
  for (const std::size_t i : analysis::ranked(comparison)) {
    const Comparison::Entry& entry = comparison.models[i];
    const auto behind = [&](const Difference& difference) {
      return rows.size() == 1 ? "" : with_error(difference.value, difference.error);
    };
    Cells cells = {brief ? short_name(comparison, entry.name) : entry.name,
                   plain(entry.probability, 3), with_error(entry.loo.elpd, entry.loo.error),
                   behind(entry.elpd_difference), std::to_string(entry.loo.unreliable_rows)};
    if (const std::optional<Evidence>& evidence = entry.fit.evidence()) {
      cells.insert(cells.begin() + 1,
                   {evidence->error > 0 ? with_error(evidence->log_z, evidence->error)
                                        : plain(evidence->log_z, 4),
                    behind(entry.log_z_difference)});
    }
    rows.push_back(std::move(cells));
    seconds += entry.fit.sampler().seconds;
  }
  return {fmt::format("Models, ranked by {}{}",
                      by_evidence ? "evidence" : "leave-one-out prediction (PSIS-LOO)",
                      brief ? "" : " (" + duration(seconds) + ")"),
          rows};
}

std::string_view verdict_line(const Comparison& comparison) {
  return comparison.verdict.ok ? "sound. Every fit passed its checks."
                               : "do not trust this comparison.";
}

}  // namespace inlier::report
