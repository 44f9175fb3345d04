// Catalogues drawn from the priors of line_global.inlier, so that its intervals must cover.
#pragma once

#include <fmt/format.h>

#include <array>
#include <map>
#include <sstream>

#include "helpers.hpp"
#include "support/random.hpp"

namespace inlier::test {

struct Survey {
  /// Group g is labelled g, and has from `fewest` to `most` rows.
  Survey(std::size_t groups, std::size_t fewest, std::size_t most) {
    for (std::size_t group = 0; group < groups; ++group) {
      sampling::Random random(7, sampling::Purpose::bootstrap, group);
      const auto [alpha, beta, sigma_out, frac] =
          truths.emplace_back(std::array{100 * random.uniform(), 100 * random.uniform(),
                                         100 * std::abs(random.normal()), 0.5 * random.uniform()});
      for (std::size_t left = fewest + random() % (most - fewest + 1); left > 0; --left) {
        const double x = 10 * random.uniform();
        const double error = 1 + 2 * random.uniform();
        const double sd = random.uniform() < frac ? sigma_out : error;
        lines.push_back(
            fmt::format("{},{},{},{}", group, x, alpha * x + beta + sd * random.normal(), error));
      }
    }
  }

  Survey& shuffle() {
    std::ranges::shuffle(lines, sampling::Random(1, sampling::Purpose::bootstrap));
    return *this;
  }
  [[nodiscard]] std::string csv() const {
    std::string text = "star,x,y,yerr\n";
    for (const std::string& line : lines) text += line + '\n';
    return text;
  }
  [[nodiscard]] Groups groups() const { return Groups::by(table_of(csv()), {"star"}); }

  std::vector<std::array<double, 4>> truths;
  std::vector<std::string> lines;
};

struct Fitted {
  Fitted(const Groups& groups, const std::vector<Model>& models, const Options& options = {},
         CatalogueOptions settings = {}) {
    std::ostringstream table;
    settings.csv = &table;
    settings.each_group = [&](const GroupResult& result) { results.push_back(result); };
    catalogue = fit_groups(groups, models, options, settings);
    csv = table.str();
  }

  /// Its line of the table.
  [[nodiscard]] std::string line_of(const std::string& label) const {
    const std::size_t start = csv.find('\n' + label + ',') + 1;
    return start == 0 ? "no " + label : csv.substr(start, csv.find('\n', start) - start);
  }

  Catalogue catalogue;
  std::vector<GroupResult> results;
  std::string csv;
};

}  // namespace inlier::test
