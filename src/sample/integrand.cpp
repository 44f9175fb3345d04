#include "sample/integrand.hpp"

#include <algorithm>

namespace inlier::sampling {

Batch Batch::picked(const Indices& rows) const {
  return {points(rows, Eigen::indexing::all), log_prior(rows), log_likelihood(rows)};
}

Batch Batch::joined(std::span<const Batch> parts) {
  Index size = 0;
  for (const Batch& part : parts) size += part.size();
  Batch all{Points(size, parts.front().points.cols()), Vector(size), Vector(size)};
  Index first = 0;
  for (const Batch& part : parts) {
    all.points.middleRows(first, part.size()) = part.points;
    all.log_prior.segment(first, part.size()) = part.log_prior;
    all.log_likelihood.segment(first, part.size()) = part.log_likelihood;
    first += part.size();
  }
  return all;
}

Batch evaluated(const Integrand& integrand, Points points, const Workers& workers) {
  const Index size = points.rows();
  Batch batch{std::move(points), Vector(size), Vector(size)};
  const Index per_task = 8 * integrand.shape().width;
  workers.for_each(static_cast<std::size_t>((size + per_task - 1) / per_task),
                   static_cast<double>(per_task) * integrand.shape().nanoseconds,
                   [&](std::size_t i) {
                     const Index first = static_cast<Index>(i) * per_task;
                     integrand.evaluate(batch, first, std::min(per_task, size - first));
                   });
  return batch;
}

}  // namespace inlier::sampling
