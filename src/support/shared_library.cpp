#include "support/shared_library.hpp"

#include <dlfcn.h>
#include <fmt/format.h>

#include <filesystem>

#include "inlier/error.hpp"

namespace inlier {

SharedLibrary::SharedLibrary(const std::string& path, const std::string& purpose)
    : handle_(dlopen(path.c_str(), RTLD_LAZY)) {
  const std::filesystem::path name = std::filesystem::path(path).filename();
  if (handle_ == nullptr) handle_ = dlopen(name.c_str(), RTLD_LAZY);
  if (handle_ == nullptr) {
    throw Error(
        fmt::format("{} needs {}, which cannot be loaded: {}", purpose, name.string(), dlerror()));
  }
}

SharedLibrary::Symbol SharedLibrary::operator[](const char* name) const {
  void* address = dlsym(handle_, name);
  if (address == nullptr) throw Error(dlerror());
  return {address};
}

}  // namespace inlier
