// NVRTC, loaded when a GPU is asked for.
#pragma once

#include <span>
#include <string>

#include "support/shared_library.hpp"

namespace inlier::gpu {

class Compiler {
 public:
  /// Takes the newest that a driver of this major version of CUDA can follow. Throws `Error` if
  /// there is none.
  Compiler(int newest, const std::string& architecture);

  /// Machine code. Throws `Fault` with the compiler's messages.
  [[nodiscard]] std::string compile(const std::string& source) const;
  /// Everything that the result depends on.
  [[nodiscard]] std::string recipe(const std::string& source) const;

 private:
  SharedLibrary library_;
  std::string target_;
};

struct Header {
  const char* name;
  const char* text;
};
/// The files that printed source includes, which the build copies into the library.
std::span<const Header> device_headers();

}  // namespace inlier::gpu
