#include "model/dense_term.hpp"

#include <mutex>

#include "gp/dense_sweep.hpp"
#include "gp/spectral_solver.hpp"
#include "model/draw_batches.hpp"
#include "simd/evaluator.hpp"
#include "support/spares.hpp"

namespace inlier::model {
namespace {

class DenseTerm : public ProcessTerm {
 public:
  DenseTerm(const Problem& problem, const Observation& observation, ExtendedData& extended,
            std::size_t width, const Rewrite& rewrite)
      : ProcessTerm(problem, observation),
        rows_(order()),
        plate_(extended.add_plate(rows_)),
        pairs_(extended, gp::kernel_layout(rows_.count, width), {rows_, observation.processes},
               {rows_, observation.processes}, rewrite),
        states_(state_leaves(extended, problem.dimension())),
        row_(observation, rows_.count, states_, rewrite),
        // Eigenvectors cost some hundred factorisations, and no parameters means a single one.
        shifted_(width == 1 && problem.dimension() > 0
                     ? ShiftedVariance::of(observation, rows_.count)
                     : std::nullopt) {
    graph::Outputs outputs{.values = {sum(plate_, row_.log_weight)},
                           .rows = {{plate_, row_.variance}, {plate_, row_.residual}}};
    if (shifted_) {
      outputs.values.push_back(rewrite(shifted_->shift));
      fixed_variances_ = values_of_data(problem.binding.data, shifted_->fixed, rows_);
      without_kernel_ = simd::bind(compile(*problem.definition.graph, outputs), extended.data, 1);
    }
    outputs.rows.push_back({pairs_.plate, pairs_.covariance, /*accumulates=*/false});
    program_ = simd::bind(compile(*problem.definition.graph, outputs), extended.data, width);
  }

  [[nodiscard]] std::unique_ptr<Solver> solver(const Workers& workers) const override {
    return std::make_unique<DenseSolver>(*this, workers);
  }
  [[nodiscard]] std::unique_ptr<Predictor> predictor(const Targets& targets,
                                                     const Workers& workers) const override {
    return std::make_unique<DensePredictor>(*this, targets, workers);
  }
  [[nodiscard]] double nanoseconds() const override {
    return shifted_ && !swept() ? gp::spectral_nanoseconds(rows_.count)
                                : gp::dense_nanoseconds(rows_.count);
  }

  // The states follow the adjoints, since the chain rule needs them too.
  Pullback pullback(ExtendedData& extended, std::size_t first) const override {
    const gp::AdjointLayout places(rows_.count);
    std::vector<std::uint32_t> of_pairs;
    of_pairs.reserve(places.pairs.size());
    places.pairs.for_each([&](std::size_t row, std::size_t column) {
      of_pairs.push_back(static_cast<std::uint32_t>(first + places.of_kernel(row, column)));
    });
    graph::Substitution moved;
    const std::vector<Expr> states = state_leaves(extended, first + places.size());
    for (std::size_t i = 0; i < states.size(); ++i) moved.replace(states_[i], states[i]);
    return {{{pairs_.covariance, pairs_.plate, extended.add_element(std::move(of_pairs))},
             {moved(row_.variance), plate_, by_row(extended, first + places.of_variance(0))},
             {moved(row_.residual), plate_, by_row(extended, first + places.of_residual(0))},
             {moved(row_.log_weight), plate_}},
            places.size() + states.size() * rows_.count,
            states};
  }

 private:
  class DenseSolver : public Solver {
   public:
    DenseSolver(const DenseTerm& term, const Workers& workers)
        : Solver(term),
          dense(term.rows_.count, term.program_.width),
          term_(term),
          evaluator_(term.program_, workers) {
      if (term.shifted_) without_kernel_.emplace(term.without_kernel_, workers);
    }

    void evaluate(const double* positions, double* totals, double* adjoints) override {
      if (!without_kernel_ || !solve_spectrally(*without_kernel_, positions, *totals, adjoints)) {
        factorise(positions, totals);
        if (adjoints != nullptr) dense.differentiate(adjoints);
      }
      if (adjoints != nullptr) copy_states(adjoints + gp::AdjointLayout(term_.rows_.count).size());
    }

    void factorise(const double* positions, double* totals) {
      double* kernel = kernel_at(positions);
      dense.factorise(kernel, variances_, residuals_, totals);
      *totals += evaluator_.value(Value::log_weight)[0];
    }

    gp::Sweep& sweep(const double* position) override {
      double* kernel = kernel_at(position);
      sweep_.start(dense, kernel, variances_, residuals_);
      return sweep_;
    }

    gp::DenseSolver dense;

   private:
    enum Output : std::uint8_t { variance, residual, kernel_values };
    enum Value : std::uint8_t { log_weight, shift };

    void copy_states(double* to) const {
      for (const double* list : states.lists()) to = std::copy_n(list, states.part.size(), to);
    }

    void run(simd::Evaluator& evaluator, const double* positions) {
      if (term_.swept()) {
        const std::size_t dimension = term_.program_.dimension;
        with_states_.resize(dimension + RowStates::count * term_.rows_.count);
        copy_states(std::copy_n(positions, dimension, with_states_.data()));
      }
      evaluator.run(term_.swept() ? with_states_.data() : positions);
      evaluator.take_rows(Output::variance, variances_);
      evaluator.take_rows(Output::residual, residuals_);
    }

