include(CMakePackageConfigHelpers)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/inlier)

install(TARGETS inlier EXPORT inlier-targets)
install(TARGETS inlier_command)
install(DIRECTORY include/inlier TYPE INCLUDE)
install(EXPORT inlier-targets NAMESPACE inlier:: DESTINATION ${package_folder})
write_basic_package_version_file(inlier-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES cmake/inlier-config.cmake cmake/dependencies.cmake
              ${PROJECT_BINARY_DIR}/inlier-config-version.cmake
        DESTINATION ${package_folder})
