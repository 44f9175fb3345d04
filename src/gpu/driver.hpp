// The few functions of CUDA's driver that are used, loaded when a GPU is asked for.
#pragma once

#include <cstddef>

#include "support/shared_library.hpp"

namespace inlier::gpu {

/// The names, the signatures and the numbers are those of cuda.h, whose handles are pointers.
struct Driver {
  using Handle = void*;
  using Address = unsigned long long;

  static constexpr int capability_major = 75;
  static constexpr int capability_minor = 76;
  static constexpr unsigned stream_non_blocking = 1;
  static constexpr unsigned event_blocking_untimed = 3;

  /// Throws `Fault` unless the status is 0.
  void check(int status, const char* doing) const;

  SharedLibrary library{"libcuda.so.1", "--device gpu"};
  int (*init)(unsigned) = library["cuInit"];
  int (*version)(int*) = library["cuDriverGetVersion"];
  int (*error_string)(int, const char**) = library["cuGetErrorString"];
  int (*device)(int*, int) = library["cuDeviceGet"];
  int (*attribute)(int*, int, int) = library["cuDeviceGetAttribute"];
  int (*retain_context)(Handle*, int) = library["cuDevicePrimaryCtxRetain"];
  int (*push_context)(Handle) = library["cuCtxPushCurrent_v2"];
  int (*pop_context)(Handle*) = library["cuCtxPopCurrent_v2"];
  int (*load_module)(Handle*, const void*) = library["cuModuleLoadData"];
  int (*function)(Handle*, Handle, const char*) = library["cuModuleGetFunction"];
  int (*create_stream)(Handle*, unsigned) = library["cuStreamCreate"];
  int (*destroy_stream)(Handle) = library["cuStreamDestroy_v2"];
  int (*create_event)(Handle*, unsigned) = library["cuEventCreate"];
  int (*destroy_event)(Handle) = library["cuEventDestroy_v2"];
  int (*record_event)(Handle, Handle) = library["cuEventRecord"];
  int (*await_event)(Handle) = library["cuEventSynchronize"];
  int (*allocate)(Address*, std::size_t) = library["cuMemAlloc_v2"];
  int (*free)(Address) = library["cuMemFree_v2"];
  int (*allocate_on_host)(void**, std::size_t) = library["cuMemAllocHost_v2"];
  int (*free_on_host)(void*) = library["cuMemFreeHost"];
  int (*upload)(Address, const void*, std::size_t, Handle) = library["cuMemcpyHtoDAsync_v2"];
  int (*download)(void*, Address, std::size_t, Handle) = library["cuMemcpyDtoHAsync_v2"];
  int (*launch)(Handle, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned,
                Handle, void**, void**) = library["cuLaunchKernel"];
};

}  // namespace inlier::gpu
