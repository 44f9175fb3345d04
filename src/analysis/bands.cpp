#include "analysis/bands.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "analysis/count_search.hpp"
#include "analysis/summariser.hpp"
#include "graph/special.hpp"
#include "simd/sort.hpp"

namespace inlier::analysis {
namespace {

constexpr std::size_t fewest_normals = 8192;

}  // namespace

Bands::Bands(const model::Problem& problem, const model::Observation* observation,
             const model::DrawBatches& batches, double interval, const Workers& workers)
    : batches_(batches), workers_(workers), tail_((1 - interval) / 2), extended_(problem) {
  for (std::size_t i = 0; i < fewest_normals || i % batches.draws != 0; ++i) {
    normals_.push_back(graph::special::normal_quantile(model::spread_uniform(i)));
  }
  if (observation == nullptr) return;
  const graph::DistributionPtr good = observation->good_noise();
  const bool is_plain = observation->whole_curve().processes.empty();
  counts_ = good->discrete();
  graph::Expr value;
  const std::optional<graph::ScaledNormal> form = good->scaled_normal();
  is_variance_ = !is_plain && form && !form->variance_factor;
  if (form && is_variance_) {
    value = square(form->sd);
  } else if (counts_) {
    trials_.resize(problem.table.rows());
    value = exp(good->log_cdf(extended_.add_column({})));
    extended_.data.columns.back() = trials_;
  } else {
    value = good->draw(extended_.add_parameter(problem.dimension() + 1)) +
            (is_plain ? observation->curve : -observation->noise->location());
  }
  noise_ = compile(*problem.definition.graph, {.rows = {{0, value}}});
}

Band Bands::of_sample(std::span<double> values) const {
  if (std::ranges::any_of(values, [](double value) { return std::isnan(value); })) return {};
  simd::sort(values);
  return {quantile(values, tail_), quantile(values, 1 - tail_)};
}

Band Bands::of_normals(const model::CurveMoments& moments, std::size_t row,
                       std::span<const double> noises) const {
  const std::size_t draws = batches_.draws;
  const std::size_t copies = normals_.size() / draws;
  std::vector<double> values(normals_.size());
  for (std::size_t draw = 0; draw < draws; ++draw) {
    const std::size_t at = row * moments.draws + draw * moments.draws / draws;
    const double noise = noises.empty() ? 0 : noises[row * draws + draw];
    const double mean = moments.means[at] + (is_variance_ ? 0 : noise);
    const double sd = std::sqrt(moments.variances[at] + (is_variance_ ? noise : 0));
    for (std::size_t i = draw * copies; i < (draw + 1) * copies; ++i) {
      values[i] = mean + sd * normals_[i];
    }
  }
  return of_sample(values);
}

Band Bands::of_curve(const model::CurveMoments& moments, std::size_t row) const {
  if (!moments.variances.empty()) return of_normals(moments, row, {});
  const std::span own = std::span(moments.means).subspan(row * moments.draws, moments.draws);
  std::vector<double> values(own.begin(), own.end());
  return of_sample(values);
}

std::vector<double> Bands::count_quantiles(const simd::Rows& rows,
                                           const model::CurveMoments& moments,
                                           double probability) const {
  std::vector<CountSearch> searches;
  for (std::size_t i = 0; i < rows.count; ++i) {
    const auto [mean, sd] = moments.mean_and_sd(i);
    searches.emplace_back(probability, mean, std::sqrt(mean + sd * sd));
  }
  std::vector<double> found(rows.count);
  for (int step = 0;
       step < CountSearch::most_steps && std::ranges::any_of(searches, &CountSearch::open);
       ++step) {
    for (std::size_t i = 0; i < rows.count; ++i) trials_[rows[i]] = searches[i].trial();
    const std::vector<double> cdfs =
        values_by_draw(noise_, extended_.data, rows, batches_, workers_);
    for (std::size_t i = 0; i < rows.count; ++i) {
      searches[i].answer(spread(std::span(cdfs).subspan(i * batches_.draws, batches_.draws)).mean);
    }
  }
  std::ranges::transform(searches, found.begin(), &CountSearch::found);
  return found;
}

std::vector<Band> Bands::of_new_points(const simd::Rows& rows,
                                       const model::CurveMoments& moments) const {
  std::vector<Band> bands(rows.count);
  if (counts_) {
    const std::vector<double> lows = count_quantiles(rows, moments, tail_);
    const std::vector<double> highs = count_quantiles(rows, moments, 1 - tail_);
    for (std::size_t i = 0; i < rows.count; ++i) bands[i] = {lows[i], highs[i]};
    return bands;
  }
  std::vector<double> values = values_by_draw(noise_, extended_.data, rows, batches_, workers_);
  for (std::size_t i = 0; i < rows.count; ++i) {
    bands[i] = moments.variances.empty()
                   ? of_sample(std::span(values).subspan(i * moments.draws, moments.draws))
                   : of_normals(moments, i, values);
  }
  return bands;
}

}  // namespace inlier::analysis
