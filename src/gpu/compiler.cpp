#include "gpu/compiler.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <cstdlib>
#include <ranges>
#include <vector>

#include "gpu/card.hpp"

namespace inlier::gpu {
namespace {

constexpr int oldest_cuda = 12;
// Printed code fuses the products that the CPU's does, and no others.
constexpr std::array options = {"--std=c++20", "--device-as-default-execution-space",
                                "--device-int128", "--fmad=false"};

SharedLibrary newest_library(int newest) {
  const char* home = std::getenv("CUDA_HOME");
  for (int major = newest; major >= oldest_cuda; --major) {
    try {
      return {
          fmt::format("{}/lib64/libnvrtc.so.{}", home == nullptr ? "/usr/local/cuda" : home, major),
          "--device gpu"};
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): an older one will do.
    }
  }
  throw Error(fmt::format(
      "--device gpu needs NVRTC from CUDA {} or later, and no later than the driver, which is for "
      "CUDA {}. Install the CUDA toolkit, and name its folder in CUDA_HOME.",
      oldest_cuda, newest));
}

/// The signatures are those of nvrtc.h.
struct Nvrtc {
  using Program = void*;
  const SharedLibrary& library;
  int (*version)(int*, int*) = library["nvrtcVersion"];
  const char* (*error_string)(int) = library["nvrtcGetErrorString"];
  int (*create)(Program*, const char*, const char*, int, const char* const*,
                const char* const*) = library["nvrtcCreateProgram"];
  int (*destroy)(Program*) = library["nvrtcDestroyProgram"];
  int (*compile)(Program, int, const char* const*) = library["nvrtcCompileProgram"];

  /// `what` is "ProgramLog" or "CUBIN".
  std::string get(Program program, const std::string& what) const {
    int (*size_of)(Program, std::size_t*) = library[("nvrtcGet" + what + "Size").c_str()];
    int (*read)(Program, char*) = library[("nvrtcGet" + what).c_str()];
    std::size_t size = 0;
    size_of(program, &size);
    std::string bytes(size, 0);
    read(program, bytes.data());
    return bytes;
  }
};

}  // namespace

Compiler::Compiler(int newest, const std::string& architecture)
    : library_(newest_library(newest)), target_("--gpu-architecture=" + architecture) {}

std::string Compiler::compile(const std::string& source) const {
  const Nvrtc nvrtc{library_};
  const std::vector names(std::from_range, device_headers() | std::views::transform(&Header::name));
  const std::vector texts(std::from_range, device_headers() | std::views::transform(&Header::text));
  std::vector arguments(std::from_range, options);
  arguments.push_back(target_.c_str());
  Nvrtc::Program program = nullptr;
  int status = nvrtc.create(&program, source.c_str(), "model.cu", static_cast<int>(names.size()),
                            texts.data(), names.data());
  if (status == 0) {
    status = nvrtc.compile(program, static_cast<int>(arguments.size()), arguments.data());
  }
  const std::string result = nvrtc.get(program, status == 0 ? "CUBIN" : "ProgramLog");
  nvrtc.destroy(&program);
  if (status == 0) return result;
  throw Fault(fmt::format("--device gpu cannot compile the model: {}\n{}",
                          nvrtc.error_string(status), result.substr(0, result.find('\0'))));
}

std::string Compiler::recipe(const std::string& source) const {
  int major = 0;
  int minor = 0;
  Nvrtc{library_}.version(&major, &minor);
  return fmt::format("{}.{} {} {}\n{}{}", major, minor, target_, fmt::join(options, " "),
                     fmt::join(device_headers() | std::views::transform(&Header::text), ""),
                     source);
}

}  // namespace inlier::gpu
