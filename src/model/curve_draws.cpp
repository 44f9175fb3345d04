#include "model/curve_draws.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>
#include "gp/dense_solver.hpp"
#include "inlier/error.hpp"
#include "model/process_plan.hpp"
#include "model/wild_draws.hpp"
#include "simd/evaluator.hpp"
#include "support/spares.hpp"
#include "support/text.hpp"

namespace inlier::model {
namespace {

constexpr std::size_t plain_draws = 4096;
constexpr std::size_t plain_chunk = 16;
constexpr std::size_t dense_part = 256;
constexpr std::size_t series_part = 4096;
constexpr std::size_t fewest_tasks = 8;
constexpr std::size_t most_tasks = 32;
constexpr std::size_t most_moments = 8'000'000;
constexpr std::size_t rows_per_draw = 8000;
constexpr std::size_t most_passes = 6;

const Observation* holder_of(const Definition& definition, const Term& term) {
  if (term.processes.empty()) return nullptr;
  for (const Observation& observation : definition.observations) {
    const auto held = [&](const gp::Process& process) {
      return std::ranges::contains(observation.processes, process.kernel, &gp::Process::kernel);
    };
    if (std::ranges::all_of(term.processes, held)) return &observation;
  }
  throw Error("no one observation has all the Gaussian processes of " + in_quotes(term.name));
}

// A plain curve takes every draw equally often. A process takes fewer, since each is costly and
// carries most of the uncertainty in its variance.
DrawBatches batches_for(const Problem& problem, const Observation* holder, DrawColumns draws,
                        std::optional<std::size_t> exact_draws) {
  if (exact_draws) return {draws, *exact_draws, 1};
  const std::size_t available = count_of(draws);
  if (holder == nullptr) {
    const std::size_t copies = (plain_draws + available - 1) / available;
    return {draws, std::min(copies * available, 2 * plain_draws),
            simd::chosen_instruction_set().lanes};
  }
  return {draws, std::min(available, std::clamp(available / 4, fewest_draws, plain_draws)),
          ProcessPlan::of(problem, *holder).widest};
}

}  // namespace

std::pair<double, double> CurveMoments::mean_and_sd(std::size_t row) const {
  const std::span values = std::span(means).subspan(row * draws, draws);
  const double centre = find_centre(values);
  double sum = 0;
  double sizes = 0;
  double squares = 0;
#pragma omp simd reduction(+ : sum, sizes, squares)
  for (std::size_t i = 0; i < draws; ++i) {
    const double change = values[i] - centre;
    sum += change;
    sizes += std::abs(change);
    squares += change * change;
  }
  for (std::size_t i = 0; i < draws && !variances.empty(); ++i)
    squares += variances[row * draws + i];
  const auto count = static_cast<double>(draws);
  const DrawMoments moments{centre, sum / count, sizes / count, squares / count};
  // Beside outliers, the means of a process can rightly fall into far-apart groups.
  if (!variances.empty()) return moments.get_mean_and_sd();
  return moments.summarise([&] { return std::vector(std::from_range, values); });
}

CurveDraws::CurveDraws(const Problem& problem, Term term, const Fitted& fitted,
                       const Workers& workers, std::optional<std::size_t> exact_draws)
    : problem_(problem),
      term_(std::move(term)),
      workers_(workers),
      holder_(holder_of(problem.definition, term_)),
      batches_(batches_for(problem, holder_, fitted.draws, exact_draws)),
      value_(compile(*problem.definition.graph, {.rows = {{0, term_.value}}})) {
  if (holder_ == nullptr) return;
  ExtendedData extended(problem);
  process_ = ProcessTerm::of(problem, *holder_, extended, batches_.width);
  if (!is_swept(*holder_)) return;
  sweeps_ = std::make_unique<SweepPlan>(*process_, Suspicion(*process_, {.fitted = fitted.rows}));
}

void CurveDraws::for_each_batch(std::size_t tasks, const SweepPlan* sweeps, const Step& step,
                                const DrawVisitor& visitor) const {
  tasks = std::min(tasks, batches_.count);
  // The fewer the rows, the further one draw is from the next, and the longer states take to
  // follow.
  const std::size_t passes =
      sweeps_ ? std::clamp<std::size_t>(rows_per_draw / order().count, 1, most_passes) : 1;
  const double nanoseconds = 4 * process_->nanoseconds() * static_cast<double>(batches_.draws) /
                             static_cast<double>(tasks);
  Spares<ProcessTerm::Solver> spares([&] { return process_->solver(workers_); });
  workers_.for_each(tasks, nanoseconds, [&](std::size_t task) {
    const auto solver = spares.borrow();
    const std::size_t first = (task * batches_.count + tasks - 1) / tasks;
    sampling::Random random(0, sampling::Purpose::replay, task);
    std::optional<Sweeper> sweeper;
    if (sweeps != nullptr) {
      // One threshold for all rows keeps a doubtful run of outliers together.
      sweeper.emplace(*sweeps, *solver, workers_).restart(spread_uniform(task));
      if (sweeps_) sweeper->sweep(batches_[first], 3 * passes, random);
    }
    for (std::size_t batch = first; batch * tasks / batches_.count == task; ++batch) {
      Sweeper::Visitor own;
      if (visitor) own = [&](const Sweeper::Visit& visit) { visitor(batch, visit); };
      if (sweeper) sweeper->sweep(batches_[batch], passes, random, own);
      if (step) step(batch, *solver);
    }
  });
}

CurveMoments CurveDraws::with_process(const simd::Rows& rows) const {
  const std::size_t width = batches_.width;
  const bool folds = width == 1 && rows.count * batches_.draws > most_moments;
  const std::size_t tasks =
      folds ? std::clamp(most_moments / rows.count, fewest_tasks, most_tasks) : most_tasks;
  const std::size_t kept = folds ? std::min(tasks, batches_.draws) : batches_.draws;
  CurveMoments moments{kept, std::vector<double>(rows.count * kept),
                       std::vector<double>(rows.count * kept)};
  std::vector<double> counts(kept);

  simd::Data data = problem_.binding.data;
  data.plates = {rows};
  const simd::BoundProgram value = simd::bind(value_, data, width);
  struct Tools {
    simd::Evaluator evaluator;
    std::vector<double> values, shifts, variances;
  };
  Spares<Tools> spares([&] { return std::make_unique<Tools>(Tools{{value, workers_}}); });
  const auto predictor = process_->predictor({rows, term_.processes}, workers_);
  for_each_batch(tasks, sweeps_.get(), [&](std::size_t batch, ProcessTerm::Solver& solver) {
    const auto tools = spares.borrow();
    auto& [evaluator, values, shifts, variances] = *tools;
    evaluator.run(batches_[batch]);
    evaluator.take_rows(0, values);
    shifts.resize(values.size());
    variances.resize(values.size());
    predictor->predict(solver, batches_[batch], shifts, variances);
    for (std::size_t k = 0; k < width && batch * width + k < batches_.draws; ++k) {
      const std::size_t entry = (batch * width + k) * kept / batches_.draws;
      const double share = 1 / ++counts[entry];
      for (std::size_t i = 0; i < rows.count; ++i) {
        double& mean = moments.means[i * kept + entry];
        double& variance = moments.variances[i * kept + entry];
        const double change = values[i * width + k] + shifts[i * width + k] - mean;
        mean += share * change;
        variance += share * ((1 - share) * change * change + variances[i * width + k] - variance);
      }
    }
  });
  return moments;
}

void CurveDraws::for_each_chunk(const simd::Rows& rows, const ChunkVisitor& visit) const {
  const auto in_chunks = [&](const simd::Rows& all, const auto& moments_of) {
    const auto nanoseconds = static_cast<double>(10 * plain_chunk * batches_.draws);
    model::for_each_chunk(all, plain_chunk, nanoseconds, workers_,
                          [&](const simd::Rows& chunk) { visit(chunk, moments_of(chunk)); });
  };
  if (holder_ == nullptr) {
    in_chunks(rows, [&](const simd::Rows& chunk) {
      return CurveMoments{batches_.draws,
                          values_by_draw(value_, problem_.binding.data, chunk, batches_, workers_)};
    });
    return;
  }
  // Each part solves the fitted rows again, so it should be no shorter than they are.
  const std::size_t size = std::max(
      order().count + 64, ProcessPlan::of(problem_, *holder_).is_series ? series_part : dense_part);
  for (std::size_t first = 0; first < rows.count; first += size) {
    const simd::Rows part = rows.part(first, std::min(size, rows.count - first));
    const CurveMoments all = with_process(part);
    in_chunks(part, [&](const simd::Rows& chunk) {
      const auto own = [&](std::span<const double> list) {
        list = list.subspan((chunk.first - part.first) * all.draws, chunk.count * all.draws);
        return std::vector(list.begin(), list.end());
      };
      return CurveMoments{all.draws, own(all.means), own(all.variances)};
    });
  }
}

std::vector<double> CurveDraws::joint(const simd::Rows& rows, std::span<double> normals,
                                      bool conditioned) const {
  std::vector<double> curves =
      values_by_draw(value_, problem_.binding.data, rows, batches_, workers_);
  if (holder_ == nullptr) return curves;
  if (rows.count > gp::most_dense_rows && !ProcessPlan::of(problem_, *holder_).is_series) {
    throw Error(
        fmt::format("this Gaussian process is drawn jointly at up to {} rows, and there are {}",
                    gp::most_dense_rows, rows.count));
  }
  using Kind = ProcessTerm::Targets::Kind;
  const auto predictor = process_->predictor(
      {rows, term_.processes, conditioned ? Kind::draw : Kind::prior_draw}, workers_);
  const auto step = [&](std::size_t draw, ProcessTerm::Solver& solver) {
    const std::span values = normals.subspan(draw * rows.count, rows.count);
    predictor->predict(solver, batches_[draw], values, {});
    for (std::size_t i = 0; i < rows.count; ++i) curves[i * batches_.draws + draw] += values[i];
  };
  for_each_batch(most_tasks, conditioned ? sweeps_.get() : nullptr, step);
  return curves;
}

std::vector<double> CurveDraws::of_rows(double Sweeper::Visit::* number) const {
  std::vector<double> values(order().count * batches_.draws);
  std::optional<SweepPlan> plain;
  for_each_batch(most_tasks, sweeps_ ? sweeps_.get() : &plain.emplace(*process_, Suspicion()), {},
                 [&](std::size_t draw, const Sweeper::Visit& visit) {
                   values[visit.row * batches_.draws + draw] = visit.*number;
                 });
  return values;
}

}  // namespace inlier::model
