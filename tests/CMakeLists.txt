find_package(GTest CONFIG REQUIRED)
include(GoogleTest)

# The tests' own code needs no speed, and optimising it doubles their build time.
function(configure_test_target target)
  compile_as_one_unit(${target})
  set_code_generation(${target} 0)
  # A library would get -fPIC and a program -fPIE, and they could then not share a precompiled header.
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE OFF)
endfunction()

file(GLOB helper_sources CONFIGURE_DEPENDS *.cpp)
add_library(test_helpers STATIC ${helper_sources})
configure_test_target(test_helpers)
precompile_common_headers(test_helpers <gmock/gmock.h>)
target_include_directories(test_helpers PUBLIC .)
target_link_libraries(test_helpers PUBLIC inlier inlier_internal GTest::gmock GTest::gtest_main)
target_compile_definitions(test_helpers PUBLIC PROJECT_DIRECTORY="${PROJECT_SOURCE_DIR}"
                                               COMPILER_PATH="${CMAKE_CXX_COMPILER}"
                                               COMMAND_PATH="$<TARGET_FILE:inlier_command>")

# Each directory with C++ tests is one program, LAYER_tests, whose tests have the label LAYER.
file(GLOB layers CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*.cpp)
list(TRANSFORM layers REPLACE "/.*" "")
list(REMOVE_DUPLICATES layers)
foreach(layer IN LISTS layers)
  file(GLOB sources ${layer}/*.cpp)
  add_executable(${layer}_tests ${sources})
  configure_test_target(${layer}_tests)
  target_link_libraries(${layer}_tests PRIVATE test_helpers)
  if(INLIER_PRECOMPILE_HEADERS)
    target_precompile_headers(${layer}_tests REUSE_FROM test_helpers)
  endif()
  # The macros of slow_test.hpp add the suffix. ctest matches labels by regular expression.
  gtest_discover_tests(${layer}_tests DISCOVERY_MODE PRE_TEST TEST_FILTER "-*_Slow*"
                       PROPERTIES TIMEOUT 900 LABELS ${layer})
  gtest_discover_tests(${layer}_tests DISCOVERY_MODE PRE_TEST TEST_FILTER "*_Slow*"
                       PROPERTIES TIMEOUT 1800 LABELS ${layer}-slow)
endforeach()
add_dependencies(cli_tests inlier_command)

if(NOT INLIER_SANITIZE)
  add_test(NAME Install.ExampleBuildsAgainstIt
           COMMAND ${CMAKE_COMMAND} -DSOURCE=${PROJECT_SOURCE_DIR} -DBUILD=${PROJECT_BINARY_DIR}
                   -DCOMPILER=${CMAKE_CXX_COMPILER} -P ${CMAKE_CURRENT_SOURCE_DIR}/install/example.cmake)
endif()
