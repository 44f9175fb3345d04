#include "call.hpp"

namespace inlier::python {
namespace {

constexpr std::chrono::milliseconds between_reports(100);

// Only the main thread sets these.
std::atomic<Call*> innermost = nullptr;
std::atomic<void (*)(int)> handler_of_python = nullptr;

bool is_main_thread() {
  const nb::module_ threading = nb::module_::import_("threading");
  return threading.attr("main_thread")().attr("ident").equal(threading.attr("get_ident")());
}

// A handler of the user's own may not want to stop the fit. It runs with each report.
bool sigint_raises() {
  const nb::module_ signal =
      nb::module_::import_("_signal");  // Without signal's slow enumerations.
  return signal.attr("getsignal")(SIGINT).is(signal.attr("default_int_handler"));
}

}  // namespace

Call::Call(nb::handle progress)
    : next_report_(Clock::now() + between_reports), on_main_thread_(is_main_thread()) {
  if (progress.is(nb::bool_(true))) {
    draw_ = bar_.callback();
  } else if (!progress.is_none()) {
    function_ = progress;
  }
  // Python's handler only takes note of the signal, and the main thread may not be back to look for
  // minutes.
  if (!on_main_thread_ || !sigint_raises()) return;
  sigaction(SIGINT, nullptr, &replaced_);
  const auto handler = replaced_.sa_handler;
  if ((replaced_.sa_flags & SA_SIGINFO) != 0 || handler == SIG_DFL || handler == SIG_IGN) return;
  hears_sigint_ = true;
  outer_ = innermost.exchange(this);
  if (handler != hear_sigint) handler_of_python = handler;
  struct sigaction ours = replaced_;
  ours.sa_handler = hear_sigint;
  sigaction(SIGINT, &ours, nullptr);
}

Call::~Call() {
  if (!hears_sigint_) return;
  sigaction(SIGINT, &replaced_, nullptr);
  innermost = outer_;
}

void Call::hear_sigint(int number) {
  handler_of_python.load()(number);
  if (Call* call = innermost) call->interrupted_ = true;
}

void Call::report(const Progress& progress) {
  if (draw_) draw_(progress);
  if (interrupted_ || !(on_main_thread_ || function_)) return;
  const bool is_new_stage = std::exchange(stage_, progress.stage) != progress.stage;
  if (!(is_new_stage && function_) && Clock::now() < next_report_) return;
  const nb::gil_scoped_acquire gil;
  try {
    if (PyErr_CheckSignals() != 0) throw nb::python_error();
    if (function_) function_(progress.stage, progress.fraction);
  } catch (const nb::python_error&) {
    failure_ = std::current_exception();
    interrupted_ = true;
  }
  next_report_ = Clock::now() + between_reports;
}

void Call::rethrow_failure() const {
  if (failure_) std::rethrow_exception(failure_);
}

void Call::raise_interruption() const {
  rethrow_failure();
  // A ctypes callback may have swallowed the exception.
  if (PyErr_CheckSignals() == 0) PyErr_SetNone(PyExc_KeyboardInterrupt);
  throw nb::python_error();
}

}  // namespace inlier::python
