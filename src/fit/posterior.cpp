#include "fit/posterior.hpp"

#include <algorithm>

#include "gpu/offload.hpp"
#include "graph/program_cache.hpp"
#include "model/row_sums.hpp"
#include "model/terrain.hpp"
#include "rough/jeffreys.hpp"
#include "simd/evaluator.hpp"

namespace inlier::fitting {
namespace {

// Below this cost a gradient is mostly fixed overhead, which chains side by side divide among them.
// Above it they gain more from threads.
constexpr double nanoseconds_for_threads = 1000;
constexpr std::size_t most_chains_side_by_side = 4;
constexpr std::size_t passes_per_draw = 1;

class CompiledDensity : public sampling::Density {
 public:
  CompiledDensity(const simd::BoundProgram& program, const Workers& workers)
      : evaluator_(program, workers) {}

  void evaluate(const double* positions, double* log_densities, double* gradients) override {
    evaluator_.run(positions, gradients);
    for (const double value : evaluator_.value(0)) *log_densities++ = value;
  }

 private:
  simd::Evaluator evaluator_;
};

std::size_t aligned(std::size_t place) {
  return (place + simd::most_lanes - 1) / simd::most_lanes * simd::most_lanes;
}

}  // namespace

/// One position at a time: the joint terms first, then the program that takes their adjoints back.
class Posterior::JointDensity : public sampling::Density {
 public:
  struct Swept {
    model::Sweeper sweeper;
    model::RowSums sums;
    Swept(const model::SweepPlan& plan, model::ProcessTerm::Solver& solver, const Workers& workers)
        : sweeper(plan, solver, workers) {}
  };

  JointDensity(const Posterior& posterior, const simd::BoundProgram& program)
      : posterior_(posterior),
        rest_(std::make_unique<CompiledDensity>(program, posterior.workers_)),
        extended_(posterior.adjoints_.back() + 1) {
    for (const auto& term : posterior.terms_) {
      if (swept.size() < posterior.sweeps_.size() &&
          &posterior.sweeps_[swept.size()].term == term.get()) {
        const model::SweepPlan& plan = posterior.sweeps_[swept.size()];
        auto solver = plan.term.solver(posterior.workers_);
        swept.emplace_back(plan, *solver, posterior.workers_);
        terms_.push_back(std::move(solver));
      } else {
        terms_.push_back(term->evaluator(posterior.workers_));
      }
    }
  }

  void evaluate(const double* position, double* log_density, double* gradient) override {
    double joint = 0;
    for (std::size_t i = 0; i < terms_.size(); ++i) {
      terms_[i]->evaluate(position, &joint, &extended_[posterior_.adjoints_[i]]);
    }
    std::copy_n(position, posterior_.shape_.dimension, extended_.begin());
    rest_->evaluate(extended_.data(), log_density, gradient);
    for (const auto& term : terms_) term->add_gradient(gradient);
    *log_density += joint;
  }

  void sweep(const double* position, sampling::Random& random, bool kept) override {
    for (std::size_t i = 0; i < swept.size(); ++i) {
      model::RowSums& sums = swept[i].sums;
      model::Sweeper::Visitor visitor;
      if (kept) {
        sums.count_sweep(posterior_.sweeps_[i].program.rows());
        visitor = [&](const model::Sweeper::Visit& visit) { sums.add(visit); };
      } else {
        sums = {};
      }
      swept[i].sweeper.learn(!kept);
      swept[i].sweeper.sweep(position, passes_per_draw, random, visitor);
    }
  }

  double annealed(const double* position, std::size_t steps, sampling::Random& random) override {
    for (Swept& one : swept) one.sweeper.fit_provisional(position, random);
    double log_density = 0;
    std::vector<double> gradient(posterior_.shape_.dimension);
    evaluate(position, &log_density, gradient.data());
    for (Swept& one : swept) {
      if (std::isfinite(log_density)) log_density += one.sweeper.anneal(position, steps, random);
    }
    return log_density;
  }

  std::deque<Swept> swept;  ///< As the posterior's `sweeps_`.

