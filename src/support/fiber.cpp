#include "support/fiber.hpp"

#include <sys/mman.h>

#include <new>
#include <utility>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/common_interface_defs.h>
#endif

namespace inlier {
namespace {

// As much as a thread has. Only the pages that are touched take memory.
constexpr std::size_t stack_size = std::size_t{8} << 20U;
constexpr std::size_t guard_size = std::size_t{64} << 10U;

thread_local Fiber* running = nullptr;

// AddressSanitizer has to be told of each change of stack.
#ifdef __SANITIZE_ADDRESS__
constexpr auto leave_for = __sanitizer_start_switch_fiber;
constexpr auto arrive = __sanitizer_finish_switch_fiber;
#else
void leave_for(void** /*kept*/, const void* /*stack*/, std::size_t /*size*/) {}
void arrive(void* /*kept*/, const void** /*left*/, std::size_t* /*size*/) {}
#endif

}  // namespace

Fiber::Fiber()
    : stack_(mmap(nullptr, stack_size, PROT_READ | PROT_WRITE,
                  MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0)) {
  if (stack_ == MAP_FAILED) throw std::bad_alloc();
  madvise(stack_, stack_size, MADV_NOHUGEPAGE);
  mprotect(stack_, guard_size, PROT_NONE);
  getcontext(&own_);
  own_.uc_stack = {.ss_sp = stack_, .ss_size = stack_size};
  makecontext(&own_, enter, 0);
}

Fiber::~Fiber() { munmap(stack_, stack_size); }

bool Fiber::start(std::function<void()> task) {
  task_ = std::move(task);
  return resume();
}

bool Fiber::resume() {
  Fiber* outer = std::exchange(running, this);
  void* kept = nullptr;
  leave_for(&kept, stack_, stack_size);
  swapcontext(&caller_, &own_);
  arrive(kept, nullptr, nullptr);
  running = outer;
  return !task_;
}

Fiber* Fiber::current() { return running; }

void Fiber::pause() {
  void* kept = nullptr;
  leave_for(&kept, callers_stack_, callers_stack_size_);
  swapcontext(&own_, &caller_);
  arrive(kept, &callers_stack_, &callers_stack_size_);
}

void Fiber::enter() {
  Fiber& self = *running;
  arrive(nullptr, &self.callers_stack_, &self.callers_stack_size_);
  for (;; self.pause()) {
    self.task_();
    self.task_ = nullptr;
  }
}

}  // namespace inlier
