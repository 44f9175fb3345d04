cmake_minimum_required(VERSION 4.4)
project(inlier VERSION 0.9.0 LANGUAGES CXX)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16)
  message(FATAL_ERROR "inlier needs GCC 16 or later, and ${CMAKE_CXX_COMPILER} is "
                      "${CMAKE_CXX_COMPILER_VERSION}. The conda environment of environment.yml has it.")
endif()

option(INLIER_BUILD_TESTS "Build the tests" OFF)
option(INLIER_BUILD_BENCH "Build the benchmark driver" OFF)
option(INLIER_BUILD_PYTHON "Build the Python module; needs nanobind" OFF)
option(INLIER_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(INLIER_FUZZ "Build the fuzzers; needs Clang" OFF)
option(INLIER_WERROR "Treat warnings as errors" OFF)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

# The wheel has a build folder of its own, and with this reuses the library's objects.
find_program(CCACHE_PROGRAM ccache)
if(CCACHE_PROGRAM AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  set(CMAKE_CXX_COMPILER_LAUNCHER env CCACHE_BASEDIR=${PROJECT_BINARY_DIR} ${CCACHE_PROGRAM})
endif()

# Designated initialisers that leave fields at their defaults are the house style.
add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers -fno-semantic-interposition -fopenmp-simd -fno-math-errno
                    $<$<BOOL:${INLIER_WERROR}>:-Werror>)
if(INLIER_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=address,undefined)
endif()
if(INLIER_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()

include(GNUInstallDirs)
include(cmake/dependencies.cmake)
include(cmake/unity.cmake)
find_package(Boost 1.81 CONFIG REQUIRED)
find_package(Eigen3 CONFIG REQUIRED)
find_package(FastFloat CONFIG REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)
find_package(CLI11 CONFIG REQUIRED)

# What the library's sources need to compile, and its users do not.
add_library(inlier_internal INTERFACE)
target_include_directories(inlier_internal INTERFACE src)
target_link_libraries(inlier_internal INTERFACE Boost::headers Eigen3::Eigen FastFloat::fast_float
                                                nlohmann_json::nlohmann_json ${INLIER_LINKED_LIBRARIES})

file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS src/*.cpp)
add_library(inlier ${library_sources})
add_library(inlier::inlier ALIAS inlier)
compile_by_folder(inlier)
target_compile_features(inlier PUBLIC cxx_std_23)
target_include_directories(inlier PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                                         $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_libraries(inlier PRIVATE $<BUILD_INTERFACE:inlier_internal> ${INLIER_LINKED_LIBRARIES})
set_source_files_properties(src/fit/version.cpp PROPERTIES COMPILE_DEFINITIONS INLIER_VERSION="${PROJECT_VERSION}")
include(cmake/device_headers.cmake)

# These are loaded when a file needs them, by the name that carries their binary version.
function(load_on_demand source macro library header)
  find_library(${macro}_LIBRARY ${library} REQUIRED)
  cmake_path(GET ${macro}_LIBRARY PARENT_PATH folder)
  find_path(${macro}_INCLUDE_DIR ${header} HINTS ${folder}/../include PATH_SUFFIXES ${library} REQUIRED)
  execute_process(COMMAND ${CMAKE_OBJDUMP} -p ${${macro}_LIBRARY} OUTPUT_VARIABLE facts
                  COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX MATCH "SONAME +([^\n]+)" line "${facts}")
  set(path ${folder}/${CMAKE_MATCH_1})
  if(SKBUILD)
    file(REAL_PATH ${path} file)
    install(PROGRAMS ${file} DESTINATION inlier/lib RENAME ${CMAKE_MATCH_1})
    # The copy must still find what it links, for auditwheel to gather that too.
    install(CODE "execute_process(COMMAND patchelf --set-rpath \"${folder}\"
                  \"\${CMAKE_INSTALL_PREFIX}/inlier/lib/${CMAKE_MATCH_1}\" COMMAND_ERROR_IS_FATAL ANY)")
    set(path "$ORIGIN/lib/${CMAKE_MATCH_1}")
  endif()
  target_include_directories(inlier SYSTEM PRIVATE ${${macro}_INCLUDE_DIR})
  set_source_files_properties(${source} PROPERTIES COMPILE_DEFINITIONS ${macro}="${path}")
endfunction()
load_on_demand(src/table/formats/fits_file.cpp INLIER_CFITSIO cfitsio fitsio.h)
load_on_demand(src/table/formats/zip.cpp INLIER_LIBZIP zip zip.h)

file(GLOB command_sources CONFIGURE_DEPENDS cli/*.cpp)
add_executable(inlier_command ${command_sources})
compile_by_folder(inlier_command)
set_target_properties(inlier_command PROPERTIES OUTPUT_NAME inlier INSTALL_RPATH_USE_LINK_PATH ON)
target_include_directories(inlier_command PRIVATE src)
target_link_libraries(inlier_command PRIVATE inlier CLI11::CLI11 fmt::fmt)

if(INLIER_BUILD_PYTHON)
  add_subdirectory(python)
endif()
if(NOT SKBUILD)
  include(cmake/install.cmake)
endif()

if(INLIER_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(INLIER_BUILD_TESTS OR INLIER_FUZZ)
  add_subdirectory(fuzz)
endif()
if(INLIER_BUILD_BENCH)
  add_subdirectory(bench)
endif()
