// A stack of its own for a task that stops part-way and is taken up again, always on one thread.
#pragma once

#include <ucontext.h>

#include <cstddef>
#include <functional>

namespace inlier {

class Fiber {
 public:
  Fiber();
  Fiber(const Fiber&) = delete;
  Fiber& operator=(const Fiber&) = delete;
  /// Its task must have ended.
  ~Fiber();

  /// Both run the task until it pauses, and return true if it has ended. It must not throw.
  bool start(std::function<void()> task);
  bool resume();

  /// The one that is running on this thread, or null.
  static Fiber* current();
  /// Called by its task, outside any catch block.
  void pause();

 private:
  static void enter();

  std::function<void()> task_;
  void* stack_;
  ucontext_t own_{};
  ucontext_t caller_{};
  const void* callers_stack_ = nullptr;
  std::size_t callers_stack_size_ = 0;
};

}  // namespace inlier
