#include "rough/jeffreys.hpp"

#include <algorithm>
#include <utility>

#include "graph/slopes.hpp"
#include "rough/triangle.hpp"
#include "support/text.hpp"

namespace inlier::rough {
namespace {

constexpr std::size_t most_rows_summed = 200;

class JeffreysTerm : public model::JointTerm {
 public:
  JeffreysTerm(const model::Problem& problem, std::span<const Expr> leaves,
               model::ExtendedData& extended, const model::Rewrite& rewrite)
      : table_rows_(problem.table.rows()), columns_(std::ssize(leaves)) {
    const Curves curves(problem);
    rows_ = rows_for_jeffreys(curves);
    const Sample sample(curves, rows_);
    weights_ = sample.shape.inverse();
    graph::Outputs outputs;
    for (std::size_t part = 0; part < rows_.size(); ++part) {
      const std::size_t plate = extended.add_plate({rows_[part].size(), 0, rows_[part].data()});
      for (const Expr one : slopes(curves.parts[part].curve, leaves)) {
        outputs.rows.push_back({plate, rewrite(one)});
      }
    }
    for (const Expr leaf : leaves) {
      if (curves.slot_of(leaf.node().index)) continue;
      const model::Unknown& unknown = problem.definition.unknowns[leaf.node().index];
      problem.definition.source.fail(unknown.span,
                                     "jeffreys() is for the parameters of a curve, and " +
                                         in_quotes(unknown.name) + " is in none");
    }
    slopes_ = outputs.rows;
    code_ = compile(*problem.definition.graph, outputs);
    program_ = simd::bind(code_, extended.data, 1);
  }

  [[nodiscard]] WeightedSlopes weighted_slopes() const {
    return {code_, program_, sampling::as_span(weights_), static_cast<std::size_t>(columns_)};
  }

  [[nodiscard]] std::unique_ptr<Evaluator> evaluator(const Workers& workers) const override {
    return std::make_unique<Determinant>(*this, workers);
  }

  Pullback pullback(model::ExtendedData& extended, std::size_t first) const override {
    Pullback back{.adjoints = static_cast<std::size_t>(weights_.size() * columns_)};
    auto slope = slopes_.begin();
    for (const std::vector<std::uint32_t>& rows : rows_) {
      for (std::size_t column = 0; std::cmp_less(column, columns_); ++column, ++slope) {
        std::vector<std::uint32_t> places(table_rows_);
        for (std::size_t i = 0; i < rows.size(); ++i) {
          places[rows[i]] = static_cast<std::uint32_t>(
              first + column * static_cast<std::size_t>(weights_.size()) + i);
        }
        back.addends.push_back(
            {slope->value, slope->plate, extended.add_element(std::move(places))});
      }
      first += rows.size();
    }
    return back;
  }

  [[nodiscard]] double nanoseconds() const override {
    return 100 + 0.25 * static_cast<double>(weights_.size() * columns_ * (columns_ + 4));
  }

 private:
  class Determinant : public Evaluator {
   public:
    Determinant(const JeffreysTerm& term, const Workers& workers)
        : term_(term),
          evaluator_(term.program_, workers),
          slopes_(term.weights_.size(), term.columns_ + 1) {}

    // With J = QR, the derivative of log det R by J is Q·R⁻ᵀ.
    void evaluate(const double* position, double* total, double* adjoints) override {
      evaluator_.run(position);
      std::size_t output = 0;
      Index begin = 0;
      for (const std::vector<std::uint32_t>& rows : term_.rows_) {
        for (Index column = 0; column < term_.columns_; ++column) {
          evaluator_.take_rows(output++, values_);
          slopes_.col(column).segment(begin, std::ssize(rows)) =
              Array::Map(values_.data(), std::ssize(rows)) *
              term_.weights_.segment(begin, std::ssize(rows));
        }
        begin += std::ssize(rows);
      }
      slopes_.rightCols(1).setZero();
      const Triangle triangle(slopes_, 0);
      *total += triangle.factor().diagonal().head(term_.columns_).array().log().sum();
      if (adjoints == nullptr) return;
      auto by_slope = Matrix::Map(adjoints, slopes_.rows(), term_.columns_);
      by_slope.noalias() =
          slopes_.leftCols(term_.columns_).lazyProduct(triangle.root().transpose());
      by_slope.array().colwise() *= term_.weights_;
    }

   private:
    const JeffreysTerm& term_;
    simd::Evaluator evaluator_;
    Matrix slopes_;
    std::vector<double> values_;
  };

  std::size_t table_rows_;
  Index columns_;
  RowChoice rows_;
  Array weights_;
  std::vector<graph::Outputs::PerRow> slopes_;  ///< By part, then by parameter.
  graph::Program code_;
  simd::BoundProgram program_;
};

}  // namespace

RowChoice rows_for_jeffreys(const Curves& curves) {
  RowChoice chosen = all_rows(curves);
  for (std::vector<std::uint32_t>& rows : chosen) {
    if (rows.size() <= most_rows_summed) continue;
    for (std::size_t i = 0; i < most_rows_summed; ++i) {
      rows[i] = rows[i * (rows.size() - 1) / (most_rows_summed - 1)];
    }
    rows.resize(most_rows_summed);
  }
  return chosen;
}

std::unique_ptr<model::JointTerm> jeffreys_term(const model::Problem& problem,
                                                model::ExtendedData& extended,
                                                const model::Rewrite& rewrite) {
  std::vector<Expr> leaves;
  for (const model::Unknown& unknown : problem.definition.unknowns) {
    if (unknown.is_jeffreys) leaves.push_back(unknown.leaf);
  }
  return leaves.empty() ? nullptr
                        : std::make_unique<JeffreysTerm>(problem, leaves, extended, rewrite);
}

WeightedSlopes slopes_of(const model::JointTerm& jeffreys) {
  return dynamic_cast<const JeffreysTerm&>(jeffreys).weighted_slopes();
}

}  // namespace inlier::rough
