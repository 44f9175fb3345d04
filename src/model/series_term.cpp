#include "model/series_term.hpp"

#include <limits>

#include "gp/series.hpp"
#include "gp/state_space.hpp"
#include "model/draw_batches.hpp"
#include "support/spares.hpp"

namespace inlier::model {
namespace {

using simd::RowProgram;

constexpr double nan = std::numeric_limits<double>::quiet_NaN();
// A drawn value is taken as known but for this share of its variance, which rounding needs.
constexpr double drawn_rounding = 1e-12;

enum Feed : std::uint8_t { gap, is_target, first_state };
constexpr std::size_t feeds = Feed::first_state + RowStates::count;

std::array<const double*, feeds> feeds_of(const std::vector<double>& gaps,
                                          const std::vector<double>& are_targets,
                                          const RowStates& states) {
  // A list that is empty is never read.
  const auto or_gaps = [&](const double* list) { return list == nullptr ? gaps.data() : list; };
  const auto [part, latent, deviation] = states.lists();
  return {gaps.data(), or_gaps(are_targets.data()), or_gaps(part), or_gaps(latent),
          or_gaps(deviation)};
}

std::vector<double> gaps_of(const ProcessTerm& term) {
  Stations stations;
  stations.add(term.problem(), term.observation(), term.order());
  std::vector<double> gaps(term.order().count);
  for (std::size_t i = 1; i < gaps.size(); ++i) gaps[i] = stations.gap(i - 1, i);
  return gaps;
}

class SeriesTerm : public ProcessTerm {
 public:
  SeriesTerm(const Problem& problem, const Observation& observation, const Rewrite& rewrite)
      : ProcessTerm(problem, observation),
        state_(gp::state_size(observation.processes)),
        gaps_(gaps_of(*this)),
        program_(problem.binding.data, order(), outputs(rewrite), feeds,
                 /*differentiable=*/true) {}

  [[nodiscard]] std::unique_ptr<Solver> solver(const Workers& workers) const override {
    return std::make_unique<SeriesSolver>(*this, workers);
  }
  [[nodiscard]] std::unique_ptr<Predictor> predictor(const Targets& targets,
                                                     const Workers& workers) const override {
    return std::make_unique<SeriesPredictor>(*this, targets, workers);
  }
  [[nodiscard]] double nanoseconds() const override {
    return gp::series_nanoseconds(gaps_.size(), state_);
  }
  Pullback pullback(ExtendedData& /*extended*/, std::size_t /*first*/) const override { return {}; }

 private:
  struct Walker {
    Walker(const RowProgram& program, std::size_t state, const Workers& workers)
        : stream(program, workers), sweep(gp::series_sweep(stream, state, memory)) {}

    simd::RowStream stream;
    std::vector<double> memory;
    std::unique_ptr<gp::Sweep> sweep;
  };

  class SeriesSolver : public Solver {
   public:
    SeriesSolver(const SeriesTerm& term, const Workers& workers)
        : Solver(term), term_(term), walker_(term.program_, term.state_, workers) {}

    void evaluate(const double* position, double* total, double* adjoints) override {
      sweep(position);
      if (adjoints != nullptr) walker_.stream.begin_gradient();
      *total += gp::series_log_density(walker_.stream, term_.state_,
                                       adjoints == nullptr ? nullptr : &walker_.memory);
    }

    void add_gradient(double* gradient) override {
      for (const double own : walker_.stream.end_gradient()) *gradient++ += own;
    }

    gp::Sweep& sweep(const double* position) override {
      walker_.stream.start(position, feeds_of(term_.gaps_, {}, states));
      return *walker_.sweep;
    }

   private:
    const SeriesTerm& term_;
    Walker walker_;
  };

  /// The targets join the fitted rows as rows that say nothing, so their cavities are the answer.
  class SeriesPredictor : public Predictor {
   public:
    SeriesPredictor(const SeriesTerm& term, const Targets& targets, const Workers& workers)
        : draws_(targets.kind != Targets::Kind::moments), spares_([this, &term, &workers] {
            return std::make_unique<Tools>(*program_, term, workers);
          }) {
      const std::vector<std::uint32_t> rows = merge(term, targets);
      if (rows.empty()) return;
      std::vector<Expr> outputs = term.outputs(std::identity());
      const Expr flag = term.feed(Feed::is_target);
      Expr& variance = outputs[gp::SeriesOutput::noise_variance];
      variance = where(flag, flag.constant(std::numeric_limits<double>::infinity()), variance);
      Expr* loading = &outputs[gp::SeriesOutput::first_loading];
      for (const Expr seen : gp::loadings(term.observation().processes, targets.processes)) {
        if (seen != *loading) *loading = where(flag, seen, *loading);
        ++loading;
      }
      prior_output_ = outputs.size();
      outputs.push_back(gp::variance(targets.processes));
      program_ = std::make_unique<RowProgram>(term.problem().binding.data,
                                              simd::Rows{rows.size(), 0, rows.data()}, outputs,
                                              feeds, /*differentiable=*/false);
    }