    double* kernel_at(const double* positions) {
      run(evaluator_, positions);
      return evaluator_.rows_in_place(Output::kernel_values);
    }

    bool solve_spectrally(simd::Evaluator& evaluator, const double* position, double& total,
                          double* adjoints) {
      if (spectral_ == nullptr) spectral_ = &term_.spectral(kernel_at(position));
      run(evaluator, position);
      if (!spectral_->solve(evaluator.value(Value::shift)[0], variances_, residuals_, total,
                            adjoints))
        return false;
      total += evaluator.value(Value::log_weight)[0];
      return true;
    }

    const DenseTerm& term_;
    simd::Evaluator evaluator_;
    std::optional<simd::Evaluator> without_kernel_;
    const gp::SpectralSolver* spectral_ = nullptr;
    gp::DenseSweep sweep_;
    std::vector<double> with_states_;
    std::vector<double> variances_;
    std::vector<double> residuals_;
  };

  class DensePredictor : public Predictor {
   public:
    DensePredictor(const DenseTerm& term, const Targets& targets, const Workers& workers)
        : kind_(targets.kind), spares_([this, &workers] {
            return std::make_unique<simd::Evaluator>(program_, workers);
          }) {
      const std::size_t width = term.program_.width;
      ExtendedData extended(term.problem());
      const PairPlate::Side own{targets.rows, targets.processes};
      const PairPlate between(extended, gp::cross_layout(own.rows.count, term.rows_.count, width),
                              own, {term.rows_, term.observation().processes});
      graph::Outputs outputs{.rows = {{between.plate, between.covariance, /*accumulates=*/false}}};
      if (kind_ == Targets::Kind::moments) {
        outputs.rows.push_back({extended.add_plate(own.rows), gp::variance(own.processes)});
      } else {
        const PairPlate among(extended, gp::kernel_layout(own.rows.count, 1), own, own);
        outputs.rows.push_back({among.plate, among.covariance, /*accumulates=*/false});
      }
      program_ =
          simd::bind(compile(*term.problem().definition.graph, outputs), extended.data, width);
    }

    void predict(Solver& solver, const double* positions, std::span<double> values,
                 std::span<double> variances) const override {
      std::array<double, simd::most_lanes> unused{};
      auto& own = dynamic_cast<DenseSolver&>(solver);
      own.factorise(positions, unused.data());
      gp::DenseSolver& dense = own.dense;
      const auto evaluator = spares_.borrow();
      evaluator->run(positions);
      if (kind_ == Targets::Kind::prior_draw) {
        dense.correlate(nullptr, evaluator->rows_in_place(Output::prior), values);
        return;
      }
      double* with_data = evaluator->rows_in_place(Output::cross);
      const auto [means, explained] = dense.condition(with_data, values.size() / program_.width);
      if (kind_ == Targets::Kind::draw) {
        dense.correlate(with_data, evaluator->rows_in_place(Output::prior), values);
        std::ranges::transform(values, means, values.begin(), std::plus());
        return;
      }
      std::vector<double> priors;
      evaluator->take_rows(Output::prior, priors);
      for (std::size_t i = 0; i < values.size(); ++i) {
        values[i] = means[i];
        variances[i] = std::max(priors[i] - explained[i], 0.0);
      }
    }

   private:
    enum Output : std::uint8_t { cross, prior };

    Targets::Kind kind_;
    simd::BoundProgram program_;
    // Memory this large is new to the process each time, and slow to touch, so calls pass it on.
    mutable Spares<simd::Evaluator> spares_;
  };

  // It is made on first use, since a term that only predicts has no need of it.
  const gp::SpectralSolver& spectral(const double* kernel) const {
    const std::scoped_lock lock(spectral_mutex_);
    if (!spectral_) spectral_.emplace(kernel, fixed_variances_);
    return *spectral_;
  }

  /// A leaf that reads a run of coordinates, one for each row.
  Expr by_row(ExtendedData& extended, std::size_t first) const {
    std::vector<std::uint32_t> coordinates(problem().table.rows());
    for (std::size_t i = 0; i < rows_.count; ++i) {
      coordinates[rows_[i]] = static_cast<std::uint32_t>(first + i);
    }
    return extended.add_element(std::move(coordinates));
  }

  std::vector<Expr> state_leaves(ExtendedData& extended, std::size_t first) const {
    std::vector<Expr> leaves;
    for (std::size_t i = 0; i < RowStates::count && swept(); ++i) {
      leaves.push_back(by_row(extended, first + i * rows_.count));
    }
    return leaves;
  }

  simd::Rows rows_;
  std::size_t plate_;
  PairPlate pairs_;
  std::vector<Expr> states_;
  NormalRow row_;
  simd::BoundProgram program_;
  std::optional<ShiftedVariance>
      shifted_;  ///< The rest is for the spectral solver, if this is set.
  std::vector<double> fixed_variances_;
  simd::BoundProgram without_kernel_;
  mutable std::mutex spectral_mutex_;
  mutable std::optional<gp::SpectralSolver> spectral_;
};

}  // namespace

std::unique_ptr<ProcessTerm> dense_term(const Problem& problem, const Observation& observation,
                                        ExtendedData& extended, std::size_t width,
                                        const Rewrite& rewrite) {
  return std::make_unique<DenseTerm>(problem, observation, extended, width, rewrite);
}

}  // namespace inlier::model
