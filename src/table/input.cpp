#include "table/input.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <istream>
#include <utility>

#include "inlier/error.hpp"
#include "table/limits.hpp"

namespace inlier::table {

Input::Input(std::istream& stream, const std::string& source)
    : Input(
          [&stream, source](std::span<char> buffer) {
            stream.read(buffer.data(), std::ssize(buffer));
            if (stream.bad()) throw Error("reading " + source + " failed");
            return static_cast<std::size_t>(stream.gcount());
          },
          source) {}

std::size_t Input::fill(std::span<char> buffer) {
  std::size_t filled = 0;
  while (filled < buffer.size() && !ended_) {
    const std::size_t more = reader_(buffer.subspan(filled));
    ended_ = more == 0;
    filled += more;
  }
  return filled;
}

std::string_view Input::peek(std::size_t count) {
  // It grows by steps, so that a small file never pays for a large buffer.
  constexpr std::size_t first_step = 4096;
  while (ahead_.size() - start_ < count && !ended_) {
    ahead_.erase(0, std::exchange(start_, 0));
    const std::size_t held = ahead_.size();
    ahead_.resize(held + std::max(first_step, std::min(held, count - held)));
    ahead_.resize(held + fill(std::span(ahead_).subspan(held)));
  }
  return std::string_view(ahead_).substr(start_, count);
}

std::size_t Input::read(std::span<char> buffer) {
  const std::size_t held = ahead_.copy(buffer.data(), buffer.size(), start_);
  start_ += held;
  return held + fill(buffer.subspan(held));
}

std::string Input::take_all() && {
  if (peek(largest_held_file + 1).size() > largest_held_file) {
    throw Error(fmt::format("{} has to be held in memory whole, and the limit for that is {} MiB",
                            source_, largest_held_file / mebibyte));
  }
  ahead_.erase(0, start_);
  return std::move(ahead_);
}

}  // namespace inlier::table
