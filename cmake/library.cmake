# The library: one object library for each set of neighbouring layers, gathered into `inlier`.

# What the library's sources need to compile, and its users do not.
add_library(inlier_internal INTERFACE)
target_include_directories(inlier_internal INTERFACE include src)
target_link_libraries(inlier_internal INTERFACE Boost::headers Eigen3::Eigen FastFloat::fast_float
                                                nlohmann_json::nlohmann_json ${INLIER_LINKED_LIBRARIES})

add_library(inlier)
add_library(inlier::inlier ALIAS inlier)
target_compile_features(inlier PUBLIC cxx_std_23)
target_include_directories(inlier PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                                         $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_libraries(inlier PRIVATE $<BUILD_INTERFACE:inlier_internal> ${INLIER_LINKED_LIBRARIES})

function(add_layers target level)
  list(TRANSFORM ARGN REPLACE ".+" "src/\\0/*.cpp" OUTPUT_VARIABLE patterns)
  file(GLOB sources CONFIGURE_DEPENDS ${patterns})
  add_library(${target} OBJECT ${sources})
  target_link_libraries(${target} PRIVATE inlier_internal)
  compile_as_one_unit(${target})
  precompile_common_headers(${target})
  set_code_generation(${target} ${level} ${ARGN})
  target_sources(inlier PRIVATE $<TARGET_OBJECTS:${target}>)
endfunction()

# -O3 takes over twice as long to compile as -O1, so a layer gets the level that its share of a
# profile earns: loops over rows first, then the samplers and models, then code that runs once.
add_layers(inlier_kernels 3 simd gp)
add_layers(inlier_tables 3 table)
add_layers(inlier_text_reader 3 table/text)
add_layers(inlier_format_readers 2 table/formats)
add_layers(inlier_models 2 language graph model)
add_layers(inlier_numerics 2 support sample rough analysis)
add_layers(inlier_drivers 1 gpu defaults fit)
add_layers(inlier_outputs 1 figure report store catalogue)

set_source_files_properties(src/fit/version.cpp PROPERTIES COMPILE_DEFINITIONS INLIER_VERSION="${PROJECT_VERSION}")
# Highway includes these again for each instruction set.
set(dispatched_sources src/simd/kernels.cpp src/simd/panels.cpp)
set_source_files_properties(${dispatched_sources} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON SKIP_PRECOMPILE_HEADERS ON)
if(INLIER_NATIVE_ONLY)
  target_compile_definitions(inlier_kernels PRIVATE INLIER_NATIVE_ONLY HWY_COMPILE_ONLY_STATIC)
  set_source_files_properties(${dispatched_sources} PROPERTIES COMPILE_OPTIONS -march=native)
endif()
include(cmake/device_headers.cmake)

# These are loaded when a file needs them, by the name that carries their binary version.
function(load_on_demand source macro library header)
  find_library(${macro}_LIBRARY ${library} REQUIRED)
  cmake_path(GET ${macro}_LIBRARY PARENT_PATH directory)
  find_path(${macro}_INCLUDE_DIR ${header} HINTS ${directory}/../include PATH_SUFFIXES ${library} REQUIRED)
  execute_process(COMMAND ${CMAKE_OBJDUMP} -p ${${macro}_LIBRARY} OUTPUT_VARIABLE facts
                  COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX MATCH "SONAME +([^\n]+)" line "${facts}")
  set(path ${directory}/${CMAKE_MATCH_1})
  if(SKBUILD)
    file(REAL_PATH ${path} file)
    install(PROGRAMS ${file} DESTINATION inlier/lib RENAME ${CMAKE_MATCH_1})
    # The copy must still find what it links, for auditwheel to gather that too.
    install(CODE "execute_process(COMMAND patchelf --set-rpath \"${directory}\"
                  \"\${CMAKE_INSTALL_PREFIX}/inlier/lib/${CMAKE_MATCH_1}\" COMMAND_ERROR_IS_FATAL ANY)")
    set(path "$ORIGIN/lib/${CMAKE_MATCH_1}")
  endif()
  target_include_directories(inlier_format_readers SYSTEM PRIVATE ${${macro}_INCLUDE_DIR})
  set_source_files_properties(${source} PROPERTIES COMPILE_DEFINITIONS ${macro}="${path}")
endfunction()
load_on_demand(src/table/formats/fits_file.cpp INLIER_CFITSIO cfitsio fitsio.h)
load_on_demand(src/table/formats/zip.cpp INLIER_LIBZIP zip zip.h)
