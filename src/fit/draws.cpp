#include "fit/draws.hpp"

#include <algorithm>

namespace inlier::fitting {

void Draws::resize(std::size_t draws) {
  if (draws == room_) return;
  const auto respace = [&]<typename Item>(std::vector<Item>& old) {
    std::vector<Item> spaced(chains_ * draws);
    for (std::size_t chain = 0; chain < chains_; ++chain) {
      std::copy_n(old.data() + chain * room_, held_, spaced.data() + chain * draws);
    }
    old = std::move(spaced);
  };
  for (std::vector<double>& quantity : values) respace(quantity);
  respace(statistics);
  room_ = draws;
}

void Draws::append(const sampling::Segment& segment, std::span<const double> reported) {
  for (std::size_t chain = 0; chain < chains_; ++chain) {
    const std::size_t from = chain * segment.draws;
    const std::size_t to = chain * room_ + held_;
    for (std::size_t quantity = 0; quantity < values.size(); ++quantity) {
      for (std::size_t draw = 0; draw < segment.draws; ++draw) {
        values[quantity][to + draw] = reported[(from + draw) * values.size() + quantity];
      }
    }
    for (std::size_t draw = 0; draw < segment.draws; ++draw) {
      const sampling::TransitionStatistics& s = segment.statistics[from + draw];
      statistics[to + draw] = {s.log_density, s.acceptance, s.step_size, s.energy,
                               s.depth,       s.steps,      s.divergent};
    }
  }
  held_ += segment.draws;
}

}  // namespace inlier::fitting
