# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
# Where Subarch's files lie below a prefix. The build tree has the same layout,
# and every file finds the others relative to itself, so a tree can be moved.

include(GNUInstallDirs)

foreach(dir BINDIR LIBDIR LIBEXECDIR INCLUDEDIR DATADIR)
  set(SUBARCH_${dir} "${CMAKE_INSTALL_${dir}}")
  if(IS_ABSOLUTE "${SUBARCH_${dir}}")
    file(RELATIVE_PATH SUBARCH_${dir} "${CMAKE_INSTALL_PREFIX}"
      "${SUBARCH_${dir}}")
  endif()
  if(SUBARCH_${dir} MATCHES "^\\.\\.")
    message(FATAL_ERROR "Subarch finds its files relative to its programs, so "
      "CMAKE_INSTALL_${dir} must be inside CMAKE_INSTALL_PREFIX.")
  endif()
endforeach()
string(APPEND SUBARCH_LIBEXECDIR /subarch)
set(SUBARCH_CMAKEDIR "${SUBARCH_LIBDIR}/cmake/Subarch")

# Sets <variable> to the path from the folder <from> to <to>.
function(subarch_relative_path variable from to)
  file(RELATIVE_PATH path "/${from}" "/${to}")
  string(REGEX REPLACE "/$" "" path "${path}")
  set(${variable} "${path}" PARENT_SCOPE)
endfunction()

file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/${SUBARCH_INCLUDEDIR}")
file(CREATE_LINK "${PROJECT_SOURCE_DIR}/include/subarch"
  "${PROJECT_BINARY_DIR}/${SUBARCH_INCLUDEDIR}/subarch" SYMBOLIC)
