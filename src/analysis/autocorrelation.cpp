#include "analysis/autocorrelation.hpp"

#include <Eigen/Core>
#include <algorithm>
#include <bit>
#include <cmath>
#include <complex>
#include <unsupported/Eigen/FFT>
#include <vector>

namespace inlier::analysis {
namespace {

// NUTS usually decorrelates within a few lags, which direct sums reach far sooner than an FFT.
constexpr Eigen::Index most_direct_lags = 128;

class CentredChains {
 public:
  CentredChains(std::span<double> values, std::size_t chains)
      : draws_(values.data(), static_cast<Eigen::Index>(values.size() / chains),
               static_cast<Eigen::Index>(chains)) {
    const Eigen::RowVectorXd means = draws_.colwise().mean();
    draws_.rowwise() -= means;
    const auto n = static_cast<double>(length());
    const double variance = autocovariance(0);
    within_ = variance * n / (n - 1);
    pooled_ =
        variance + (means.array() - means.mean()).square().sum() / static_cast<double>(chains - 1);
  }

  [[nodiscard]] Eigen::Index length() const { return draws_.rows(); }
  [[nodiscard]] bool constant() const { return pooled_ == 0; }
  [[nodiscard]] double r_hat() const { return std::sqrt(pooled_ / within_); }
  double autocorrelation(Eigen::Index lag) { return 1 - (within_ - autocovariance(lag)) / pooled_; }

 private:
  double autocovariance(Eigen::Index lag) {
    double sum = 0;
    if (lag < most_direct_lags) {
      for (const auto& chain : draws_.colwise()) {
        sum += chain.head(length() - lag).dot(chain.tail(length() - lag));
      }
    } else {
      if (all_lags_.empty()) transform();
      sum = all_lags_[static_cast<std::size_t>(lag)];
    }
    return sum / static_cast<double>(draws_.size());
  }

  void transform() {
    Eigen::FFT<double> fft;
    std::vector<double> padded(std::bit_ceil(2 * static_cast<std::size_t>(length())));
    std::vector<std::complex<double>> spectrum;
    std::vector<std::complex<double>> power(padded.size());
    for (const auto& chain : draws_.colwise()) {
      Eigen::VectorXd::Map(padded.data(), length()) = chain;
      fft.fwd(spectrum, padded);
      for (std::size_t i = 0; i < power.size(); ++i) power[i] += std::norm(spectrum[i]);
    }
    fft.inv(all_lags_, power);
  }

  Eigen::Map<Eigen::MatrixXd> draws_;
  double within_ = 0;
  double pooled_ = 0;
  std::vector<double> all_lags_;
};

// Geyer's initial monotone sequence: pairs of lags are summed while they stay positive, each held
// to the one before. The ends are treated as ArviZ treats them.
double autocorrelation_time(CentredChains& chains) {
  double even = 1;
  double pair = even + chains.autocorrelation(1);
  double ceiling = pair;
  double sum = 0;
  for (Eigen::Index lag = 2; lag < chains.length() - 2 && pair > 0; lag += 2) {
    ceiling = std::min(ceiling, pair);
    sum += ceiling;
    even = chains.autocorrelation(lag);
    pair = even + chains.autocorrelation(lag + 1);
  }
  return -1 + 2 * sum + (even > 0 || pair >= 0 ? even : 0);
}

}  // namespace

Mixing mixing(std::span<double> values, std::size_t chains) {
  CentredChains centred(values, chains);
  const auto size = static_cast<double>(values.size());
  if (centred.constant()) return {centred.r_hat(), size};
  return {centred.r_hat(), size / std::max(autocorrelation_time(centred), 1 / std::log10(size))};
}

double r_hat(std::span<double> values, std::size_t chains) {
  return CentredChains(values, chains).r_hat();
}

}  // namespace inlier::analysis
