// A library that is loaded when it is first needed, so that no other run pays for starting it.
#pragma once

#include <string>

namespace inlier {

/// It stays loaded until the process ends.
class SharedLibrary {
 public:
  /// Tries the path at which it was found for the build, then its file name alone.
  /// `purpose` completes "… needs this library".
  SharedLibrary(const std::string& path, const std::string& purpose);

  /// Converts to a pointer to a function, of whichever type it is assigned to.
  struct Symbol {
    void* address;
    template <typename Function>
    operator Function*() const {  // NOLINT(google-explicit-constructor)
      return reinterpret_cast<Function*>(address);
    }
  };
  Symbol operator[](const char* name) const;

 private:
  void* handle_;
};

}  // namespace inlier
