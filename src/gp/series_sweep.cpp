// The sweep of Gerlach, Carter and Kohn (2000): a backward pass gathers what the later rows say of
// each state, and the forward filter meets it there.
#include "gp/kalman.hpp"
#include "simd/widened.hpp"

namespace inlier::gp {
namespace {

using simd::longest_tile;

template <std::size_t n>
class SeriesSweep : public Sweep {
 public:
  SeriesSweep(simd::RowStream& rows, std::vector<double>& memory) : rows_(rows), memory_(memory) {}

  void begin_pass() override {
    simd::widened<n>([this] { gather_later(); });
  }
  Cavity cavity(std::size_t row) override {
    return simd::widened<n>([&] { return meet(row); });
  }

  [[gnu::flatten]] void settle(std::size_t /*row*/, RowNoise noise) override {
    if (!std::isinf(noise.variance)) belief_ = Innovation(belief_, h_, noise).added_to(belief_);
  }

  double log_density(std::size_t first, std::span<const RowNoise> run) override {
    Moments<n> belief = belief_;
    double twice = 0;
    for (std::size_t i = 0; i < run.size(); ++i) {
      const SeriesRow<n> own = at(first + i);
      belief = belief.through(own.f);
      const Innovation news(belief, own.h, run[i]);
      belief = news.added_to(belief);
      twice -= std::log(news.variance) + news.error * news.error * news.precision;
    }
    const auto later = Moments<n>::from(place_of(first + run.size() - 1));
    const Small<n> covariance = Small<n>::identity() - belief.matrix;
    const Small<n, 1> slope = later.vector - later.matrix * belief.vector;
    Small<n, 1> shift = covariance * slope;
    twice -= std::log(solve(Small<n>::identity() + covariance * later.matrix, shift));
    return 0.5 * (twice + dot(belief.vector, later.vector + slope) + dot(slope, shift));
  }

  void replace(std::size_t first, std::span<const RowNoise> run) override {
    for (std::size_t i = run.size() - 1; i > 0; --i) {
      SeriesRow<n> own = at(first + i);
      own.noise = run[i];
      step_back(own, Moments<n>::from(place_of(first + i))).keep(place_of(first + i - 1));
    }
  }

 private:
  void gather_later() {
    const simd::RowProgram& program = rows_.program();
    memory_.resize(program.rows() * Moments<n>::numbers);
    Moments<n> later{};
    for (std::size_t tile = program.tiles(); tile-- > 0;) {
      const double* const* outputs = outputs_ = rows_.load(loaded_ = tile);
      for (std::size_t i = program.rows_in(tile); i-- > 0;) {
        later.keep(place_of(tile * longest_tile + i));
        later = step_back({outputs, i}, later);
      }
    }
    belief_ = {};
  }

  // With the covariance P from the earlier rows, all others leave (I + P·Ω)⁻¹P.
  Cavity meet(std::size_t row) {
    const SeriesRow<n> own = at(row);
    const auto later = Moments<n>::from(place_of(row));
    const Moments<n> belief = belief_ = belief_.through(own.f);
    h_ = own.h;
    const Small<n> covariance = Small<n>::identity() - belief.matrix;
    Small<n, 1> cross = covariance * own.h;
    solve(Small<n>::identity() + covariance * later.matrix, cross);
    return {dot(own.h, belief.vector) + dot(cross, later.vector - later.matrix * belief.vector),
            std::max(dot(own.h, cross), 0.0)};
  }

  /// Of μ and Ω: the rows after this one have the likelihood exp(μᵀx − xᵀΩx/2) of its state.
  double* place_of(std::size_t row) { return &memory_[row * Moments<n>::numbers]; }

  SeriesRow<n> at(std::size_t row) {
    if (row / longest_tile != loaded_) outputs_ = rows_.load(loaded_ = row / longest_tile);
    return {outputs_, row % longest_tile};
  }

  // With W and w including the row, Ω ← Fᵀ(I + W·Q)⁻¹W·F and μ ← Fᵀ(I + W·Q)⁻¹w.
  static Moments<n> step_back(const SeriesRow<n>& row, Moments<n> later) {
    if (!std::isinf(row.noise.variance)) {
      const Small<n, 1> weighted = (1 / row.noise.variance) * row.h;
      later = {later.vector + row.noise.residual * weighted,
               later.matrix + weighted * row.h.transposed()};
    }
    const Small<n> fresh = Small<n>::identity() - row.f * row.f.transposed();
    solve(Small<n>::identity() + later.matrix * fresh, later.matrix, later.vector);
    return later.through(row.f.transposed());
  }

  simd::RowStream& rows_;
  std::vector<double>& memory_;
  std::size_t loaded_ = 0;
  const double* const* outputs_ = nullptr;
  Moments<n> belief_{};
  Small<n, 1> h_{};
};

}  // namespace

std::unique_ptr<Sweep> series_sweep(simd::RowStream& rows, std::size_t state,
                                    std::vector<double>& memory) {
  return with_state_size(state, [&](auto n) -> std::unique_ptr<Sweep> {
    return std::make_unique<SeriesSweep<n>>(rows, memory);
  });
}

}  // namespace inlier::gp
