# The libraries that inlier links. This file is installed too, since a static inlier needs them.
find_package(fmt CONFIG REQUIRED)
find_package(TBB CONFIG REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(EXPAT REQUIRED)
find_package(Iconv REQUIRED)
find_package(ZLIB REQUIRED)
pkg_check_modules(inlier_text REQUIRED IMPORTED_TARGET libutf8proc yaml-cpp)
pkg_check_modules(inlier_simd REQUIRED IMPORTED_TARGET libhwy libhwy-contrib sleef)

if(NOT TARGET inlier::lbfgs)
  find_library(LBFGS_LIBRARY lbfgs REQUIRED)
  find_path(LBFGS_INCLUDE_DIR lbfgs.h REQUIRED)
  add_library(inlier::lbfgs UNKNOWN IMPORTED)
  set_target_properties(inlier::lbfgs PROPERTIES IMPORTED_LOCATION ${LBFGS_LIBRARY}
                                                 INTERFACE_INCLUDE_DIRECTORIES ${LBFGS_INCLUDE_DIR})
endif()

set(INLIER_LINKED_LIBRARIES fmt::fmt TBB::tbb PkgConfig::inlier_simd inlier::lbfgs PkgConfig::inlier_text
                            EXPAT::EXPAT Iconv::Iconv ZLIB::ZLIB ${CMAKE_DL_LIBS})
