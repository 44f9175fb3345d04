// One chain on one team. The leading lane runs NUTS, and all share each evaluation of the density.
#pragma once

#include "gpu/device/density.hpp"

namespace inlier::gpu::device {

struct Random : sampling::Philox {
  /// Box and Muller (1958).
  INLIER_OUT_OF_LINE double normal() {
    const double radius = sqrt(-2 * log(uniform()));
    return radius * cos(two_pi * uniform());
  }
};

template <typename Programs>
class ChainRun {
 public:
  ChainRun(const ChainTask& task, const Memory& memory)
      : task_(task),
        memory_(memory),
        size_(task.density.dimension),
        start_(task.starts.in(memory.input)[memory.member]),
        offsets_{task.offsets, task.offset_starts.in(memory.input),
                 task.offset_coordinates.in(memory.input), task.offset_shifts.in(memory.input)} {}

  void run() {
    INLIER_SHARED Held held;
    INLIER_SHARED bool running;
    Chain& chain = held.chain;
    double* storage = workspace(ChainTask::work_size(size_), task_.work, memory_);
    double* position = storage + Chain::storage_size(size_);
    double* gradient = position + size_;
    fill(storage, Chain::storage_size(size_), 0);
    meet();
    if (leads()) {
      resume(chain, storage);
      running = next_draw(chain);
    }
    for (meet(); running; meet()) {
      to_position(chain.trial_position(), position);
      const double value = log_density<Programs>(task_.density, memory_, position, gradient);
      to_whitened(gradient, chain.trial_gradient());
      meet();
      if (leads() && chain.advance(value, offsets_)) {
        record(chain);
        chain.finish_draw(task_.leg);
        running = next_draw(chain);
      }
    }
    if (leads()) pause(chain);
  }

 private:
  using Chain = sampling::Chain<Random>;
  /// Shared memory cannot be initialised where it is declared.
  union Held {
    Held() {}  // NOLINT(modernize-use-equals-default): that would be deleted.
    Chain chain;
  };

  void resume(Chain& chain, double* storage) const {
    chain = Chain(size_, storage, {start_.random}, start_.step);
    chain.evaluations = start_.evaluations;
    chain.draws = start_.draws;
    chain.nuts.set_log_density(start_.log_density);
    const double* point = task_.start_points.in(memory_.input) + 2L * size_ * memory_.member;
    for (int i = 0; i < size_; ++i) {
      chain.nuts.position()[i] = point[i];
      chain.nuts.gradient()[i] = point[size_ + i];
    }
  }

  void pause(const Chain& chain) const {
    *task_.end.in(memory_.output) = {chain.random, chain.step, chain.evaluations, chain.draws,
                                     chain.nuts.statistics().log_density};
    write_point(chain, task_.end_point.in(memory_.output), /*with_gradient=*/true);
  }

  bool next_draw(Chain& chain) const {
    const bool goes_on = chain.goes_on(task_.leg) &&
                         chain.draws - start_.draws < task_.most_draws &&
                         chain.evaluations - start_.evaluations < task_.most_evaluations;
    if (goes_on) chain.begin_draw(offsets_);
    return goes_on;
  }

  void record(const Chain& chain) const {
    const Word number = chain.draws - start_.draws;
    const bool tunes = task_.leg.tunes();
    write_point(chain, task_.points.in(memory_.output) + number * size_ * (tunes ? 2 : 1), tunes);
    task_.statistics.in(memory_.output)[number] = chain.nuts.statistics();
  }

  void write_point(const Chain& chain, double* to, bool with_gradient) const {
    for (int i = 0; i < size_; ++i) {
      to[i] = chain.nuts.position()[i];
      if (with_gradient) to[size_ + i] = chain.nuts.gradient()[i];
    }
  }

  /// Coordinate i of L·v, or of its transpose's, by the strides.
  [[nodiscard]] double stretched(const double* v, int i, long by_row, long by_column) const {
    const int dense_size = task_.dense_size;
    if (i >= dense_size) return task_.diagonal.in(memory_.input)[i - dense_size] * v[i];
    const double* row = task_.dense.in(memory_.input) + i * by_row;
    double sum = 0;
    for (int j = 0; j < dense_size; ++j) sum += row[j * by_column] * v[j];
    return sum;
  }

  void to_position(const double* z, double* x) const {
    const double* centre = task_.centre.in(memory_.input);
    for_own(size_, [&](int i) { x[i] = stretched(z, i, 1, task_.dense_size) + centre[i]; });
  }

  void to_whitened(const double* by_x, double* by_z) const {
    for_own(size_, [&](int i) { by_z[i] = stretched(by_x, i, task_.dense_size, 1); });
  }

  const ChainTask& task_;
  Memory memory_;
  int size_;
  const Pause& start_;
  sampling::Offsets offsets_;
};

}  // namespace inlier::gpu::device
