#include "model/sweeper.hpp"

#include <algorithm>
#include <numeric>

namespace inlier::model {
namespace {

constexpr std::size_t longest_run = 64;
constexpr std::size_t longest_guessed_run = 16;
// A row within this many standard deviations of its cavity is seldom anything but good.
constexpr double ordinary_pull = 2.5;
constexpr double least_attention = 1.0 / 16;
// A run that turns early and stays turned gains a huge weight, so it gets many chances to turn
// back.
constexpr int annealing_flips = 4;
constexpr double largest_exponent = 600;

double log_joint(const RowChooser::Choice& choice, gp::Cavity cavity) {
  return choice.log_weight + gp::log_normal_density(choice.noise.residual - cavity.mean,
                                                    choice.noise.variance + cavity.variance);
}

}  // namespace

Sweeper::Sweeper(const SweepPlan& plan, ProcessTerm::Solver& solver, const Workers& workers)
    : plan_(plan), solver_(solver), chooser_(plan, solver.states, workers) {
  // Normal noise needs no states, but can be visited as if it had them.
  if (solver.states.part.empty()) solver.states = RowStates(plan.program.rows());
  restart();
}

void Sweeper::restart(double least_chance) {
  RowStates& states = solver_.states;
  std::ranges::fill(states.part, RowStates::provisional);
  const Suspicion& suspicion = plan_.suspicion;
  for (std::size_t row = 0; row < suspicion.chances.size(); ++row) {
    states.deviation[row] = suspicion.chances[row] > least_chance ? suspicion.deviations[row] : 0;
  }
}

bool Sweeper::is_ordinary(std::size_t row, gp::Cavity cavity) const {
  const double error =
      chooser_.of(row, SweepPlan::residual) - chooser_.of(row, 0, SweepPlan::mean) - cavity.mean;
  const double sd = chooser_.of(row, 0, SweepPlan::sd);
  return error * error < ordinary_pull * ordinary_pull * (sd * sd + cavity.variance);
}

// In an ordinary row a rare part is only looked at now and then, and then weighs that much more.
// That is one more proposal, and as exact as the others.
void Sweeper::weigh(std::size_t row, gp::Cavity cavity, sampling::Random& random) {
  choices_.clear();
  weights_.clear();
  const bool ordinary = is_ordinary(row, cavity);
  for (std::size_t part = 0; part < plan_.parts.size(); ++part) {
    const bool is_present = chooser_.is_in(row, part);
    double log_attention = 0;
    if (ordinary && part > 0 && plan_.parts[part].law != gp::Law::normal) {
      log_attention = std::clamp(chooser_.of(row, part, SweepPlan::log_weight) + 2,
                                 std::log(least_attention), 0.0);
      if (log_attention != last_attention_.first) {
        last_attention_ = {log_attention, std::exp(log_attention)};
      }
      if (!is_present && random.uniform() > last_attention_.second) continue;
    }
    choices_.push_back(is_present ? chooser_.present(row, part, cavity)
                                  : chooser_.proposed(row, part, cavity, random));
    const double log_weight = log_joint(choices_.back(), cavity) - log_attention;
    weights_.push_back(std::isnan(log_weight) ? -HUGE_VAL : log_weight);
  }
  log_largest_ = std::ranges::max(weights_);
  total_ = 0;
  for (double& weight : weights_) {
    weight = weight == log_largest_ ? 1 : std::exp(weight - log_largest_);
    total_ += weight;
  }
}

Sweeper::Choice Sweeper::choose(std::size_t row, gp::Cavity cavity, sampling::Random& random) {
  std::size_t picked = 0;
  if (weights_.size() > 1) {
    double left = random.uniform() * total_ - weights_.front();
    while (left > 0 && picked + 1 < weights_.size()) left -= weights_[++picked];
  }
  Choice choice = choices_[picked];
  bool changed = !chooser_.is_in(row, choice.part);
  // A Metropolis step within the part. To skip it for a row that has just come would bias λ.
  if (plan_.parts[choice.part].law != gp::Law::normal) {
    const Choice other = chooser_.proposed(row, choice.part, cavity, random);
    if (std::log(random.uniform()) < log_joint(other, cavity) - log_joint(choice, cavity)) {
      choice = other;
      changed = true;
    }
  }
  if (changed) chooser_.take(row, choice);
  return choice;
}

// The curve can follow a run of like outliers, and then no one of them can change alone. So from
// each step in the data a Metropolis move turns a whole run good or bad. The row beside the run
// stands in for the curve, whatever the states are.
void Sweeper::flip_run(gp::Sweep& sweep, std::size_t step, sampling::Random& random) {
  const std::vector<std::uint32_t>& steps = plan_.suspicion.steps;
  const std::size_t rows = plan_.program.rows();
  const std::size_t first = steps[step];
  std::size_t end = step + 1 < steps.size() ? steps[step + 1] : rows;
  if (end - first > longest_run || random.uniform() < 0.25) {
    end = first + 2 + random() % (longest_guessed_run - 1);
  }
  const std::size_t beside = first % simd::longest_tile == 0 ? end : first - 1;
  const std::size_t last = std::max(end - 1, beside);
  if (last >= rows || last / simd::longest_tile != first / simd::longest_tile) return;

  const std::size_t bad = plan_.parts.size() - 1;
  const bool to_bad = bad == 0 ? random.uniform() < 0.5 : chooser_.is_in(first, 0);
  const auto aim = [&](std::size_t row, bool as_bad) {
    const double mean = chooser_.provisional(as_bad ? beside : row).noise.residual;
    return gp::Cavity{mean, as_bad ? std::pow(chooser_.of(row, 0, SweepPlan::sd), 2) : 0};
  };
  std::vector<Choice> flipped;
  std::array<std::vector<gp::RowNoise>, 2> runs;
  double gain = 0;
  for (std::size_t row = first; row < end; ++row) {
    if (!chooser_.is_in(row, to_bad ? 0 : bad)) return;
    const Choice before = chooser_.present(row, to_bad ? 0 : bad, aim(row, !to_bad));
    flipped.push_back(chooser_.proposed(row, to_bad ? bad : 0, aim(row, to_bad), random));
    runs[0].push_back(before.noise);
    runs[1].push_back(flipped.back().noise);
    gain += flipped.back().log_weight - before.log_weight;
  }
  gain += sweep.log_density(first, runs[1]) - sweep.log_density(first, runs[0]);
  if (!(std::log(random.uniform()) < gain)) return;
  sweep.replace(first, runs[1]);
  for (std::size_t row = first; row < end; ++row) chooser_.take(row, flipped[row - first]);
}

void Sweeper::pass(gp::Sweep& sweep, int flips, sampling::Random& random, const auto& settle) {
  const std::vector<std::uint32_t>& steps = plan_.suspicion.steps;
  sweep.begin_pass();
  for (std::size_t row = 0, step = 0; row < plan_.program.rows(); ++row) {
    chooser_.seek(row);
    if (step < steps.size() && steps[step] == row) {
      for (int i = 0; i < flips; ++i) flip_run(sweep, step, random);
      ++step;
    }
    const gp::Cavity cavity = sweep.cavity(row);
    weigh(row, cavity, random);
    sweep.settle(row, settle(row, cavity));
  }
}

void Sweeper::sweep(const double* position, std::size_t passes, sampling::Random& random,
                    const Visitor& visitor) {
  chooser_.start(position);
  gp::Sweep& sweep = solver_.sweep(position);
  for (std::size_t left = passes; left-- > 0;) {
    pass(sweep, 1, random, [&](std::size_t row, gp::Cavity cavity) {
      const Choice choice = choose(row, cavity, random);
      const gp::RowNoise noise = choice.noise;
      if (learns_) {
        const double error = noise.residual - cavity.mean;
        solver_.states.deviation[row] =
            std::sqrt(std::max(error * error - 4 * cavity.variance, 0.0));
        chooser_.take(row, choice);
      }
      if (left > 0 || !visitor) return noise;
      double bad = 0;
      for (std::size_t i = 0; i < choices_.size(); ++i) {
        if (plan_.parts[choices_[i].part].bad) bad += weights_[i];
      }
      const double gain = cavity.variance / (cavity.variance + noise.variance);
      visitor({row, bad / total_, total_ == 1 ? log_largest_ : log_total(),
               chooser_.of(row, SweepPlan::location) + cavity.mean +
                   gain * (noise.residual - cavity.mean),
               gain * noise.variance});
      return noise;
    });
  }
}

void Sweeper::fit_provisional(const double* position, sampling::Random& random) {
  restart();
  chooser_.start(position);
  gp::Sweep& sweep = solver_.sweep(position);
  const bool has_tails = plan_.parts.front().law != gp::Law::normal;
  for (int round = 0; round < 2; ++round) {
    pass(sweep, 0, random, [&](std::size_t row, gp::Cavity cavity) {
      const bool stands_out =
          2 * weights_.front() < total_ || (has_tails && !is_ordinary(row, cavity));
      solver_.states.deviation[row] =
          stands_out ? chooser_.of(row, SweepPlan::residual) - cavity.mean : 0;
      return chooser_.provisional(row).noise;
    });
  }
}

// Annealed importance sampling (Neal 2001). Each row's noise is the true one with weight β, or else
// the provisional one, scaled in a first pass to weigh about as much. A row's β rises when the
// sweep reaches it, where its own state is summed out; so the weights vary only as the cavities do.
double Sweeper::anneal(const double* position, std::size_t steps, sampling::Random& random) {
  chooser_.start(position);
  gp::Sweep& sweep = solver_.sweep(position);
  std::vector<double> log_scales(plan_.program.rows());
  pass(sweep, 0, random, [&](std::size_t row, gp::Cavity cavity) {
    const Choice guess = chooser_.provisional(row);
    const double log_ratio = log_total() - log_joint(guess, cavity);
    log_scales[row] = std::isfinite(log_ratio) ? log_ratio : 0;
    return guess.noise;
  });
  gp::LogSum gains;
  for (std::size_t step = 0; step < steps; ++step) {
    const double before = static_cast<double>(step) / static_cast<double>(steps);
    const double after = static_cast<double>(step + 1) / static_cast<double>(steps);
    pass(sweep, annealing_flips, random, [&](std::size_t row, gp::Cavity cavity) {
      const Choice guess = chooser_.provisional(row);
      const double ratio =
          total_ * std::exp(std::min(log_largest_ - log_joint(guess, cavity) - log_scales[row],
                                     largest_exponent));
      const double both = 1 - after + after * ratio;
      gains.add(both / (1 - before + before * ratio));
      if (random.uniform() * both < after * ratio) return choose(row, cavity, random).noise;
      solver_.states.part[row] = RowStates::provisional;
      return guess.noise;
    });
  }
  return gains.total() + std::reduce(log_scales.begin(), log_scales.end());
}

}  // namespace inlier::model
