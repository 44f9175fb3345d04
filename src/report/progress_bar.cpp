#include "inlier/progress_bar.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cstdio>

namespace inlier {
namespace {

constexpr const char* wipe_line = "\r\033[K";
constexpr int bar_width = 20;

std::string time_left(double seconds) {
  if (seconds < 100) return fmt::format(", {:.0f} s left", seconds);
  return seconds < 6000 ? fmt::format(", {:.0f} min left", seconds / 60)
                        : fmt::format(", {:.1f} h left", seconds / 3600);
}

}  // namespace

ProgressBar::~ProgressBar() {
  if (drawn_) std::fputs(wipe_line, stderr);
}

std::function<void(const Progress&)> ProgressBar::callback() {
  if (isatty(STDERR_FILENO) == 0) return {};
  return [this](const Progress& progress) { draw(progress); };
}

void ProgressBar::draw(const Progress& progress) {
  const Clock::time_point now = Clock::now();
  if (progress.stage == Progress::groups && !outset_) outset_.emplace(now, progress.fraction);
  if (now < next_) return;
  next_ = now + std::chrono::milliseconds(100);
  drawn_ = true;
  const std::string filled(static_cast<std::size_t>(progress.fraction * bar_width), '#');
  std::string more;
  if (progress.step_size > 0) {
    more = fmt::format("  step {:.2g}  acceptance {:.2f}", progress.step_size, progress.acceptance);
  } else if (outset_ && progress.fraction > outset_->second) {
    const double seconds = std::chrono::duration<double>(now - outset_->first).count();
    more = time_left(seconds * (1 - progress.fraction) / (progress.fraction - outset_->second));
  }
  std::fputs(fmt::format("{}{:<13} [{:<{}}] {:3.0f}%  {:.0f} s{}", wipe_line, progress.stage,
                         filled, bar_width, 100 * progress.fraction,
                         std::chrono::duration<double>(now - began_).count(), more)
                 .c_str(),
             stderr);
}

}  // namespace inlier
