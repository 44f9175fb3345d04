// The filter's log density, and its derivatives by running the filter backward.
#include "gp/kalman.hpp"
#include "gp/log_sum.hpp"
#include "simd/widened.hpp"

namespace inlier::gp {
namespace {

// `kept` is null, or receives the belief that each row starts from.
template <std::size_t n>
double filter(simd::RowStream& rows, double* kept) {
  const simd::RowProgram& program = rows.program();
  Moments<n> belief{};
  double sum = static_cast<double>(program.rows()) * log_two_pi;
  std::array<double, simd::longest_tile> variances;
  for (std::size_t tile = 0; tile < program.tiles(); ++tile) {
    const double* const* outputs = rows.load(tile);
    const std::size_t count = program.rows_in(tile);
    double tile_sum = 0;
    for (std::size_t i = 0; i < count; ++i) {
      if (kept != nullptr) belief.keep(std::exchange(kept, kept + Moments<n>::numbers));
      const SeriesRow<n> row(outputs, i);
      belief = belief.through(row.f);
      const Innovation news(belief, row.h, row.noise);
      belief = news.added_to(belief);
      variances[i] = news.variance;
      tile_sum +=
          news.error * news.error * news.precision - 2 * outputs[SeriesOutput::log_weight][i];
    }
    // A call within the loop above, however rare, would keep the belief out of the registers.
    LogSum logarithms;
    for (std::size_t i = 0; i < count; ++i) logarithms.add(variances[i]);
    sum += tile_sum + logarithms.total();
  }
  return -0.5 * sum;
}

// From the derivatives by the belief after a row, gives those by the belief before it.
template <std::size_t n>
Moments<n> step_back(const SeriesRow<n>& row, const Moments<n>& before, const Moments<n>& by_after,
                     double* const* adjoints, std::size_t i) {
  const Moments<n> belief = before.through(row.f);
  const Innovation news(belief, row.h, row.noise);
  const double pull = news.error * news.precision;
  const Small<n, 1> gain = news.precision * news.cross;
  const Small<n, 1> through_matrix = by_after.matrix * gain;
  const double through_vector = dot(gain, by_after.vector);
  const double by_error = through_vector - pull;
  const double by_variance =
      0.5 * (pull * pull - news.precision) - pull * through_vector - dot(gain, through_matrix);
  const Small<n, 1> by_cross = pull * by_after.vector + 2 * through_matrix + by_variance * row.h;
  const Small<n, 1> by_h =
      by_variance * news.cross - by_error * belief.vector + by_cross - belief.matrix * by_cross;
  const Small<n> lopsided = by_cross * (0.5 * row.h).transposed();
  const Moments<n> by_belief{by_after.vector - by_error * row.h,
                             by_after.matrix - (lopsided + lopsided.transposed())};
  const Small<n> by_f = by_belief.vector * before.vector.transposed() +
                        2 * (by_belief.matrix * (row.f * before.matrix));

  adjoints[SeriesOutput::residual][i] = by_error;
  adjoints[SeriesOutput::noise_variance][i] = by_variance;
  adjoints[SeriesOutput::log_weight][i] = 1;
  double* const* next = adjoints + SeriesOutput::first_loading;
  for (const double entry : by_h.entries) (*next++)[i] = entry;
  for (const double entry : by_f.entries) (*next++)[i] = entry;
  return by_belief.through(row.f.transposed());
}

template <std::size_t n>
void pull_back(simd::RowStream& rows, const double* end_of_kept) {
  Moments<n> by_belief{};
  for (std::size_t tile = rows.program().tiles(); tile-- > 0;) {
    const double* const* outputs = rows.load(tile);
    for (std::size_t i = rows.program().rows_in(tile); i-- > 0;) {
      end_of_kept -= Moments<n>::numbers;
      by_belief =
          step_back<n>({outputs, i}, Moments<n>::from(end_of_kept), by_belief, rows.adjoints(), i);
    }
    rows.pull_back(tile);
  }
}

}  // namespace

double series_log_density(simd::RowStream& rows, std::size_t state, std::vector<double>* memory) {
  if (memory != nullptr) memory->resize(rows.program().rows() * series_memory(state));
  return with_state_size(state, [&](auto n) {
    constexpr std::size_t size = decltype(n)::value;
    double* kept = memory == nullptr ? nullptr : memory->data();
    const double value = simd::widened<size>([&] { return filter<size>(rows, kept); });
    if (kept != nullptr) simd::widened<size>([&] { pull_back<size>(rows, kept + memory->size()); });
    return value;
  });
}

}  // namespace inlier::gp