 private:
  const Posterior& posterior_;
  std::unique_ptr<sampling::Density> rest_;
  simd::Buffer extended_;
  std::vector<std::unique_ptr<model::JointTerm::Evaluator>> terms_;
};

Posterior::Posterior(const model::Problem& problem, model::Coordinates& coordinates,
                     model::Measure measure, const Workers& workers, const model::Guess& guess)
    : problem_(problem),
      workers_(workers),
      extended_(problem),
      terms_(joint_terms(problem, extended_, 1, std::ref(coordinates))),
      adjoints_{aligned(problem.dimension())} {
  graph::Graph& graph = *problem.definition.graph;
  std::vector<graph::Addend> addends =
      density_parts(problem.definition, coordinates).under(measure);
  const graph::Expr value = total(graph, addends);
  // It says what a volume is, as a Jacobian does, and so has no part in a peak.
  if (measure == model::Measure::coordinates) {
    if (auto term = rough::jeffreys_term(problem, extended_, std::ref(coordinates))) {
      terms_.push_back(std::move(term));
    }
  }
  double nanoseconds = 0;
  double pass_nanoseconds = 0;
  std::set<std::size_t> states;
  for (const auto& term : terms_) {
    const model::JointTerm::Pullback back = term->pullback(extended_, adjoints_.back());
    addends.append_range(back.addends);
    for (const graph::Expr leaf : back.states) states.insert(leaf.node().index);
    adjoints_.push_back(aligned(adjoints_.back() + back.adjoints));
    nanoseconds += 4 * term->nanoseconds();
    const auto* process = dynamic_cast<const model::ProcessTerm*>(term.get());
    if (process == nullptr || !is_swept(process->observation())) continue;
    sweeps_.emplace_back(*process, model::Suspicion(*process, guess), std::ref(coordinates));
    pass_nanoseconds += 3 * term->nanoseconds() + 40 * static_cast<double>(process->order().count);
  }
  graph::ProgramCache unshared;
  program_ = (problem.programs != nullptr ? *problem.programs : unshared)
                 .with_gradient(value, addends, states);
  nanoseconds += simd::estimated_nanoseconds(program_, extended_.data);
  const bool side_by_side = terms_.empty() && nanoseconds < nanoseconds_for_threads;
  const std::size_t widest =
      std::min(most_chains_side_by_side, simd::chosen_instruction_set().lanes);
  shape_ = {problem.dimension(),
            problem.binding.dense_size,
            side_by_side ? widest : 1,
            may_jump(problem.definition),
            nanoseconds,
            pass_nanoseconds};
}

const simd::BoundProgram& Posterior::bound_at(std::size_t width) const {
  const std::scoped_lock lock(mutex_);
  if (!bound_.contains(width)) bound_.emplace(width, simd::bind(program_, extended_.data, width));
  return bound_.at(width);
}

void Posterior::move_to(gpu::Queue& queue) {
  gpu::DensityCode code{program_, bound_at(1), {}, adjoints_.front(), shape_.nanoseconds};
  if (!terms_.empty()) code.slopes.emplace(rough::slopes_of(*terms_.front()));
  accelerator_ = gpu::accelerator_for(code, queue);
}

std::unique_ptr<sampling::Density> Posterior::density(std::size_t width) const {
  const simd::BoundProgram& bound = bound_at(width);
  if (terms_.empty()) return std::make_unique<CompiledDensity>(bound, workers_);
  return std::make_unique<JointDensity>(*this, bound);
}

bool Posterior::has_steps() const {
  return std::ranges::any_of(sweeps_,
                             [](const auto& plan) { return plan.suspicion.steps.size() > 1; });
}

std::vector<RowEstimates> Posterior::swept_rows(
    std::span<const std::unique_ptr<sampling::Density>> densities) const {
  std::vector<RowEstimates> all(problem_.definition.observations.size());
  for (std::size_t i = 0; i < sweeps_.size(); ++i) {
    std::vector<const model::RowSums*> sums;
    for (const auto& density : densities) {
      sums.push_back(&dynamic_cast<const JointDensity&>(*density).swept[i].sums);
    }
    const model::ProcessTerm& term = sweeps_[i].term;
    RowEstimates& results = all[term.observation().plate.value_or(0)];
    results.curve.resize(problem_.table.rows());
    results.curve_sd = results.outlier_probability = results.curve;
    model::RowSums::average(sums, term.order(), results);
  }
  return all;
}

}  // namespace inlier::fitting
