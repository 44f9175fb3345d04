#include "sample/importance.hpp"

#include <algorithm>
#include <cmath>

#include "sample/clusters.hpp"
#include "sample/pareto.hpp"

namespace inlier::sampling {
namespace {

// The prior's share bounds every weight by the likelihood.
constexpr double prior_share = 0.05;
constexpr double tempered_share = 0.2;
constexpr double tempering = 0.4;
constexpr double peaks_share = 0.05;
// This much is spread evenly over the blobs, since a light one's weight is the least certain.
constexpr double even_share = 0.15;
constexpr double overlap_of_blobs = 0.23;
constexpr int refits = 3;
constexpr Index chunk = 512;
constexpr Index fewest_draws = 8 * chunk;
constexpr double draws_per_blob = 256;
constexpr double least_freedom = 4;
constexpr Index most_at_once = 256 * chunk;
constexpr Index most_kept_numbers = 8'000'000;
constexpr int most_stages = 8;
constexpr double comfortable_k = 0.5;

Index points_to_fit(Index dimension) { return 1500 + 400 * dimension; }

/// Draws from one frozen proposal.
class Stage {
 public:
  Stage(const Integrand& integrand, Mixture mixture)
      : integrand_(integrand), mixture_(std::move(mixture)) {}

  void draw(Index count, std::uint64_t seed, std::uint64_t& streams, const Workers& workers) {
    const auto chunks = static_cast<std::size_t>((count + chunk - 1) / chunk);
    const Index first = size();
    log_weights_.conservativeResize(first + static_cast<Index>(chunks) * chunk);
    std::vector<Batch> batches(chunks);
    workers.for_each(chunks, chunk * (integrand_.shape().nanoseconds + 200), [&](std::size_t i) {
      Random random(seed, Purpose::importance, streams + i);
      batches[i] = evaluated(integrand_, propose(random), workers);
      log_weights_.segment(first + static_cast<Index>(i) * chunk, chunk) = weigh(batches[i]);
    });
    streams += chunks;
    for (Batch& batch : batches) {
      if (std::ssize(kept_) * batch.points.size() < most_kept_numbers) {
        kept_.push_back(std::move(batch));
      }
    }
    const Vector weights = relative_to_largest(log_weights_);
    const bool any = weights.sum() > 0;
    effective_ = any ? effective_size(weights) : 1;
    // Only the variance within a blob is left, and neighbours in a chunk share their blob.
    const double steps = (weights.tail(size() - 1) - weights.head(size() - 1)).squaredNorm();
    error_ = any ? std::sqrt(steps / 2) / weights.sum() : 1;
  }

  [[nodiscard]] Index size() const { return log_weights_.size(); }
  [[nodiscard]] double efficiency() const { return effective_ / static_cast<double>(size()); }
  /// In all, at this efficiency.
  [[nodiscard]] double draws_needed(const ImportanceSettings& settings) const {
    return std::max(static_cast<double>(size()) * std::pow(error_ / settings.target_error, 2),
                    settings.least_ess / efficiency());
  }

  ImportanceRun result() && {
    const auto count = static_cast<double>(size());
    ImportanceRun run{.log_z = log_sum_exp(log_weights_) - std::log(count),
                      .error = error_,
                      .posterior = {Batch::joined(kept_)}};
    Vector weights = relative_to_largest(log_weights_);
    run.pareto_k = pareto_smooth(weights);
    weights.conservativeResize(run.posterior.batch.size());
    if (weights.sum() > 0) weights *= effective_size(weights) / weights.sum();
    run.posterior.weights = std::move(weights);
    return run;
  }

 private:
  // The prior and each blob, in turn, get their shares of a chunk to within one draw.
  Points propose(Random& random) const {
    const Eigen::ArrayXd choices =
        (Eigen::ArrayXd::LinSpaced(chunk, 0, chunk - 1) + random.uniform()) / chunk;
    const Index from_prior = (choices < prior_share).count();
    Points points(chunk, integrand_.shape().dimension);
    points.topRows(from_prior) = integrand_.draw_prior(from_prior, random);
    points.bottomRows(chunk - from_prior) =
        mixture_.draw((choices.tail(chunk - from_prior) - prior_share) / (1 - prior_share), random);
    return points;
  }

  // L·π/(share·π + (1 − share)·q).
  [[nodiscard]] Vector weigh(const Batch& batch) const {
    const Eigen::ArrayXd excess = mixture_.at(batch.points).logarithms - batch.log_prior;
    const Eigen::ArrayXd larger = excess.max(0);
    const Eigen::ArrayXd weights =
        batch.log_likelihood.array() - larger -
        (prior_share * (-larger).exp() + (1 - prior_share) * (excess - larger).exp()).log();
    return (batch.log_likelihood.array() > minus_infinity).select(weights, minus_infinity);
  }

