#include "sample/chains.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <span>
#include <utility>

#include "sample/probe.hpp"

namespace inlier::sampling {
namespace {

constexpr double nanoseconds_between_reports = 2e7;

// About right for a standard normal (Beskos et al. 2013).
double first_step(std::size_t dimension) { return std::pow(static_cast<double>(dimension), -0.25); }

using Member = Chain<Random>;

// These two move the trial point and its gradient to and from every `width`th number.
void publish(const Member& chain, double* positions, std::size_t size, std::size_t width) {
  const double* trial = chain.trial_position();
  for (std::size_t i = 0; i < size; ++i) positions[i * width] = trial[i];
}
void receive(const Member& chain, const double* gradients, std::size_t size, std::size_t width) {
  double* trial = chain.trial_gradient();
  for (std::size_t i = 0; i < size; ++i) trial[i] = gradients[i * width];
}

}  // namespace

Chains::Chains(const Target& target, Whitening start, Settings settings, const Workers& workers)
    : shape_(target.shape()),
      accelerator_(target.accelerator()),
      settings_(std::move(settings)),
      workers_(workers),
      whitening_(std::move(start)),
      width_(std::min(shape_.widest, std::bit_ceil(settings_.count))) {
  const Eigen::Index size = whitening_.centre.size();
  Probe probe(target);
  Vector gradient;
  const double peak = probe(whitening_, Vector::Zero(size), gradient);
  chains_.reserve(settings_.count);
  for (std::size_t i = 0; i < settings_.count; ++i) {
    const std::uint64_t before = i == 0 ? 0 : probe.evaluations();
    const auto dimension = static_cast<int>(size);
    Member& chain = chains_.emplace_back(
        dimension, storage_.emplace_back(Member::storage_size(dimension)).data(),
        Random(settings_.seed, Purpose::chain, i), StepSize(first_step(shape_.dimension)));
    Vector z = Vector::NullaryExpr(size, [&] { return chain.random.normal(); });
    double log_density = probe(whitening_, z, gradient);
    // Where the peak is far from normal, come closer until the density is about what it should be.
    for (int halvings = 1;
         log_density < peak - 10 - 2 * static_cast<double>(size) && halvings <= 30; ++halvings) {
      z *= halvings < 30 ? 0.5 : 0;
      log_density = probe(whitening_, z, gradient);
    }
    std::copy_n(z.data(), size, chain.nuts.position());
    std::copy_n(gradient.data(), size, chain.nuts.gradient());
    chain.nuts.set_log_density(log_density);
    chain.evaluations = probe.evaluations() - before;
    if (accelerator_ == nullptr && i % width_ == 0) densities_.push_back(target.density(width_));
  }
}

Chains::~Chains() = default;

// A sweep changes the density, so the chain's own is measured again.
void Chains::begin_draw(std::size_t number) {
  Member& chain = chains_[number];
  if (shape_.is_swept()) {
    Vector position(whitening_.centre.size());
    Vector gradient(position.size());
    double log_density = 0;
    whitening_.to_positions<1>(chain.nuts.position(), position.data());
    densities_[number]->sweep(position.data(), chain.random, keeps_draws_);
    densities_[number]->evaluate(position.data(), &log_density, gradient.data());
    whitening_.to_whitened_gradients<1>(gradient.data(), chain.nuts.gradient());
    chain.nuts.set_log_density(log_density);
    chain.evaluations += 2;
  }
  chain.begin_draw(offsets_);
}

// Each round gives every chain of the pack its next gradient, wherever it is in its own trajectory.
template <int width, typename Record>
void Chains::run_pack(std::size_t pack, const Leg& leg, const Record& record) {
  const std::size_t size = shape_.dimension;
  const std::size_t first = pack * width;
  const std::size_t members = std::min<std::size_t>(width, chains_.size() - first);
  std::vector<double> buffers(3 * size * width);
  double* whitened = buffers.data();
  double* positions = whitened + size * width;
  double* gradients = positions + size * width;
  std::array<double, width> log_densities{};

  std::array<bool, width> running{};
  for (std::size_t k = 0; k < members; ++k) {
    running[k] = true;
    begin_draw(first + k);
    publish(chains_[first + k], whitened + k, size, width);
  }
  const auto rounds_between_reports =
      static_cast<std::size_t>(nanoseconds_between_reports / (shape_.nanoseconds * width));
  std::size_t rounds = 0;
  std::size_t unreported = 0;
  const auto any_running = [&] { return std::ranges::any_of(running, std::identity()); };
  const auto finish_draw = [&](std::size_t k, Member& chain) {
    const Nuts& nuts = chain.nuts;
    record(Draw{first + k, chain.draws, nuts.position(), nuts.gradient(), nuts.statistics()});
    ++unreported;
    chain.finish_draw(leg);
    running[k] = chain.goes_on(leg);
    if (settings_.observer && (rounds >= rounds_between_reports || !any_running())) {
      settings_.observer(std::exchange(unreported, 0), chain.nuts.statistics());
      rounds = 0;
    }
    if (running[k]) begin_draw(first + k);
  };
  for (; any_running(); ++rounds) {
    whitening_.to_positions<width>(whitened, positions);
    densities_[pack]->evaluate(positions, log_densities.data(), gradients);
    whitening_.to_whitened_gradients<width>(gradients, positions);
    // Handed over first, so that the stores have landed when each chain reads them as vectors.
    for (std::size_t k = 0; k < members; ++k) {
      receive(chains_[first + k], positions + k, size, width);
    }
    for (std::size_t k = 0; k < members; ++k) {
      Member& chain = chains_[first + k];
      if (running[k] && chain.advance(log_densities[k], offsets_)) finish_draw(k, chain);
      publish(chain, whitened + k, size, width);
    }
  }
}

template <typename Record>
void Chains::run(const Leg& leg, const Record& record) {
  for (Member& chain : chains_) chain.draws = 0;
  if (accelerator_ != nullptr) {
    accelerator_->run(chains_, leg, whitening_, offsets_, record);
    if (settings_.observer) {
      settings_.observer(chains_.size() * leg.draws, chains_.front().nuts.statistics());
    }
    return;
  }
  constexpr double usual_steps = 5;
  const double nanoseconds =
      usual_steps * static_cast<double>(leg.draws * width_) * shape_.nanoseconds;
  workers_.for_each(densities_.size(), nanoseconds, [&](std::size_t pack) {
    if (width_ == 1) run_pack<1>(pack, leg, record);
    if (width_ == 2) run_pack<2>(pack, leg, record);
    if (width_ == 4) run_pack<4>(pack, leg, record);
  });
}

Moments::Update Chains::tune(std::size_t draws, double target_acceptance) {
  // No step is small enough to raise the acceptance across a jump, so there the search has a floor.
  const double smallest =
      shape_.may_jump ? (1 - target_acceptance) * first_step(shape_.dimension) : 1e-12;
  keeps_draws_ = false;
  std::vector moments(chains_.size(),
                      Moments(whitening_.centre.size(), whitening_.root.dense.rows()));
  run({draws, share_, target_acceptance, smallest},
      [&](const Draw& draw) { moments[draw.chain].add(draw.position, draw.gradient); });
  for (const Moments& other : std::span(moments).subspan(1)) moments.front().add(other);
  return moments.front().update(shape_.may_jump);
}

void Chains::change_metric(const Moments::Update& update, bool restart_tuning) {
  const Stretch inverse = update.stretch.inverse();
  const Stretch transposed = update.stretch.transposed();
  for (Member& chain : chains_) {
    Eigen::Map<Vector> position(chain.nuts.position(), inverse.size());
    Eigen::Map<Vector> gradient(chain.nuts.gradient(), inverse.size());
    position = inverse * Vector(position - update.shift);
    gradient = transposed * Vector(gradient);
    if (restart_tuning) chain.step.restart();
  }
  whitening_ = {whitening_.centre + whitening_.root * update.shift,
                whitening_.root * update.stretch};
}

void Chains::allow_jumps(const std::vector<Offset>& offsets) {
  if (offsets.empty()) return;
  const Stretch inverse = whitening_.root.inverse();
  offset_columns_.resize(inverse.size(), std::ssize(offsets));
  for (Eigen::Index i = 0; i < offset_columns_.cols(); ++i) {
    offset_columns_.col(i) = (inverse * Vector(offsets[static_cast<std::size_t>(i)])).sparseView();
  }
  offset_columns_.makeCompressed();
  offsets_ = {static_cast<int>(offsets.size()), offset_columns_.outerIndexPtr(),
              offset_columns_.innerIndexPtr(), offset_columns_.valuePtr()};
}

void Chains::settle_step_size() {
  double mean_log = 0;
  for (const Member& chain : chains_) {
    mean_log += std::log(chain.step.value()) / static_cast<double>(chains_.size());
  }
  // A chain that needs far smaller steps is somewhere tighter, and would stick with the pooled
  // size.
  for (Member& chain : chains_) {
    chain.step = StepSize(std::min(std::exp(mean_log), 2 * chain.step.value()));
  }
}

Segment Chains::sample(std::size_t draws) {
  const std::size_t size = shape_.dimension;
  keeps_draws_ = true;
  Segment segment{draws, std::vector<double>(chains_.size() * draws * size),
                  std::vector<TransitionStatistics>(chains_.size() * draws)};
  run({draws, share_}, [&](const Draw& draw) {
    const std::size_t at = draw.chain * draws + draw.number;
    whitening_.to_positions<1>(draw.position, &segment.positions[at * size]);
    segment.statistics[at] = draw.statistics;
  });
  // When the budget has run out, every chain keeps as many draws as the shortest has.
  segment.draws = std::ranges::min_element(chains_, {}, &Member::draws)->draws;
  const auto shorten = [&](auto& values, std::size_t per_draw) {
    for (std::size_t chain = chains_.size(); chain-- > 0;) {
      const auto at = [&](std::size_t draw) {
        return values.begin() + static_cast<std::ptrdiff_t>((chain * draws + draw) * per_draw);
      };
      values.erase(at(segment.draws), at(draws));
    }
  };
  shorten(segment.positions, size);
  shorten(segment.statistics, 1);
  return segment;
}

bool Chains::exhausted() const {
  return std::ranges::any_of(chains_,
                             [&](const Member& chain) { return chain.evaluations >= share_; });
}

std::uint64_t Chains::evaluations() const {
  std::uint64_t total = 0;
  for (const Member& chain : chains_) total += chain.evaluations;
  return total;
}

}  // namespace inlier::sampling