    void predict(Solver& solver, const double* position, std::span<double> values,
                 std::span<double> variances) const override {
      for (const std::size_t target : undefined_) values[target] = nan;
      if (!program_) return;
      const auto tools = spares_.borrow();
      for (std::size_t i = 0; i < tools->states.part.size(); ++i) {
        if (are_targets_[i] != 0) continue;
        tools->states.part[i] = solver.states.part[sources_[i]];
        tools->states.latent[i] = solver.states.latent[sources_[i]];
        tools->states.deviation[i] = solver.states.deviation[sources_[i]];
      }
      tools->stream.start(position, feeds_of(gaps_, are_targets_, tools->states));
      tools->sweep->begin_pass();
      for (std::size_t i = 0; i < sources_.size(); ++i) {
        const gp::Cavity cavity = tools->sweep->cavity(i);
        const auto output = [&](std::size_t which) { return tools->stream.loaded(which, i); };
        gp::RowNoise noise{output(gp::SeriesOutput::residual),
                           output(gp::SeriesOutput::noise_variance)};
        if (are_targets_[i] != 0 && draws_) {
          const double rounding =
              drawn_rounding * output(prior_output_) + std::numeric_limits<double>::min();
          double& value = values[sources_[i]];
          value = cavity.mean + std::sqrt(cavity.variance + rounding) * value;
          if (std::isfinite(value)) noise = {value, rounding};
        } else if (are_targets_[i] != 0) {
          values[sources_[i]] = cavity.mean;
          variances[sources_[i]] = cavity.variance;
        }
        tools->sweep->settle(i, noise);
      }
    }

   private:
    struct Tools : Walker {
      Tools(const RowProgram& program, const SeriesTerm& term, const Workers& workers)
          : Walker(program, term.state_, workers), states(term.swept() ? program.rows() : 0) {}
      RowStates states;
    };

    // Gives the table's rows, in ascending order of the input.
    std::vector<std::uint32_t> merge(const SeriesTerm& term, const Targets& targets) {
      const simd::Rows fitted = term.order();
      Stations stations;
      if (targets.kind != Targets::Kind::prior_draw) {
        stations.add(term.problem(), term.observation(), fitted);
      }
      const std::size_t first_target = stations.inputs.size();
      std::vector<std::uint32_t> defined;
      std::vector<std::uint32_t> rows;
      for (std::uint32_t target = 0; const double input : term.inputs_at(targets.rows)) {
        if (std::isfinite(input)) rows.push_back(static_cast<std::uint32_t>(targets.rows[target]));
        (std::isfinite(input) ? defined : undefined_).push_back(target++);
      }
      if (defined.empty()) return rows;
      stations.add(term.problem(), term.observation(), {rows.size(), 0, rows.data()});
      rows.clear();
      for (std::optional<std::uint32_t> last; const std::uint32_t i : stations.ascending_order()) {
        const bool is_new = i >= first_target;
        gaps_.push_back(stations.gap(std::exchange(last, i).value_or(i), i));
        are_targets_.push_back(is_new ? 1 : 0);
        sources_.push_back(is_new ? defined[i - first_target] : i);
        rows.push_back(
            static_cast<std::uint32_t>((is_new ? targets.rows : fitted)[sources_.back()]));
      }
      return rows;
    }

    bool draws_;
    std::vector<double> gaps_;
    std::vector<double> are_targets_;
    std::vector<std::uint32_t> sources_;    ///< Among the targets, or else the fitted rows.
    std::vector<std::uint32_t> undefined_;  ///< Targets whose input is not finite.
    std::size_t prior_output_ = 0;
    std::unique_ptr<RowProgram> program_;
    mutable Spares<Tools> spares_;
  };

  [[nodiscard]] Expr feed(std::size_t number) const {
    return RowProgram::feed(*problem().definition.graph, problem().binding.data, number);
  }

  [[nodiscard]] std::vector<double> inputs_at(const simd::Rows& rows) const {
    return values_of_data(problem().binding.data, gp::series_input(observation().processes), rows);
  }

  [[nodiscard]] std::vector<Expr> outputs(const Rewrite& rewrite) const {
    const std::vector<gp::Process>& processes = observation().processes;
    std::vector<Expr> states;
    for (std::size_t i = 0; i < RowStates::count && swept(); ++i) {
      states.push_back(feed(Feed::first_state + i));
    }
    const NormalRow row(observation(), order().count, states, rewrite);
    std::vector<Expr> all = {row.residual, row.variance, row.log_weight};
    for (const Expr entry : gp::loadings(processes, processes)) all.push_back(rewrite(entry));
    for (const Expr entry : gp::transition(processes, feed(Feed::gap))) {
      all.push_back(rewrite(entry));
    }
    return all;
  }

  std::size_t state_;
  std::vector<double> gaps_;
  RowProgram program_;
};

}  // namespace

std::unique_ptr<ProcessTerm> series_term(const Problem& problem, const Observation& observation,
                                         const Rewrite& rewrite) {
  return std::make_unique<SeriesTerm>(problem, observation, rewrite);
}

}  // namespace inlier::model
