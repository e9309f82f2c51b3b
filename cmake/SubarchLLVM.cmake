# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
# Finds LLVM and Clang, and holds them to the releases in the manifest.

set(_manifest_file "${PROJECT_SOURCE_DIR}/llvm-plugin.json")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS
  "${_manifest_file}")
file(READ "${_manifest_file}" _manifest)
string(JSON _releases GET "${_manifest}" llvm_releases)
string(REGEX MATCHALL "[0-9]+" _releases "${_releases}")

# Unless told otherwise, take the newest one that the distribution has.
set(_prefixes ${_releases})
list(REVERSE _prefixes)
list(TRANSFORM _prefixes PREPEND /usr/lib/llvm-)
find_package(LLVM REQUIRED CONFIG HINTS ${_prefixes})

if(NOT LLVM_VERSION_MAJOR IN_LIST _releases)
  list(JOIN _releases ", " _releases)
  message(FATAL_ERROR
    "Subarch supports LLVM ${_releases}, but ${LLVM_DIR} is LLVM "
    "${LLVM_PACKAGE_VERSION}. Name another with "
    "-DLLVM_DIR=<prefix>/lib/cmake/llvm.")
endif()
if(NOT TARGET LLVM)
  message(FATAL_ERROR
    "Subarch needs the shared libLLVM, which ${LLVM_DIR} lacks. Use an LLVM "
    "built with -DLLVM_LINK_LLVM_DYLIB=ON.")
endif()

# Not find_package(Clang): Debian's fails unless every Clang tool is installed.
find_library(SUBARCH_CLANG_LIBRARY_${LLVM_VERSION_MAJOR}
  NAMES clang-cpp
    "libclang-cpp.so.${LLVM_VERSION_MAJOR}.${LLVM_VERSION_MINOR}"
  PATHS "${LLVM_LIBRARY_DIR}" NO_DEFAULT_PATH)
set(SUBARCH_CLANG_LIBRARY "${SUBARCH_CLANG_LIBRARY_${LLVM_VERSION_MAJOR}}")
if(NOT SUBARCH_CLANG_LIBRARY
    OR NOT EXISTS "${LLVM_INCLUDE_DIR}/clang/Driver/Driver.h")
  message(FATAL_ERROR
    "Subarch needs Clang's headers and libclang-cpp beside LLVM "
    "${LLVM_VERSION_MAJOR}. On Debian and Ubuntu, install "
    "libclang-${LLVM_VERSION_MAJOR}-dev and "
    "libclang-cpp${LLVM_VERSION_MAJOR}-dev.")
endif()
message(STATUS "Subarch: LLVM ${LLVM_PACKAGE_VERSION} in ${LLVM_BINARY_DIR}")
