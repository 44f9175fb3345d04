#include "model/function_term.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "inlier/error.hpp"
#include "simd/evaluator.hpp"

namespace inlier::model {
namespace {

// The scale on which a coordinate moves: a bounded parameter's is a logarithm or a log-odds.
double unit_of(const Unknown& unknown) {
  const graph::Distribution& prior = *unknown.cases.front().prior;
  const graph::Support bounds = intersection(prior.support(), unknown.restriction);
  if (bounds.low || bounds.high || !prior.proper()) return 1;
  const auto quantile = [&](double u) { return prior.draw(unknown.leaf.constant(u)); };
  return std::abs((quantile(0.75) - quantile(0.25)).number().value_or(1));
}

// Rounding can put a parameter there, where a sound likelihood may have a pole.
Expr on_a_bound(const Definition& definition) {
  Expr any = definition.graph->constant(0);
  for (const Unknown& unknown : definition.unknowns) {
    const graph::Support bounds =
        intersection(unknown.cases.front().prior->support(), unknown.restriction);
    for (const Expr bound : {bounds.low, bounds.high}) {
      if (bound) any = max(any, equal(unknown.leaf, bound));
    }
  }
  return any;
}

struct Steps {
  std::vector<double> shares;  ///< Of a coordinate's unit, to try in turn.
  double most_bend;            ///< The second difference that a step may span.
};

// A function that works in single precision, as JAX does by default, needs longer steps to rise
// above its rounding. No other is likely to give a value that fits a float exactly.
const Steps& steps_for(double value) {
  static const Steps fine{{1e-6, 1e-9, 1e-12}, 1e-3};
  static const Steps coarse{{1e-2, 1e-3, 1e-4, 1e-5, 1e-6, 1e-9}, 0.5};
  return std::abs(value) < 1e30 && static_cast<float>(value) == value ? coarse : fine;
}

class FunctionTerm : public JointTerm {
 public:
  FunctionTerm(const Problem& problem, std::size_t width, const Rewrite& rewrite)
      : function_(*problem.function) {
    const Definition& definition = problem.definition;
    std::vector<Block> blocks = problem.binding.blocks;
    for (const Block& block : blocks) {
      const Unknown& unknown = definition.unknowns[block.unknown];
      coordinates_.push_back(definition.graph->leaf(graph::Op::parameter, block.unknown));
      units_.push_back(unit_of(unknown));
    }
    std::ranges::sort(blocks, {}, [&](const Block& block) {
      return definition.unknowns[block.unknown].span.begin;
    });
    for (const Block& block : blocks) {
      parameters_.push_back(rewrite(definition.unknowns[block.unknown].leaf));
    }
    graph::Outputs outputs{.values = parameters_};
    graph::Terms walls = {definition.graph->constant(0)};
    for (const Factor& wall : definition.walls) walls.push_back(rewrite(total(wall.terms)));
    outputs.values.push_back(total(std::move(walls)));
    outputs.values.push_back(rewrite(on_a_bound(definition)));
    program_ = simd::bind(compile(*definition.graph, outputs), problem.binding.data, width);
  }

  [[nodiscard]] std::unique_ptr<Evaluator> evaluator(const Workers& workers) const override {
    return std::make_unique<Caller>(*this, workers);
  }

  // The user's gradient is by the parameters. Differences are taken in the coordinates, where no
  // step can cross a bound.
  Pullback pullback(ExtendedData& extended, std::size_t first) const override {
    Pullback result;
    for (const Expr value : function_.with_gradient ? parameters_ : coordinates_) {
      result.addends.push_back({value, {}, extended.add_parameter(first + result.adjoints++)});
    }
    return result;
  }

  [[nodiscard]] double nanoseconds() const override { return 1000; }

 private:
  class Caller : public Evaluator {
   public:
    Caller(const FunctionTerm& term, const Workers& workers)
        : term_(term),
          workers_(workers),
          evaluator_(term.program_, workers),
          size_(term.parameters_.size()) {}

