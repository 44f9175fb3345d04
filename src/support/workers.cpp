#include "support/workers.hpp"

#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/parallel_pipeline.h>
#include <oneapi/tbb/task_arena.h>
#include <pthread.h>

#include <algorithm>
#include <mutex>

namespace inlier {
namespace {

// Starting the pool costs about a millisecond; using it again, a few microseconds.
constexpr double nanoseconds_to_start = 2e6;
constexpr double nanoseconds_to_reuse = 5e4;

// A fork copies TBB's locks, perhaps held, and none of its threads. The child must leave it alone.
std::atomic<bool> forked_from_pool = false;

}  // namespace

struct Workers::Pool {
  std::once_flag once;
  std::atomic<bool> started = false;
  tbb::task_arena arena;
};

Workers::Workers(int threads, const std::atomic<bool>* interrupt)
    : threads_(forked_from_pool ? 1 : threads),
      interrupt_(interrupt),
      pool_(std::make_unique<Pool>()) {}

Workers::~Workers() = default;

Workers::Pool& Workers::started_pool() const {
  [[maybe_unused]] static const int watching =
      pthread_atfork(nullptr, nullptr, [] { forked_from_pool = true; });
  std::call_once(pool_->once, [&] {
    const int cores = tbb::info::default_concurrency();
    pool_->arena.initialize(threads_ == 0 ? cores : std::min(threads_, cores));
    pool_->started = true;
  });
  return *pool_;
}

std::size_t Workers::threads() const {
  return threads_ == 1 ? 1 : static_cast<std::size_t>(started_pool().arena.max_concurrency());
}

void Workers::pipeline(std::size_t count, const std::function<bool(std::size_t)>& take,
                       const std::function<void(std::size_t)>& work,
                       const std::function<void(std::size_t)>& give) const {
  if (threads_ == 1) {
    for (stop_if_interrupted(); take(0); stop_if_interrupted()) {
      work(0);
      give(0);
    }
    return;
  }
  using Slot = std::size_t;
  std::size_t taken = 0;
  const auto first = [&](tbb::flow_control& flow) {
    stop_if_interrupted();
    const Slot slot = taken++ % count;
    if (!take(slot)) flow.stop();
    return slot;
  };
  const auto second = [&](Slot slot) {
    work(slot);
    return slot;
  };
  started_pool().arena.execute([&] {
    tbb::parallel_pipeline(
        count, tbb::make_filter<void, Slot>(tbb::filter_mode::serial_in_order, first) &
                   tbb::make_filter<Slot, Slot>(tbb::filter_mode::parallel, second) &
                   tbb::make_filter<Slot, void>(tbb::filter_mode::serial_in_order, give));
  });
}

void Workers::for_each(std::size_t count, double nanoseconds,
                       const std::function<void(std::size_t)>& task) const {
  const auto run = [&](std::size_t i) {
    stop_if_interrupted();
    task(i);
  };
  const double worthwhile = pool_->started ? nanoseconds_to_reuse : nanoseconds_to_start;
  if (threads_ == 1 || count < 2 || static_cast<double>(count) * nanoseconds < worthwhile) {
    for (std::size_t i = 0; i < count; ++i) run(i);
    return;
  }
  started_pool().arena.execute([&] {
    // Isolation keeps a thread that waits for its rows from taking up another whole chain. Its own
    // context keeps an inner loop from returning half done when an outer task throws.
    tbb::task_group_context context(tbb::task_group_context::isolated);
    tbb::this_task_arena::isolate([&] { tbb::parallel_for(std::size_t{0}, count, run, context); });
  });
}

}  // namespace inlier
