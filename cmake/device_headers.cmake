# NVRTC compiles these at run time, so the library carries their text.
file(GLOB device_headers CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/src src/gpu/device/*.hpp)
list(APPEND device_headers graph/orbit_math.hpp graph/orbit_math-inl.hpp graph/tails.hpp
                           sample/chain.hpp sample/jumps.hpp sample/nuts.hpp
                           sample/step_size.hpp support/philox.hpp support/plain_math.hpp)
foreach(name IN LISTS device_headers)
  file(READ src/${name} text)
  string(APPEND device_entries "    {\"${name}\", R\"inlier(${text})inlier\"},\n")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS src/${name})
endforeach()
file(CONFIGURE OUTPUT device_headers.cpp @ONLY CONTENT [[
#include "gpu/compiler.hpp"

std::span<const inlier::gpu::Header> inlier::gpu::device_headers() {
  static const Header all[] = {
@device_entries@  };
  return all;
}
]])
target_sources(inlier PRIVATE ${PROJECT_BINARY_DIR}/device_headers.cpp)
