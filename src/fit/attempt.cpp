#include "fit/attempt.hpp"

#include <algorithm>
#include <cmath>

#include "analysis/densest.hpp"
#include "analysis/summariser.hpp"
#include "fit/draws.hpp"
#include "fit/elements.hpp"
#include "fit/excursions.hpp"
#include "fit/peaks.hpp"
#include "fit/posterior.hpp"
#include "fit/reporter.hpp"
#include "fit/rivals.hpp"
#include "fit/stopping.hpp"
#include "fit/swept_start.hpp"
#include "gpu/queue.hpp"
#include "model/terrain.hpp"
#include "sample/warm_up.hpp"

namespace inlier::fitting {
namespace {

// After a divergence the draws are thrown away and the next of these is tried.
constexpr std::array target_acceptances = {0.8, 0.95, 0.99};
// Where sweeps change the curvature, the step needs more to spare.
constexpr std::array wary_acceptances = {0.92, 0.98, 0.998};
constexpr std::size_t numbers_per_segment = std::size_t{1} << 21;
// In draws for each effective one.
constexpr double slow_mixing = 12;
constexpr int most_returns_to_the_search = 3;

class Attempt {
 public:
  Attempt(Job& job, model::Space space, const model::Straightening& straightening)
      : job_(job),
        problem_(job.problem),
        chains_(static_cast<std::size_t>(job.options.chains)),
        coordinates_(problem_.definition, space, straightening),
        reporter_(reporter(problem_, coordinates_, job.workers)),
        stopping_(problem_, reporter_.size(), job.options),
        draws_(reporter_.size(), chains_) {
    outcome_.estimates = named_estimates(problem_);
  }

  std::optional<Outcome> run(Patience patience) && {
    if (!explore(patience)) return std::nullopt;
    find_map();
    judge();
    outcome_.draws = std::move(draws_.values);
    outcome_.statistics = std::move(draws_.statistics);
    return std::move(outcome_);
  }

 private:
  [[nodiscard]] std::uint64_t evaluations_left() const {
    const std::uint64_t limit =
        std::min(stopping_.most_evaluations(), job_.max_evaluations.value_or(UINT64_MAX));
    return limit - std::min(job_.evaluations, limit);
  }

  // The draws are held in several forms, and so is each row.
  [[nodiscard]] std::size_t likely_bytes() const {
    return 32 * chains_ * stopping_.first_draws() * (reporter_.size() + 6) +
           256 * problem_.table.rows();
  }

  bool explore(Patience patience) {
    auto posterior = std::make_unique<Posterior>(problem_, coordinates_,
                                                 model::Measure::coordinates, job_.workers);
    std::optional<Crowd::Claim> claim;
    if (job_.gpu != nullptr) {
      claim.emplace(job_.gpu->crowd, likely_bytes());
      posterior->move_to(*job_.gpu);
    }
    Start start{std::move(posterior)};
    Peaks peaks =
        find_peaks(job_, *start.posterior, coordinates_, reporter_, evaluations_left() / 4);
    found_ = std::move(peaks.found);
    findings_.covered_all_periods = peaks.covered_all_periods;
    job_.evaluations += found_.evaluations;
    if (patience == Patience::none && !found_.modes.front().settled) return false;
    for (int returns = 0;; ++returns) {
      may_search_ = returns < most_returns_to_the_search;
      const bool finished = run_chains(start, patience);
      if (!wider_search_) return finished;
      found_ = std::move(*wider_search_);
      wider_search_.reset();
    }
  }

  bool run_chains(Start& start, Patience patience) {
    Rivals rivals(problem_, coordinates_, reporter_, found_.modes, job_.options.seed, job_.workers);
    const std::vector<sampling::Offset> offsets = jumps(rivals);
    start.peak = found_.modes.front().whitening;
    if (is_swept(problem_.definition)) start = swept_start(job_, coordinates_, std::move(start));
    sampling::Chains chains(*start.posterior, start.peak,
                            {chains_, job_.options.seed, job_.tracker.chain_observer()},
                            job_.workers);
    bool finished = false;
    for (std::size_t level = 0;
         !finished && !wider_search_ && (level == 0 || patience == Patience::full); ++level) {
      warm_up(chains, level, (start.steady ? target_acceptances : wary_acceptances).at(level),
              offsets);
      rivals.forget_draws();
      finished = sample(*start.posterior, chains, rivals,
                        /*may_retry=*/level + 1 < target_acceptances.size());
    }
    job_.evaluations += chains.evaluations();
    if (!finished) return false;
    outcome_.out_of_budget = chains.exhausted();
    outcome_.swept_rows = start.posterior->swept_rows(chains.densities());
    Rivals::Weighed weighed = rivals.weigh(outcome_.estimates);
    outcome_.modes = std::move(weighed.modes);
    findings_.missed_weight = weighed.missed;
    findings_.relabelled_modes = rivals.any_relabelled();
    return true;
  }

  std::vector<sampling::Offset> jumps(const Rivals& rivals) {
    std::vector<sampling::Offset> offsets = rivals.offsets();
    const sampling::Whitening& peak = found_.modes.front().whitening;
    for (const Alternative& other :
         element_alternatives(problem_, coordinates_, peak, job_.workers)) {
      offsets.emplace_back(peak.centre.size()).insert(other.coordinate) = other.shift;
    }
    return offsets;
  }

