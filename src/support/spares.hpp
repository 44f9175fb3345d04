// Costly working objects that tasks on any threads borrow in turn.
#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <vector>

namespace inlier {

template <typename Item>
class Spares {
 public:
  explicit Spares(std::function<std::unique_ptr<Item>()> make) : make_(std::move(make)) {}

  /// The item comes back when the pointer is dropped.
  auto borrow() {
    const auto give_back = [this](Item* item) {
      const std::scoped_lock lock(mutex_);
      idle_.emplace_back(item);
    };
    std::unique_lock lock(mutex_);
    std::unique_ptr<Item> item;
    if (!idle_.empty()) {
      item = std::move(idle_.back());
      idle_.pop_back();
    }
    lock.unlock();
    if (!item) item = make_();
    return std::unique_ptr<Item, decltype(give_back)>(item.release(), give_back);
  }

 private:
  std::function<std::unique_ptr<Item>()> make_;
  std::mutex mutex_;
  std::vector<std::unique_ptr<Item>> idle_;
};

}  // namespace inlier
