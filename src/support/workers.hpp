// The threads of one call, and the flag that stops them.
#pragma once

#include <atomic>
#include <cstddef>
#include <functional>
#include <memory>

#include "inlier/error.hpp"

namespace inlier {

class Workers {
 public:
  /// `threads` of 0 means every core this process may use.
  explicit Workers(int threads = 1, const std::atomic<bool>* interrupt = nullptr);
  Workers(const Workers&) = delete;
  Workers& operator=(const Workers&) = delete;
  ~Workers();

  /// Runs task(0) to task(count - 1) in any order; calls may nest. `nanoseconds` is a rough cost
  /// of one task: work too small to repay waking a thread stays on the caller's.
  void for_each(std::size_t count, double nanoseconds,
                const std::function<void(std::size_t)>& task) const;

  /// Items pass through three stages, each in a slot below `count` that is theirs until they
  /// leave. `take` and `give` see one at a time and in order, and `work` several at once. `take`
  /// returns false when there is none left.
  void pipeline(std::size_t count, const std::function<bool(std::size_t)>& take,
                const std::function<void(std::size_t)>& work,
                const std::function<void(std::size_t)>& give) const;
  [[nodiscard]] std::size_t threads() const;
  /// Enough to keep every thread busy, if the items take about as long as each other.
  [[nodiscard]] std::size_t slots() const { return threads_ == 1 ? 1 : 2 * threads(); }

  void stop_if_interrupted() const {
    if (interrupt_ != nullptr && interrupt_->load(std::memory_order_relaxed)) throw Interrupted();
  }

 private:
  struct Pool;
  Pool& started_pool() const;

  int threads_;
  const std::atomic<bool>* interrupt_;
  std::unique_ptr<Pool> pool_;
};

}  // namespace inlier
