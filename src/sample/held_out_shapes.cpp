#include "sample/held_out_shapes.hpp"

#include <algorithm>

#include "sample/clusters.hpp"

namespace inlier::sampling {
namespace {

constexpr Index folds = 4;
constexpr double overlap = 0.1;

// The cuts are kept, and each blob is estimated again if enough of its points are left.
Mixture without_fold(Mixture mixture, const Points& points, const Indices& blob_of, Index fold) {
  std::vector<Indices> members(mixture.blobs.size());
  for (std::size_t row = 0; row < blob_of.size(); ++row) {
    if (static_cast<Index>(row) % folds == fold) continue;
    members[static_cast<std::size_t>(blob_of[row])].push_back(static_cast<Index>(row));
  }
  for (std::size_t k = 0; k < members.size(); ++k) {
    const Index count = std::ssize(members[k]);
    if (count > points.cols() + 2) {
      mixture.blobs[k] =
          Blob::around(points(members[k], Eigen::indexing::all), Vector::Ones(count));
    }
    mixture.blobs[k].weight = static_cast<double>(count + 1);
  }
  mixture.normalise();
  return mixture;
}

}  // namespace

HeldOutShapes::HeldOutShapes(const Points& points, Indices& starts) {
  Mixture whole{cut_into_blobs(points, Vector::Ones(points.rows()), overlap), nearly_normal};
  whole.normalise();
  const Indices blob_of = largest_of_rows(whole.at(points).shares);
  const auto fold_of = [](Index row) { return row % folds; };
  std::ranges::stable_sort(starts, {}, fold_of);
  Index first = 0;
  for (Index fold = 0; fold < folds; ++fold) {
    const Index count = std::ranges::count(starts, fold, fold_of);
    folds_.push_back({without_fold(whole, points, blob_of, fold), first, count});
    first += count;
  }
}

void HeldOutShapes::set_freedom(double freedom) {
  for (Fold& fold : folds_) fold.mixture.freedom = freedom;
}

Points HeldOutShapes::draw(Random& random) const {
  const Fold& last = folds_.back();
  Points points(last.first + last.count, last.mixture.blobs.front().mean.size());
  for (const auto& [mixture, first, count] : folds_) {
    const Vector choices = Vector::NullaryExpr(count, [&] { return random.uniform(); });
    points.middleRows(first, count) = mixture.draw(choices, random);
  }
  return points;
}

Vector HeldOutShapes::log_densities(const Points& points) const {
  Vector logarithms(points.rows());
  for (const auto& [mixture, first, count] : folds_) {
    logarithms.segment(first, count) = mixture.at(points.middleRows(first, count)).logarithms;
  }
  return logarithms;
}

Matrix HeldOutShapes::affinities(const Points& points) const {
  Matrix chances(points.rows(), std::ssize(folds_.front().mixture.blobs));
  for (const auto& [mixture, first, count] : folds_) {
    chances.middleRows(first, count) =
        mixture.at(points.middleRows(first, count)).shares.array().sqrt().sqrt();
  }
  return chances.array().colwise() / chances.rowwise().sum().array().eval();
}

const Blob& HeldOutShapes::blob(Index chain, Index number) const {
  const auto own = std::ranges::find_if(
      folds_, [&](const Fold& fold) { return chain < fold.first + fold.count; });
  return own->mixture.blobs[static_cast<std::size_t>(number)];
}

}  // namespace inlier::sampling
