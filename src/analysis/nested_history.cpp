#include "analysis/nested_history.hpp"

#include <algorithm>
#include <cmath>

#include "sample/weights.hpp"

namespace inlier::analysis {

NestedHistory::NestedHistory(const DeadPoints& dead, const Evidence& evidence) {
  std::vector<double> births = dead.birth;
  std::ranges::sort(births);
  const std::vector<std::uint64_t>& calls = evidence.round_calls;
  sampling::Vector log_shares(std::ssize(births));
  double enclosed = 0;
  std::size_t born = 0;
  for (std::size_t i = 0; i < births.size(); ++i) {
    // A point is alive from its birth to its death.
    while (born < births.size() && (births[born] < dead.log_likelihood[i] || born == i)) {
      const auto [first, last] = std::ranges::equal_range(births, births[born]);
      born = static_cast<std::size_t>(last - births.begin());
      if (const std::size_t round = round_efficiency.size(); round < calls.size()) {
        round_efficiency.push_back(static_cast<double>(last - first) /
                                   static_cast<double>(calls[round]));
        // The first draws that were not kept had no likelihood at all.
        if (round == 0) enclosed = std::log(round_efficiency.front());
        round_log_volume.push_back(enclosed);
      }
    }
    live.push_back(static_cast<double>(born - i));
    log_shares[static_cast<Eigen::Index>(i)] =
        dead.log_likelihood[i] + enclosed + std::log(-std::expm1(-1 / live.back()));
    enclosed -= 1 / live.back();
    log_volume.push_back(enclosed);
  }
  share.append_range(sampling::normalised_exp(log_shares));
}

}  // namespace inlier::analysis