  const Integrand& integrand_;
  Mixture mixture_;
  Vector log_weights_;
  std::vector<Batch> kept_;  ///< The first draws.
  double effective_ = 1;
  double error_ = 1;
};

// Each counts by its effective size.
Weighted pooled(const Weighted& a, const Weighted& b, Random& random) {
  Weighted both{Batch::joined(std::array{a.batch, b.batch}),
                Vector(a.weights.size() + b.weights.size())};
  both.weights << a.weights, b.weights;
  return both.thinned(4 * points_to_fit(a.batch.points.cols()), random);
}

// Around the posterior under a power of the likelihood, which is wider only in the directions that
// the data constrain, and gives a light mode more weight. A t's tails widen all directions at once.
std::vector<Blob> tempered_blobs(const Weighted& posterior, Random& random) {
  const Vector weights = relative_to_largest(
      posterior.weights.array().log() + (tempering - 1) * posterior.batch.log_likelihood.array());
  const Weighted wide{posterior.batch, weights * (posterior.weights.sum() / weights.sum())};
  const auto [batch, kept] = wide.thinned(points_to_fit(wide.batch.points.cols()) / 2, random);
  Mixture mixture{cut_into_blobs(batch.points, kept, overlap_of_blobs / 2)};
  mixture.normalise();
  for (Blob& blob : mixture.blobs) blob.weight *= tempered_share;
  return mixture.blobs;
}

// Only those that the mixture would seldom reach.
void add_peaks(Mixture& mixture, std::span<const Blob> peaks) {
  Mixture all{{peaks.begin(), peaks.end()}};
  all.normalise();
  std::vector<Blob> missing;
  for (const Blob& peak : all.blobs) {
    const Points centre = peak.mean.transpose();
    const double wanted = Mixture{{peak}, mixture.freedom}.at(centre).logarithms[0];
    if (mixture.at(centre).logarithms[0] < wanted - 2) missing.push_back(peak);
  }
  for (Blob& peak : missing) {
    peak.weight = 4 * peaks_share * peak.weight + peaks_share / static_cast<double>(missing.size());
    mixture.blobs.push_back(std::move(peak));
  }
  mixture.normalise();
}

}  // namespace

Mixture mixture_around(const Weighted& posterior, Random& random) {
  const Index size = posterior.batch.points.cols();
  const auto [batch, weights] = posterior.thinned(points_to_fit(size), random);
  // Heavy tails cost more in more dimensions.
  Mixture mixture{cut_into_blobs(batch.points, weights, overlap_of_blobs),
                  3 + static_cast<double>(size)};
  mixture.normalise();
  for (int i = 0; i < refits && mixture.blobs.size() > 1; ++i) {
    refit(mixture, batch.points, weights);
  }
  for (Blob& blob : mixture.blobs) {
    blob.weight += even_share / static_cast<double>(mixture.blobs.size());
  }
  mixture.normalise();
  return mixture;
}

ImportanceRun importance_sampling(const Integrand& integrand, const Weighted& posterior,
                                  const ImportanceSettings& settings, const Workers& workers) {
  Random random(settings.seed, Purpose::importance);
  std::uint64_t streams = 1;
  const std::vector<Blob> wide = tempered_blobs(posterior, random);
  Weighted pool = posterior;
  ImportanceRun best;
  auto left = static_cast<double>(settings.most_evaluations);
  double last_efficiency = 0;
  double freedom = infinity;
  for (int number = 0; number < most_stages && left >= fewest_draws; ++number) {
    Mixture mixture = mixture_around(pool, random);
    mixture.blobs.append_range(wide);
    add_peaks(mixture, settings.peaks);
    mixture.freedom = freedom = std::min(freedom, mixture.freedom);
    const double fewest =
        std::max<double>(fewest_draws, draws_per_blob * static_cast<double>(mixture.blobs.size()));
    Stage stage(integrand, std::move(mixture));
    const double pilot = std::ldexp(2.0 * fewest_draws, number);
    const auto drawn = [&] { return static_cast<double>(stage.size()); };
    for (double more = std::min(fewest, left); more > 0;) {
      stage.draw(static_cast<Index>(std::min<double>(more, most_at_once)), settings.seed, streams,
                 workers);
      // A stage goes past its pilot if the end is near, or if fitting again has stopped helping.
      const double needed = stage.draws_needed(settings);
      const bool settled =
          stage.efficiency() > 0.7 || number + 1 == most_stages ||
          (number > 1 && stage.efficiency() < 1.2 * last_efficiency && needed < 16 * pilot);
      const double limit = std::min(left, settled || needed < 2 * pilot ? needed : pilot);
      more = limit > drawn() ? std::min(1.02 * limit - drawn(), drawn()) : 0;
      if (settings.on_progress) settings.on_progress(drawn() / needed);
    }
    left -= drawn();
    last_efficiency = stage.efficiency();
    const bool enough = stage.draws_needed(settings) <= drawn();
    ImportanceRun run = std::move(stage).result();
    const bool done = enough && run.pareto_k < (number < 2 ? comfortable_k : highest_pareto_k);
    if (run.pareto_k > comfortable_k) freedom = std::max(least_freedom, freedom / 2);
    if (!done) pool = pooled(pool, run.posterior, random);
    const bool worse = run.pareto_k >= highest_pareto_k || run.error > best.error;
    if (done || !worse || best.pareto_k >= highest_pareto_k) best = std::move(run);
    if (done) break;
  }
  best.evaluations = (streams - 1) * chunk;
  return best;
}

}  // namespace inlier::sampling
