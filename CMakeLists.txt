cmake_minimum_required(VERSION 3.20)
project(Subarch VERSION 0.1.0 LANGUAGES C CXX)

option(SUBARCH_BUILD_TESTS "Build the tests and examples" ON)
option(SUBARCH_WERROR "Treat compiler warnings as errors" OFF)

list(APPEND CMAKE_MODULE_PATH "${PROJECT_SOURCE_DIR}/cmake")
include(SubarchLLVM)
include(SubarchTargets)

add_subdirectory(lib)
add_subdirectory(tools)

if(SUBARCH_BUILD_TESTS)
  add_subdirectory(examples)
  add_subdirectory(unittests)
  add_subdirectory(test)
endif()