    void evaluate(const double* positions, double* totals, double* adjoints) override {
      evaluator_.run(positions);
      for (std::size_t k = 0; k < term_.program_.width; ++k) enqueue(k, totals[k]);
      if (adjoints == nullptr) return;
      if (!term_.function_.with_gradient) {
        complete();
        if (std::isfinite(*totals)) differentiate(positions, *totals, adjoints);
      } else if (!waiting_.empty()) {
        workers_.stop_if_interrupted();
        std::fill_n(adjoints, size_, 0);
        values_ = {term_.function_.with_gradient(points_, {adjoints, size_})};
        deliver();
      }
    }

    void complete() override {
      if (waiting_.empty()) return;
      const Likelihood& function = term_.function_;
      values_.resize(waiting_.size());
      for (std::size_t i = 0; i < (function.of_batch ? 1 : values_.size()); ++i) {
        workers_.stop_if_interrupted();
        if (function.of_batch) {
          function.of_batch(points_, values_);
        } else {
          values_[i] = function.log_likelihood(point(i));
        }
      }
      deliver();
    }

   private:
    struct Waiting {
      double* total;
      bool on_a_bound;
    };

    [[nodiscard]] std::span<const double> point(std::size_t i) const {
      return std::span(points_).subspan(i * size_, size_);
    }

    // One parameter set of the evaluator's last run.
    void enqueue(std::size_t set, double& total) {
      bool allowed = evaluator_.value(size_)[set] == 0;
      for (std::size_t i = 0; i < size_; ++i) {
        allowed = allowed && std::isfinite(evaluator_.value(i)[set]);
      }
      if (!allowed) {
        total = -HUGE_VAL;
        return;
      }
      for (std::size_t i = 0; i < size_; ++i) points_.push_back(evaluator_.value(i)[set]);
      waiting_.push_back({&total, evaluator_.value(size_ + 1)[set] != 0});
    }

    void deliver() {
      for (std::size_t i = 0; i < waiting_.size(); ++i) {
        if (values_[i] == HUGE_VAL && !waiting_[i].on_a_bound) {
          throw Error(fmt::format("the likelihood function is infinite at ({})",
                                  fmt::join(point(i), ", ")));
        }
        *waiting_[i].total += values_[i];
      }
      waiting_.clear();
      points_.clear();
    }

    // The first step suits the prior, and shrinks if the likelihood bends within it.
    void differentiate(const double* position, double centre, double* slopes) {
      struct Difference {
        std::size_t coordinate = 0;
        double step = 0, above = 0, below = 0;
      };
      std::vector<double> moved(position, position + size_);
      std::vector<Difference> open;
      for (std::size_t i = 0; i < size_; ++i) open.push_back({i});
      const Steps& steps = steps_for(centre);
      for (const double share : steps.shares) {
        for (Difference& one : open) {
          const std::size_t i = one.coordinate;
          one = {i, share * (term_.units_[i] + 1e-3 * std::abs(position[i]))};
          for (const double side : {1, -1}) {
            moved[i] = position[i] + side * one.step;
            evaluator_.run(moved.data());
            enqueue(0, side > 0 ? one.above : one.below);
          }
          moved[i] = position[i];
        }
        complete();
        for (const Difference& one : open) {
          slopes[one.coordinate] = (one.above - one.below) / (2 * one.step);
        }
        std::erase_if(open, [&](const Difference& one) {
          return std::abs(one.above + one.below - 2 * centre) <
                 steps.most_bend + 1e-12 * std::abs(centre);
        });
      }
    }

    const FunctionTerm& term_;
    const Workers& workers_;
    simd::Evaluator evaluator_;
    std::size_t size_;
    std::vector<Waiting> waiting_;
    std::vector<double> points_;  ///< Of those waiting, end to end.
    std::vector<double> values_;
  };

  const Likelihood& function_;
  std::vector<Expr> parameters_;  ///< In the order written.
  std::vector<Expr> coordinates_;
  std::vector<double> units_;   ///< By coordinate.
  simd::BoundProgram program_;  ///< It gives the parameters, the walls and `on_a_bound`.
};

}  // namespace

std::unique_ptr<JointTerm> function_term(const Problem& problem, std::size_t width,
                                         const Rewrite& rewrite) {
  return std::make_unique<FunctionTerm>(problem, width, rewrite);
}

}  // namespace inlier::model
