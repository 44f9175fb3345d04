// One long call into the library, during which other threads run and Ctrl-C is heard.
#pragma once

#include <atomic>
#include <chrono>
#include <csignal>
#include <exception>

#include "conversions.hpp"

namespace inlier::python {

class Call {
 public:
  /// `progress` is True for a bar on a terminal, a function of the stage and the fraction, or None.
  explicit Call(nb::handle progress = nb::none());
  Call(const Call&) = delete;
  Call& operator=(const Call&) = delete;
  ~Call();

  [[nodiscard]] const std::atomic<bool>* interrupt() const { return &interrupted_; }

  template <typename AnyOptions>
  AnyOptions watched(AnyOptions options) {
    options.progress = [this](const Progress& progress) { report(progress); };
    options.interrupt = interrupt();
    return options;
  }

  /// Without the GIL.
  auto run(const auto& work) {
    return run_with_gil([&] {
      const nb::gil_scoped_release others_may_run;
      return work();
    });
  }

  /// For work that calls Python so often that the interpreter switches threads anyway. To give up
  /// the GIL between those calls would mean waiting for it before each.
  auto run_with_gil(const auto& work) {
    try {
      if constexpr (std::is_void_v<decltype(work())>) {
        work();
        rethrow_failure();
      } else {
        auto result = work();
        rethrow_failure();
        return result;
      }
    } catch (const Interrupted&) {
      raise_interruption();
    }
  }

 private:
  using Clock = std::chrono::steady_clock;

  static void hear_sigint(int number);
  void report(const Progress& progress);
  void rethrow_failure() const;
  [[noreturn]] void raise_interruption() const;

  nb::handle function_;  ///< Null unless the user follows the progress.
  ProgressBar bar_;
  std::function<void(const Progress&)> draw_;
  std::string_view stage_;
  Clock::time_point next_report_;

  std::atomic<bool> interrupted_ = false;
  std::exception_ptr failure_;  ///< Raised by a signal handler or by `function_`.
  bool on_main_thread_;
  bool hears_sigint_ = false;
  Call* outer_ = nullptr;  ///< A callback may itself fit.
  struct sigaction replaced_{};
};

}  // namespace inlier::python
