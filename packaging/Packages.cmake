# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
# What `cpack` builds: a tarball and, for Debian's own LLVM, a .deb.

set(_llvm ${LLVM_VERSION_MAJOR})
set(CPACK_PACKAGE_NAME subarch)
set(CPACK_PACKAGE_VENDOR "The Subarch project")
set(CPACK_PACKAGE_CONTACT "The Subarch project" CACHE STRING
  "The maintainer of the .deb")
set(CPACK_PACKAGE_DESCRIPTION
  "A pass plugin, a clang driver and a query tool. They map GPU names to\n"
  "compiler targets, and give CUDA and HIP kernels the launch bounds that are\n"
  "declared, proved from host code, or guarded.")
string(CONCAT CPACK_PACKAGE_DESCRIPTION ${CPACK_PACKAGE_DESCRIPTION})
set(CPACK_PACKAGE_FILE_NAME
  "subarch-${PROJECT_VERSION}-llvm${_llvm}-${CMAKE_SYSTEM_PROCESSOR}")
set(CPACK_RESOURCE_FILE_LICENSE "${PROJECT_SOURCE_DIR}/LICENSE.txt")
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_SOURCE_GENERATOR TGZ)
set(CPACK_SOURCE_IGNORE_FILES "/\\.git/" "^${PROJECT_SOURCE_DIR}/build")

set(CPACK_GENERATOR TGZ)
if(LLVM_BINARY_DIR STREQUAL "/usr/lib/llvm-${_llvm}")
  list(APPEND CPACK_GENERATOR DEB)
endif()
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_RELEASE llvm${_llvm})
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# The programs that the driver runs, and the libraries that dpkg-shlibdeps finds
# only some of the time.
string(JOIN ", " CPACK_DEBIAN_PACKAGE_DEPENDS clang-${_llvm}
  clang-tools-${_llvm} lld-${_llvm} libllvm${_llvm} libclang-cpp${_llvm})
# opt, and the library without which CMake's HIP language fails its probe.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "llvm-${_llvm}, libclang-rt-${_llvm}-dev")
# The headers that Subarch's own include.
set(CPACK_DEBIAN_PACKAGE_SUGGESTS llvm-${_llvm}-dev)

include(CPack)
