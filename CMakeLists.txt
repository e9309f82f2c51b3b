# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
cmake_minimum_required(VERSION 3.20)
project(Subarch VERSION 0.1.0 LANGUAGES C CXX
  DESCRIPTION "GPU targets and launch bounds for LLVM and Clang")

string(COMPARE EQUAL "${PROJECT_SOURCE_DIR}" "${CMAKE_SOURCE_DIR}" _top_level)
option(SUBARCH_BUILD_TESTS "Build the tests and examples" ${_top_level})
option(SUBARCH_INSTALL "Add the rules that install Subarch" ${_top_level})
option(SUBARCH_WERROR "Treat compiler warnings as errors" OFF)
option(SUBARCH_ASSERTIONS "Keep assertions in any build type" OFF)
option(SUBARCH_SANITIZE "Build with ASan and UBSan" OFF)

list(APPEND CMAKE_MODULE_PATH "${PROJECT_SOURCE_DIR}/cmake")
include(SubarchLLVM)
include(SubarchLayout)
include(SubarchTargets)
include(SubarchPrecompiled)

add_subdirectory(lib)
add_subdirectory(tools)
add_subdirectory(packaging)

if(SUBARCH_BUILD_TESTS)
  add_subdirectory(examples)
  add_subdirectory(unittests)
  add_subdirectory(test)
endif()
