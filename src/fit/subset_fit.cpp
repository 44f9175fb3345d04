#include "fit/subset_fit.hpp"

#include <Eigen/LU>
#include <algorithm>

#include "graph/combined.hpp"
#include "model/dependencies.hpp"

namespace inlier::fitting {
namespace {

// A larger subset is too seldom free of outliers to be worth solving.
constexpr std::size_t largest_subset = 12;
constexpr int most_iterations = 6;

// These live on the stack, since a search makes hundreds of them.
using SmallVector = Eigen::Matrix<double, Eigen::Dynamic, 1, 0, largest_subset>;
using SmallMatrix =
    Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, 0, largest_subset, largest_subset>;

}  // namespace

SubsetFit::SubsetFit(const model::Problem& problem) {
  for (const model::Observation& observation : problem.definition.observations) {
    const std::vector<graph::Component> parts = components(observation.noise);
    for (const graph::Component& part : parts) {
      const graph::Support support = part.distribution->support();
      const bool bounded = support.low && support.high && !part.distribution->discrete();
      if ((parts.size() == 1 && !bounded) || part.bad) continue;
      const std::array roots = {
          observation.observed - observation.curve - part.distribution->location(),
          bounded ? support.high - support.low : observation.curve.constant(0)};
      Curve curve{roots[0],
                  roots[1],
                  problem.rows_of(observation.plate),
                  {},
                  {*problem.definition.graph, roots, problem.binding.data}};
      const std::set<std::size_t> unknowns =
          dependencies(problem.definition, std::span(&curve.residual, 1)).unknowns;
      std::ranges::copy_if(
          problem.binding.blocks, std::back_inserter(curve.blocks),
          [&](const model::Block& block) { return unknowns.contains(block.unknown); });
      if (!curve.blocks.empty() && curve.blocks.size() <= largest_subset) {
        curves_.push_back(std::move(curve));
      }
    }
  }
}

void SubsetFit::apply(std::span<double> parameters, sampling::Random& random) {
  Curve& curve = curves_[random() % curves_.size()];
  const auto size = std::ssize(curve.blocks);
  std::array<std::size_t, largest_subset> rows{};
  for (std::size_t& row : std::span(rows).first(curve.blocks.size()))
    row = curve.rows[random() % curve.rows.count];
  const SmallVector shares = SmallVector::NullaryExpr(size, [&] { return random.uniform() - 0.5; });
  model::RowProbe& probe = curve.probe;
  probe.set_position(parameters);
  const auto evaluate = [&](auto&& residuals) {
    for (Eigen::Index i = 0; i < size; ++i) {
      probe.move_to(rows[static_cast<std::size_t>(i)]);
      residuals[i] = probe[curve.residual] - shares[i] * probe[curve.play];
    }
  };
  const auto values = [&](Eigen::Index j) {
    const model::Block& block = curve.blocks[static_cast<std::size_t>(j)];
    return Eigen::Map<Eigen::ArrayXd>(&parameters[block.first],
                                      static_cast<Eigen::Index>(block.size));
  };

  SmallVector residuals(size);
  SmallVector nudges(size);
  SmallMatrix changes(size, size);
  evaluate(residuals);
  const double at_start = residuals.norm();
  for (int iteration = 0; iteration < most_iterations && residuals.norm() > 1e-7 * at_start;
       ++iteration) {
    for (Eigen::Index j = 0; j < size; ++j) {
      nudges[j] = values(j)[0] == 0 ? 1e-4 : 1e-4 * values(j)[0];
      values(j) += nudges[j];
      evaluate(changes.col(j));
      values(j) -= nudges[j];
    }
    changes.colwise() -= residuals;
    const SmallVector steps = changes.partialPivLu().solve(residuals).cwiseProduct(nudges);
    for (Eigen::Index j = 0; j < size; ++j) values(j) -= steps[j];
    evaluate(residuals);
  }
}

}  // namespace inlier::fitting
