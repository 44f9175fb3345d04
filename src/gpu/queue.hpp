// Gathers the tasks of many threads into launches.
#pragma once

#include <future>
#include <list>
#include <map>
#include <thread>

#include "gpu/card.hpp"
#include "gpu/code.hpp"
#include "gpu/parcel.hpp"
#include "support/crowd.hpp"

namespace inlier::gpu {

/// A team works alone, so no result depends on what shares its launch.
class Queue {
 public:
  struct Kernel {
    Card::Kernel handle = nullptr;
    unsigned lanes = 0;
  };

  Queue(Card& its_card, const Workers& workers);

  /// Compiles each form once.
  Kernel kernel_for(Form form);
  /// Fills the parcel's outputs. Meanwhile the caller's core goes to another of the crowd.
  void run(Kernel kernel, Parcel& parcel);

  Card& card;
  Crowd crowd;

 private:
  struct Request {
    Kernel kernel;
    Parcel& parcel;
    Crowd::Waiter waiter;
    std::exception_ptr failure;
  };

  void serve(const std::stop_token& stop);
  std::vector<Request*> next_batch(const std::stop_token& stop);
  static void launch(std::span<Request* const> batch, Card::Stream& stream);

  std::mutex forms_mutex_;
  std::map<Form, std::shared_future<Card::Kernel>> kernels_;

  std::mutex mutex_;
  std::condition_variable_any any_pending_;
  std::list<Request*> pending_;
  std::vector<std::jthread> servers_;  ///< One for each stream.
};

}  // namespace inlier::gpu
