cmake_minimum_required(VERSION 4.4)
project(fit_line LANGUAGES CXX)

find_package(inlier REQUIRED)
add_executable(fit_line fit_line.cpp)
target_link_libraries(fit_line PRIVATE inlier::inlier)
