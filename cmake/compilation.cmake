# How sources are grouped into translation units.
option(INLIER_UNITY "Compile each target as one unit, which makes a clean build much faster" ON)

# Parsing and instantiating Eigen and the standard library once for many files saves the time.
function(compile_as_one_unit target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${INLIER_UNITY} UNITY_BUILD_BATCH_SIZE 0)
  # clang-tidy looks for its settings above the unit, which is in the build directory.
  if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/.clang-tidy)
    configure_file(.clang-tidy .clang-tidy COPYONLY)
  endif()
endfunction()

# Does nothing unless INLIER_PRECOMPILE_HEADERS is set. Further arguments are more headers.
function(precompile_common_headers target)
  if(INLIER_PRECOMPILE_HEADERS)
    target_precompile_headers(${target} PRIVATE <algorithm> <cmath> <filesystem> <functional> <map>
                              <memory> <ranges> <set> <Eigen/Core> <fmt/format.h> ${ARGN})
  endif()
endfunction()

# Sets the optimisation level of a release build, or instruments the target for the sanitizers.
# Further arguments are its layers; a target without any is instrumented whenever some are.
function(set_code_generation target level)
  list(JOIN INLIER_SANITIZED_LAYERS "|" pattern)
  if(INLIER_SANITIZE AND (NOT ARGN OR NOT pattern OR "${ARGN}" MATCHES "${pattern}"))
    # Optimising instrumented code takes several times as long as optimising plain code.
    if(level GREATER 1)
      set(level 1)
    else()
      set(level 0)
    endif()
    # Eigen would otherwise allocate in one way here and free in another in a plain unit.
    target_compile_options(${target} PRIVATE -fsanitize=address,undefined -fno-sanitize-recover=all -g1
                           -UNDEBUG -D_GLIBCXX_ASSERTIONS -DEIGEN_MALLOC_ALREADY_ALIGNED=1)
  endif()
  target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O${level}>)
endfunction()
