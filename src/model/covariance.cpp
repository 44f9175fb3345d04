#include "model/covariance.hpp"

#include <fmt/format.h>

#include <Eigen/Cholesky>
#include <cmath>

#include "gp/dense_solver.hpp"
#include "inlier/error.hpp"
#include "support/text.hpp"
#include "table/columns.hpp"

namespace inlier {
namespace model {
namespace {

constexpr std::string_view sd_column = "covariance.sd";
constexpr double least_own_share = 1e-12;
// In correlation. A published matrix is often rounded, each half by itself.
constexpr double tolerable_asymmetry = 1e-4;

// Column after column. A first column of labels, or a first number that is the size, is passed
// over.
std::vector<double> entries_of(const Table& matrix, const Table& data) {
  const std::size_t size = data.rows();
  const bool is_square = matrix.rows() == size && matrix.columns() - size <= 1;
  const bool is_list = matrix.columns() == 1 && matrix.rows() - size * size <= 1;
  if (!is_square && !is_list) {
    throw Error(fmt::format("the covariance in {} has {} of {}, but {} has {}", matrix.source(),
                            counted(matrix.rows(), "row"), counted(matrix.columns(), "column"),
                            data.source(), counted(size, "row")));
  }
  std::vector<double> all;
  for (std::size_t i = is_square ? matrix.columns() - size : 0; i < matrix.columns(); ++i) {
    const Column& column = matrix.column(i);
    table::require_numbers(matrix, column);
    for (std::size_t row = 0; row < matrix.rows(); ++row) {
      if (std::isfinite(all.emplace_back(column.numbers[row]))) continue;
      throw Error(
          table::describe(matrix, column, {row, "a covariance needs a finite number here"}));
    }
  }
  all.erase(all.begin(), all.end() - static_cast<std::ptrdiff_t>(size * size));
  return all;
}

}  // namespace

// The own share has to stay below the least eigenvalue.
std::shared_ptr<const Column::Correlations> correlations_from(std::size_t size,
                                                              std::vector<double> values,
                                                              const std::string& source) {
  const auto count = static_cast<Eigen::Index>(size);
  for (int quarters = 0;; ++quarters) {
    const double share = 0.5 * std::pow(0.25, quarters);
    if (share < least_own_share) break;
    Eigen::MatrixXd rest = Eigen::MatrixXd::Map(values.data(), count, count);
    rest.diagonal().array() -= 1.01 * share;
    if (Eigen::LLT<Eigen::MatrixXd>(rest).info() == Eigen::Success) {
      return std::make_shared<const Column::Correlations>(size, std::move(values), share);
    }
  }
  throw Error(fmt::format(
      "the covariance in {} is not positive definite. If it holds only the systematic errors, add "
      "the variances of the others to its diagonal.",
      source));
}

std::optional<std::size_t> covariance_column(const Table& table, std::size_t row) {
  for (std::size_t i = 0; i < table.columns(); ++i) {
    if (table.column(i).correlations && table.member_of(table.column(i).name).holds(row)) return i;
  }
  return std::nullopt;
}

}  // namespace model

Table Table::with_covariance(const Table& matrix) const {
  const std::size_t size = rows();
  if (!origin_.members.empty()) throw Error("give a covariance to one table, before it is stacked");
  if (size > gp::most_dense_rows) {
    throw Error(fmt::format("{} has {} rows; the limit with a covariance is {}", source_, size,
                            gp::most_dense_rows));
  }
  std::vector<double> values = model::entries_of(matrix, *this);
  Column column{.name = std::string(model::sd_column)};
  for (std::size_t i = 0; i < size; ++i) {
    if (column.numbers.emplace_back(std::sqrt(values[i * size + i])) > 0) continue;
    throw Error(fmt::format("{}: variance {} is {}, but must be positive", matrix.source(), i + 1,
                            values[i * size + i]));
  }
  for (std::size_t i = 0; i < size; ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      double& below = values[j * size + i];
      double& above = values[i * size + j];
      const double scale = column.numbers[i] * column.numbers[j];
      if (std::abs(below - above) > model::tolerable_asymmetry * scale) {
        throw Error(fmt::format(
            "{0} is not symmetric: row {1}, column {2} is {3}, but row {2}, column {1} is {4}",
            matrix.source(), i + 1, j + 1, below, above));
      }
      below = above = (below + above) / (2 * scale);
    }
    values[i * size + i] = 1;
  }
  column.correlations = model::correlations_from(size, std::move(values), matrix.source());
  Table more = *this;
  std::erase_if(more.columns_, [](const auto& one) { return one->name == model::sd_column; });
  return more.add(std::move(column));
}

}  // namespace inlier
