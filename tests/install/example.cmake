# Installs the library, builds the C++ example against that install alone, and runs it.
set(scratch ${BUILD}/install-test)
file(REMOVE_RECURSE ${scratch})
macro(run)
  execute_process(COMMAND ${ARGV} OUTPUT_VARIABLE output COMMAND_ERROR_IS_FATAL ANY)
endmacro()

run(${CMAKE_COMMAND} --install ${BUILD} --prefix ${scratch}/prefix)
run(${CMAKE_COMMAND} -S ${SOURCE}/examples/cpp -B ${scratch}/example -DCMAKE_PREFIX_PATH=${scratch}/prefix
    -DCMAKE_CXX_COMPILER=${COMPILER})
run(${CMAKE_COMMAND} --build ${scratch}/example)
run(${scratch}/example/fit_line ${SOURCE}/examples/line/line_outlier.dat)
if(NOT output MATCHES "slope 0\\.4[67].*outliers: 2 6 19\n")
  message(FATAL_ERROR "the example printed:\n${output}")
endif()
