#include "support/crowd.hpp"

#include <thread>
#include <utility>

#include "support/fiber.hpp"

namespace inlier {
namespace {

constexpr std::size_t most_claimed = std::size_t{2} << 30U;
// Enough to keep the largest GPUs full.
constexpr std::size_t fibers_in_all = 1024;

thread_local std::deque<Fiber*>* own_ready = nullptr;

}  // namespace

class Crowd::Thread {
 public:
  Thread(Crowd& crowd, std::size_t most_fibers) : crowd_(crowd), most_fibers_(most_fibers) {}

  void serve() {
    std::deque<Fiber*>* outer = std::exchange(own_ready, &ready_);
    for (Lock lock(crowd_.mutex_); crowd_.is_open_ || busy() > 0;) {
      if (!ready_.empty()) {
        Fiber* fiber = ready_.front();
        ready_.pop_front();
        lock.unlock();
        if (fiber->resume()) retire(fiber);
        lock.lock();
      } else if (crowd_.may_begin() && busy() < most_fibers_) {
        ++crowd_.begun_;
        lock.unlock();
        crowd_.guarded([&] { begin(); });
        lock.lock();
      } else {
        crowd_.changed_.wait(lock);
      }
    }
    own_ready = outer;
  }

 private:
  [[nodiscard]] std::size_t busy() const { return fibers_.size() - idle_.size(); }

  void begin() {
    const std::optional<std::size_t> slot = crowd_.take_one();
    if (!slot) return;
    if (idle_.empty()) idle_.push_back(&fibers_.emplace_back());
    Fiber* fiber = idle_.back();
    idle_.pop_back();
    const bool has_ended = fiber->start([&crowd = crowd_, slot = *slot] {
      crowd.guarded([&] {
        crowd.work_(slot);
        const Lock lock(crowd.mutex_);
        crowd.finished_[slot] = true;
      });
    });
    if (has_ended) retire(fiber);
  }

  void retire(Fiber* fiber) {
    idle_.push_back(fiber);
    crowd_.guarded([&] { crowd_.give_in_order(); });
  }

  Crowd& crowd_;
  std::size_t most_fibers_;
  std::deque<Fiber> fibers_;
  std::vector<Fiber*> idle_;
  std::deque<Fiber*> ready_;  ///< Under the crowd's mutex.
};

void Crowd::pipeline(std::size_t count, const std::function<bool(std::size_t)>& take,
                     const std::function<void(std::size_t)>& work,
                     const std::function<void(std::size_t)>& give) {
  take_ = take;
  work_ = work;
  give_ = give;
  finished_.resize(count);
  const std::size_t threads = workers.threads();
  const auto serve = [&] { Thread(*this, 1 + fibers_in_all / threads).serve(); };
  std::vector<std::jthread> others;
  guarded([&] {
    while (others.size() + 1 < threads) others.emplace_back(serve);
  });
  serve();
  others.clear();
  if (failure_) std::rethrow_exception(failure_);
}

Crowd::Waiter::Waiter() : fiber_(Fiber::current()), ready_(own_ready) {}

void Crowd::stand_aside(const Waiter& waiter) {
  if (waiter.fiber_ != nullptr) {
    waiter.fiber_->pause();
    return;
  }
  Lock lock(mutex_);
  changed_.wait(lock, [&] { return waiter.is_recalled_; });
}

void Crowd::recall(std::span<Waiter* const> waiters) {
  Lock lock(mutex_);
  for (Waiter* waiter : waiters) {
    waiter->is_recalled_ = true;
    if (waiter->fiber_ != nullptr) waiter->ready_->push_back(waiter->fiber_);
  }
  lock.unlock();
  changed_.notify_all();
}

bool Crowd::may_begin() const {
  return is_open_ && begun_ - given_ < finished_.size() && claimed_ < most_claimed;
}

std::optional<std::size_t> Crowd::take_one() {
  workers.stop_if_interrupted();
  const Lock lock(take_mutex_);
  const std::size_t slot = taken_++ % finished_.size();
  // If it throws, nothing more is taken.
  has_taken_all_ = std::exchange(has_taken_all_, true) || !take_(slot);
  if (!has_taken_all_) return slot;
  const Lock rest(mutex_);
  is_open_ = false;
  changed_.notify_all();
  return std::nullopt;
}

// If `give` throws, no other item is given.
void Crowd::give_in_order() {
  Lock lock(mutex_);
  if (std::exchange(is_giving_, true)) return;
  for (std::size_t slot = 0; finished_[slot = given_ % finished_.size()]; ++given_) {
    finished_[slot] = false;
    lock.unlock();
    give_(slot);
    lock.lock();
    if (begun_ - given_ == finished_.size()) changed_.notify_all();
  }
  is_giving_ = false;
}

void Crowd::guarded(const std::function<void()>& action) {
  try {
    action();
  } catch (...) {
    const Lock lock(mutex_);
    if (!failure_) failure_ = std::current_exception();
    is_open_ = false;
    changed_.notify_all();
  }
}

Crowd::Claim::Claim(Crowd& crowd, std::size_t bytes) : crowd_(crowd), bytes_(bytes) {
  const Lock lock(crowd_.mutex_);
  crowd_.claimed_ += bytes_;
}

Crowd::Claim::~Claim() {
  const Lock lock(crowd_.mutex_);
  if (crowd_.claimed_ >= most_claimed) crowd_.changed_.notify_all();
  crowd_.claimed_ -= bytes_;
}

}  // namespace inlier