  void warm_up(sampling::Chains& chains, std::size_t level, double target,
               const std::vector<sampling::Offset>& offsets) {
    sampling::WarmUp settings{.target_acceptance = target, .jumps = offsets};
    if (job_.options.warmup) settings.draws = static_cast<std::size_t>(*job_.options.warmup);
    if (level > 0) settings.first_window *= 4;
    job_.tracker.stage("warming up", chains_ * settings.draws.value_or(3 * settings.first_window));
    chains.limit_evaluations(chains.evaluations() / 2 + evaluations_left() / 2);
    outcome_.sampler.warmup += sampling::warm_up(chains, settings);
    chains.limit_evaluations(evaluations_left());
  }

  // False if it stopped at a divergence, or at a new peak.
  bool sample(const Posterior& posterior, sampling::Chains& chains, Rivals& rivals,
              bool may_retry) {
    Excursions excursions(problem_.dimension());
    const auto affordable = [&] { return chains.evaluations() < evaluations_left() / 2; };
    draws_ = Draws(reporter_.size(), chains_);
    const std::size_t longest =
        std::clamp<std::size_t>(numbers_per_segment / (chains_ * reporter_.size()), 4, 1000);
    for (std::size_t wanted = stopping_.first_draws(); draws_.per_chain() < wanted;) {
      job_.tracker.stage("sampling", chains_ * wanted, chains_ * draws_.per_chain());
      draws_.resize(wanted);
      while (draws_.per_chain() < wanted && (draws_.per_chain() == 0 || !chains.exhausted())) {
        const sampling::Segment segment =
            chains.sample(std::min(longest, wanted - draws_.per_chain()));
        if (may_retry && affordable() &&
            std::ranges::any_of(segment.statistics, &sampling::TransitionStatistics::divergent)) {
          return false;
        }
        const std::vector<double> reported = reporter_(segment.positions);
        rivals.observe(segment.positions, reported);
        excursions.observe(segment.positions);
        draws_.append(segment, reported);
      }
      draws_.resize(draws_.per_chain());
      summarise();
      if (chains.exhausted()) break;
      const analysis::Convergence reached = analysis::convergence(outcome_.estimates);
      const bool is_slow = reached.least_ess * slow_mixing < static_cast<double>(chains_ * wanted);
      if (is_slow && may_search_ && affordable()) {
        wider_search_ = excursions.more_peaks(job_, posterior, found_);
        if (wider_search_) return false;
      }
      wanted = stopping_.next_draws(draws_.per_chain(), reached);
    }
    return true;
  }

  void summarise() {
    const analysis::Summariser summariser(chains_, draws_.per_chain(), job_.options.interval);
    job_.workers.for_each(
        outcome_.estimates.size(), 20 * static_cast<double>(draws_.statistics.size()),
        [&](std::size_t i) { summariser.summarise(draws_.values[i], outcome_.estimates[i]); });
  }

  void find_map() {
    if (is_swept(problem_.definition)) {
      analysis::estimate_map(draws_.values, problem_.dimension(), outcome_.estimates);
      return;
    }
    const std::vector<double> values = reporter_(sampling::as_span(
        summit(job_, coordinates_, model::Measure::parameters, found_.modes.front().whitening)));
    for (std::size_t i = 0; i < values.size(); ++i) outcome_.estimates[i].map = values[i];
  }

  void judge() {
    SamplerSummary& sampler = outcome_.sampler;
    sampler.instruction_set = job_.gpu != nullptr
                                  ? job_.gpu->card.architecture()
                                  : std::string(simd::chosen_instruction_set().name);
    sampler.chains = chains_;
    sampler.draws = draws_.per_chain();
    for (const DrawStatistics& draw : draws_.statistics) {
      sampler.divergences += draw.divergent ? 1 : 0;
      sampler.step_size += draw.step_size / static_cast<double>(draws_.statistics.size());
      sampler.acceptance += draw.acceptance / static_cast<double>(draws_.statistics.size());
      findings_.longest_trajectories += draw.tree_depth == sampling::Nuts::deepest ? 1 : 0;
    }
    findings_.estimates = outcome_.estimates;
    findings_.modes = outcome_.modes;
    findings_.sampler = sampler;
    findings_.ess_target = stopping_.ess_target();
    findings_.out_of_budget = outcome_.out_of_budget;
    findings_.has_flat_prior =
        std::ranges::any_of(problem_.definition.unknowns, &model::Unknown::is_flat);
    findings_.may_jump = may_jump(problem_.definition);
    findings_.starts = found_.starts;
    findings_.confirming_starts = found_.confirmations();
    outcome_.verdict = analysis::judge(findings_);
  }

  Job& job_;
  const model::Problem& problem_;
  std::size_t chains_;
  model::Coordinates coordinates_;
  model::VectorFunction reporter_;
  Stopping stopping_;
  Draws draws_;
  sampling::SearchResult found_;
  bool may_search_ = true;
  std::optional<sampling::SearchResult> wider_search_;  ///< Set when the chains are to begin anew.
  analysis::Findings findings_;
  Outcome outcome_;
};

}  // namespace

std::optional<Outcome> attempt(Job& job, model::Space space, Patience patience,
                               const model::Straightening& straightening) {
  return Attempt(job, space, straightening).run(patience);
}

}  // namespace inlier::fitting
