# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
# The files beside the programs, and the rules that install them all.

include(CMakePackageConfigHelpers)

# What users link: a layer itself leaves the choice of LLVM's libraries open.
add_library(SubarchArchLibrary INTERFACE)
get_target_property(_libllvm LLVM LOCATION)
target_link_libraries(SubarchArchLibrary INTERFACE SubarchArch "${_libllvm}")

set(_targets SubarchArchLibrary SubarchArch SubarchSupport Subarch subarch
  subarch-clang subarch-hipcc subarch-nvcc)
set(_names Arch ArchLayer SupportLayer Plugin subarch subarch-clang
  subarch-hipcc subarch-nvcc)
foreach(target name IN ZIP_LISTS _targets _names)
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${name})
  if(name MATCHES "^subarch")
    add_executable(Subarch::${name} ALIAS ${target})
  else()
    add_library(Subarch::${name} ALIAS ${target})
  endif()
endforeach()
set_target_properties(Subarch PROPERTIES
  SUBARCH_LLVM_RELEASE ${LLVM_VERSION_MAJOR}
  EXPORT_PROPERTIES SUBARCH_LLVM_RELEASE)

set(_package "${PROJECT_BINARY_DIR}/${SUBARCH_CMAKEDIR}")
set(_data "${PROJECT_BINARY_DIR}/${SUBARCH_DATADIR}/subarch")
subarch_relative_path(CMAKE_TO_BIN "${SUBARCH_CMAKEDIR}" "${SUBARCH_BINDIR}")
subarch_relative_path(DATA_TO_LIB "${SUBARCH_DATADIR}/subarch"
  "${SUBARCH_LIBDIR}")
set(_copied SubarchConfig.cmake SubarchCUDARules.cmake SubarchFunctions.cmake
  SubarchToolkit.cmake fatbinary.sh)
foreach(file ${_copied})
  configure_file(cmake/${file} "${_package}/${file}" COPYONLY)
endforeach()
configure_file(cmake/UseDriver.cmake.in "${_package}/UseDriver.cmake" @ONLY)
write_basic_package_version_file("${_package}/SubarchConfigVersion.cmake"
  COMPATIBILITY AnyNewerVersion)
export(TARGETS ${_targets} NAMESPACE Subarch::
  FILE "${_package}/SubarchExports.cmake")
configure_file(subarch.cfg.in "${_data}/subarch.cfg" @ONLY)
configure_file(always-preprocess.txt "${_data}" COPYONLY)
configure_file(../llvm-plugin.json "${_data}/llvm-plugin.json" COPYONLY)

# For a project that adds this one as a subdirectory. Ninja would compile its
# sources without waiting for a library to be linked, but waits for this.
add_custom_target(subarch-plugin)
add_dependencies(subarch-plugin Subarch)
set_target_properties(subarch PROPERTIES
  SUBARCH_SOURCE_DIR "${PROJECT_SOURCE_DIR}"
  SUBARCH_LLVM_DIR "${LLVM_DIR}")
include(cmake/SubarchFunctions.cmake)

if(SUBARCH_INSTALL)
  include(Install.cmake)
  include(Packages.cmake)
endif()
