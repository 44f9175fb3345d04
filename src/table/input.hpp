// Bytes from a stream or a decoder, with a look ahead at what comes.
#pragma once

#include <functional>
#include <iosfwd>
#include <span>
#include <string>
#include <string_view>

namespace inlier::table {

class Input {
 public:
  /// Fills some of the buffer and says how much; none only at the end.
  using Reader = std::function<std::size_t(std::span<char>)>;

  /// `source` names it in messages.
  Input(Reader reader, std::string source)
      : reader_(std::move(reader)), source_(std::move(source)) {}
  Input(std::istream& stream, const std::string& source);

  /// The next bytes, fewer only at the end. The view lasts until the next call of any function.
  std::string_view peek(std::size_t count);
  /// Passes over bytes that `peek` has shown.
  void skip(std::size_t count) { start_ += count; }
  /// Fills the buffer, unless the end comes first.
  std::size_t read(std::span<char> buffer);
  /// All that is left.
  std::string take_all() &&;

  [[nodiscard]] const std::string& source() const { return source_; }

 private:
  std::size_t fill(std::span<char> buffer);

  Reader reader_;
  std::string source_;
  std::string ahead_;
  std::size_t start_ = 0;
  bool ended_ = false;
};

}  // namespace inlier::table
