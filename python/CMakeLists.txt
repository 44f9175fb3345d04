find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module ${SKBUILD_SABI_COMPONENT})
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir OUTPUT_VARIABLE nanobind_DIR
                OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind 3.1 CONFIG REQUIRED)

file(GLOB module_sources CONFIGURE_DEPENDS native/*.cpp)
nanobind_add_module(_core STABLE_ABI NB_SUPPRESS_WARNINGS NB_DOMAIN inlier ${module_sources})
compile_as_one_unit(_core)
target_link_libraries(_core PRIVATE inlier inlier_internal)
foreach(theirs nanobind-static nanobind-static-abi3)
  if(TARGET ${theirs})
    target_compile_options(${theirs} PRIVATE -w)
  endif()
endforeach()

if(SKBUILD)
  # Another extension may have loaded the system's libstdc++, which is older than ours. So ours is
  # linked in, and hidden.
  foreach(target _core inlier_command)
    target_link_options(${target} PRIVATE -static-libstdc++ LINKER:--gc-sections)
  endforeach()
  target_link_options(_core PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/native/exports.map)
  set_target_properties(_core PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
  set_target_properties(inlier_command PROPERTIES OUTPUT_NAME command)
  install(TARGETS _core inlier_command DESTINATION inlier)
endif()
