#include "report/variables.hpp"

#include <fmt/format.h>

#include <Eigen/Core>
#include <algorithm>
#include <cmath>
#include <map>

#include "figure/lettering.hpp"

namespace inlier::report {
namespace {

using Indices = std::vector<std::size_t>;

constexpr std::size_t most_in_corner = 8;
constexpr std::size_t most_in_trace = 10;
constexpr std::size_t most_asked_for = 20;
constexpr std::size_t most_correlated = 300;
constexpr std::size_t draws_for_correlation = 1000;

// A parameter that never moved is worth seeing; a named constant is not.
bool worth_showing(const Estimate& estimate) {
  return std::isfinite(estimate.sd) && (!estimate.derived || estimate.q84 > estimate.q16);
}

enum class Rank : std::uint8_t { single, in_short_vector, derived, in_long_vector, of_row };

std::vector<Rank> ranks_of(const Fit::Contents& fit) {
  std::map<std::string_view, std::size_t> lengths;
  for (const Estimate& estimate : fit.parameters) ++lengths[estimate.vector];
  const auto rank_of = [&](const Estimate& estimate) {
    if (std::ranges::contains(fit.row_parameters, estimate.vector)) return Rank::of_row;
    if (!estimate.vector.empty() && lengths[estimate.vector] > most_in_corner) {
      return Rank::in_long_vector;
    }
    if (estimate.derived) return Rank::derived;
    return estimate.vector.empty() ? Rank::single : Rank::in_short_vector;
  };
  std::vector<Rank> ranks;
  std::ranges::transform(fit.parameters, std::back_inserter(ranks), rank_of);
  return ranks;
}

// Panels would cut the middle out of long names, which may be all that tells them apart. So a
// vector and its index are shortened each by itself, and names that still look alike are numbered.
std::vector<figure::Text> labels_of(const Subject& subject, const Indices& chosen) {
  constexpr double room = 280;
  const auto within = [](const figure::Text& text, double width) {
    return shortened(text, figure::title_size, width);
  };
  std::vector<figure::Text> labels;
  for (const std::size_t i : chosen) {
    const Estimate& estimate = subject.fit.parameters[i];
    figure::Text label = subject.label(estimate.name);
    if (!estimate.vector.empty() && width_of(label, figure::title_size) > room) {
      label = within(subject.label(estimate.vector), 0.4 * room) + figure::plain(" ") +
              within(figure::plain(estimate.name.substr(estimate.vector.size())), 0.5 * room);
    }
    labels.push_back(within(label, room));
  }
  const std::vector<figure::Text> plain = labels;
  for (std::size_t i = 0; i < labels.size(); ++i) {
    if (std::ranges::count(plain, plain[i]) > 1) {
      labels[i] = plain[i] + figure::plain(fmt::format(" #{}", chosen[i] + 1));
    }
  }
  return labels;
}

Indices asked_for(const Subject& subject) {
  Indices chosen;
  for (const std::string& name : subject.options.parameters) {
    for (std::size_t i = 0; i < subject.fit.parameters.size() && chosen.size() <= most_asked_for;
         ++i) {
      const Estimate& estimate = subject.fit.parameters[i];
      if ((estimate.name == name || estimate.vector == name) && std::isfinite(estimate.sd) &&
          !std::ranges::contains(chosen, i)) {
        chosen.push_back(i);
      }
    }
  }
  return chosen;
}

// Each one's strongest with any other.
std::vector<double> correlations(const Fit::Contents& fit, const Indices& candidates) {
  const std::size_t all = fit.statistics.size();
  const std::size_t count = std::min(all, draws_for_correlation);
  Eigen::MatrixXd scores(count, candidates.size());
  for (Eigen::Index j = 0; j < scores.cols(); ++j) {
    const std::vector<double>& draws = fit.draws[candidates[static_cast<std::size_t>(j)]];
    for (std::size_t i = 0; i < count; ++i) {
      scores(static_cast<Eigen::Index>(i), j) = draws[i * all / count];
    }
    scores.col(j).array() -= scores.col(j).mean();
    scores.col(j).stableNormalize();
  }
  std::vector<double> strongest(candidates.size());
  for (Eigen::Index j = 0; j < scores.cols(); ++j) {
    for (Eigen::Index k = 0; k < j; ++k) {
      const double strength = std::abs(scores.col(j).dot(scores.col(k)));
      for (const Eigen::Index i : {j, k}) {
        strongest[static_cast<std::size_t>(i)] =
            std::max(strongest[static_cast<std::size_t>(i)], strength);
      }
    }
  }
  return strongest;
}

/// Keeps the `most` with the least keys, in their order.
template <typename Key>
void keep_least(Indices& indices, std::size_t most, Key key) {
  std::ranges::stable_sort(indices, {}, key);
  indices.resize(std::min(indices.size(), most));
  std::ranges::sort(indices);
}

template <typename Choose>
Selection select(const Subject& subject, std::string_view criterion, Choose choose) {
  const Fit::Contents& fit = subject.fit;
  Selection selection;
  Indices chosen = asked_for(subject);
  if (chosen.size() > most_asked_for) {
    chosen.resize(most_asked_for);
    selection.note = fmt::format(" It shows the first {} of those asked for.", most_asked_for);
  } else if (chosen.empty()) {
    for (std::size_t i = 0; i < fit.parameters.size(); ++i) {
      if (worth_showing(fit.parameters[i])) chosen.push_back(i);
    }
    const std::size_t all = chosen.size();
    choose(chosen);
    if (chosen.size() < all) {
      selection.note = fmt::format(" It shows {} of {}: {}. --parameters picks others.",
                                   chosen.size(), all, criterion);
    }
  }
  const std::vector<figure::Text> labels = labels_of(subject, chosen);
  for (const std::size_t i : chosen) {
    const Estimate& estimate = fit.parameters[i];
    selection.variables.push_back({labels[selection.variables.size()], fit.draws[i], estimate.r_hat,
                                   std::min(estimate.ess_bulk, estimate.ess_tail)});
  }
  return selection;
}

}  // namespace

bool has_variables(const Fit::Contents& fit) {
  return std::ranges::any_of(fit.parameters, worth_showing);
}

Selection for_corner(const Subject& subject) {
  const Fit::Contents& fit = subject.fit;
  return select(subject, "single parameters first, then the most correlated", [&](Indices& chosen) {
    const std::vector<Rank> ranks = ranks_of(fit);
    const auto rank = [&](std::size_t i) { return ranks[i]; };
    const auto of_rows = [&](std::size_t i) { return rank(i) == Rank::of_row; };
    if (!std::ranges::all_of(chosen, of_rows)) std::erase_if(chosen, of_rows);
    if (chosen.size() <= most_in_corner) return;
    keep_least(chosen, most_correlated, rank);
    const std::vector<double> strongest = correlations(fit, chosen);
    std::map<std::size_t, double> strength;
    for (std::size_t i = 0; i < chosen.size(); ++i) strength[chosen[i]] = strongest[i];
    keep_least(chosen, most_in_corner,
               [&](std::size_t i) { return std::pair(rank(i), -strength[i]); });
  });
}

Selection for_trace(const Subject& subject) {
  const Fit::Contents& fit = subject.fit;
  return select(subject, "any with a high R-hat, then single parameters, then the lowest ESS",
                [&](Indices& chosen) {
                  const std::vector<Rank> ranks = ranks_of(fit);
                  keep_least(chosen, most_in_trace, [&](std::size_t i) {
                    const Estimate& estimate = fit.parameters[i];
                    const double ess =
                        std::fmin(std::fmin(estimate.ess_bulk, estimate.ess_tail), HUGE_VAL);
                    return std::tuple(estimate.r_hat > 1.03 ? 0 : 1, ranks[i] != Rank::single, ess);
                  });
                });
}

}  // namespace inlier::report
