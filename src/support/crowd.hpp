// Many items under way on each thread, for work that often waits for a device. Each has a fiber,
// and while one waits its thread takes up another.
#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <optional>
#include <span>
#include <vector>

#include "support/workers.hpp"

namespace inlier {

class Fiber;

class Crowd {
 public:
  /// For one wait, by the thread or the fiber that made it.
  class Waiter {
   public:
    Waiter();

   private:
    friend Crowd;
    Fiber* fiber_;
    std::deque<Fiber*>* ready_;  ///< Its thread's.
    bool is_recalled_ = false;
  };

  /// While one lasts, its bytes count against a limit above which no new item begins.
  class Claim {
   public:
    Claim(Crowd& crowd, std::size_t bytes);
    Claim(const Claim&) = delete;
    Claim& operator=(const Claim&) = delete;
    ~Claim();

   private:
    Crowd& crowd_;
    std::size_t bytes_;
  };

  explicit Crowd(const Workers& its_workers) : workers(its_workers) {}

  /// As `Workers::pipeline`, once. Only `work` runs on a fiber. A thread begins an item only when
  /// none of its own can go on.
  void pipeline(std::size_t count, const std::function<bool(std::size_t)>& take,
                const std::function<void(std::size_t)>& work,
                const std::function<void(std::size_t)>& give);

  /// Returns some time after `recall`, which may come first and from any thread.
  void stand_aside(const Waiter& waiter);
  void recall(std::span<Waiter* const> waiters);

  const Workers& workers;

 private:
  using Lock = std::unique_lock<std::mutex>;
  class Thread;

  [[nodiscard]] bool may_begin() const;
  std::optional<std::size_t> take_one();
  void give_in_order();
  /// The first exception closes the pipeline, and is thrown at its end.
  void guarded(const std::function<void()>& action);

  std::function<bool(std::size_t)> take_;
  std::function<void(std::size_t)> work_;
  std::function<void(std::size_t)> give_;

  std::mutex take_mutex_;  ///< Guards the next two.
  std::size_t taken_ = 0;
  bool has_taken_all_ = false;

  std::mutex mutex_;  ///< Guards the rest.
  std::condition_variable changed_;
  std::vector<bool> finished_;  ///< By slot.
  std::size_t begun_ = 0;
  std::size_t given_ = 0;
  std::size_t claimed_ = 0;
  bool is_open_ = true;  ///< To new items.
  bool is_giving_ = false;
  std::exception_ptr failure_;
};

}  // namespace inlier
