// The panel routines against their definitions, on every instruction set of this machine.
#include "simd/panels.hpp"

#include <Eigen/Core>

#include "helpers.hpp"
#include "simd/bound_program.hpp"
#include "support/random.hpp"

namespace inlier::test {
namespace {

using Eigen::Index;
using Eigen::MatrixXd;

/// Every set holds the same matrix times its own factor, and the padding is NaN.
struct Stored {
  Stored(const MatrixXd& matrix, simd::PanelLayout layout, std::size_t sets, double power)
      : width(sets), cells(layout.size() * sets, std::nan("")), panels{cells.data(), layout} {
    layout.for_each([&](std::size_t row, std::size_t column) {
      const auto i = static_cast<Index>(row);
      const auto j = static_cast<Index>(column);
      if (i >= matrix.rows() || j >= matrix.cols()) return;
      for (std::size_t k = 0; k < width; ++k) {
        cells[layout.at(row, column) * width + k] = matrix(i, j) * std::pow(k + 1, power);
      }
    });
  }

  /// Of the last set.
  [[nodiscard]] MatrixXd read(Index rows, Index columns, double power) const {
    return MatrixXd::NullaryExpr(rows, columns, [&](Index i, Index j) {
      if (panels.layout.columns == 0 && j > i) return 0.0;
      const std::size_t at =
          panels.layout.at(static_cast<std::size_t>(i), static_cast<std::size_t>(j));
      return cells[(at + 1) * width - 1] / std::pow(width, power);
    });
  }

  std::size_t width;
  simd::Buffer cells;
  simd::Panels panels;
};

void expect_agreement(const simd::PanelRoutines& routines, std::size_t width, std::size_t size) {
  const auto n = static_cast<Index>(size);
  sampling::Random random(size, sampling::Purpose::starts);
  const auto noise = [&](Index rows) {
    return MatrixXd(MatrixXd::NullaryExpr(rows, n, [&] { return random.normal(); }));
  };
  const MatrixXd root = noise(n);
  const MatrixXd matrix = root.lazyProduct(root.transpose()) + MatrixXd::Identity(n, n);
  const Stored factor(matrix, {routines.height, size}, width, 2);
  routines.factorise(factor.panels, size);
  MatrixXd lower = factor.read(n, n, 1);
  lower.diagonal() = factor.read(n, n, -1).diagonal().cwiseInverse();
  EXPECT_LT((lower.lazyProduct(lower.transpose()) - matrix).norm(), 1e-13 * matrix.norm());

  const MatrixXd rows = noise(5);
  const Stored solved(rows, {routines.height, 5, size}, width, 1);
  routines.solve(factor.panels, solved.panels);
  EXPECT_LT((solved.read(5, n, 0).lazyProduct(lower.transpose()) - rows).norm(), 1e-11);

  Stored inverse(MatrixXd::Identity(n, n), {routines.height, size, size}, width, 1);
  inverse.panels.upper = true;
  routines.solve(factor.panels, inverse.panels);
  const Stored gram(MatrixXd::Zero(n, n), {routines.height, size}, width, 0);
  routines.subtract_gram(gram.panels, inverse.panels);
  const MatrixXd negated = gram.read(n, n, 0).selfadjointView<Eigen::Lower>();
  EXPECT_LT((negated.lazyProduct(matrix) + MatrixXd::Identity(n, n)).norm(), 1e-10);
}

TEST(Panels, FactoriseSolveAndInvert) {
  for (const simd::InstructionSet& set : simd::instruction_sets()) {
    for (const std::size_t width : {std::size_t{1}, set.lanes}) {
      for (const std::size_t size : {1, 2, 7, 16, 17, 50, 150}) {
        SCOPED_TRACE(testing::Message() << set.name << ", width " << width << ", size " << size);
        expect_agreement(simd::panel_routines(width, set), width, size);
      }
    }
  }
}

TEST(Panels, AMatrixThatIsNotPositiveGivesNaN) {
  const simd::PanelRoutines routines = simd::panel_routines(1);
  const Stored factor(MatrixXd::Ones(3, 3) - 0.5 * MatrixXd::Identity(3, 3), {routines.height, 3},
                      1, 0);
  routines.factorise(factor.panels, 3);
  EXPECT_TRUE(std::isnan(factor.read(3, 3, 0)(2, 2)));
}

}  // namespace
}  // namespace inlier::test
