# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
# CMake expects an nvcc to know its toolkit, and does not pass on the user's
# choice. subarch-nvcc reads it from the environment while CMake probes it.
# This file also reaches the projects that do not use CMake's CUDA language.

if(CUDAToolkit_ROOT)
  set(ENV{CUDAToolkit_ROOT} "${CUDAToolkit_ROOT}")
endif()

get_filename_component(_subarch_name "${CMAKE_CUDA_COMPILER}" NAME)
if(NOT _subarch_name STREQUAL "subarch-nvcc" OR
    NOT CMAKE_CURRENT_SOURCE_DIR STREQUAL CMAKE_SOURCE_DIR)
  return()
endif()

# Other ways to nvcc cannot take a flag, so each gets a script.
set(_subarch_scripts "${CMAKE_BINARY_DIR}/CMakeFiles/Subarch")
function(_subarch_write_script name before word after)
  string(REPLACE "'" "'\\''" word "${word}")
  file(WRITE "${_subarch_scripts}/drafts/${name}"
    "#!/bin/sh\n${before}'${word}'${after} \"$@\"\n")
  file(COPY "${_subarch_scripts}/drafts/${name}" DESTINATION "${_subarch_scripts}"
    FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE
      GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
endfunction()
file(MAKE_DIRECTORY "${_subarch_scripts}")
file(CREATE_LINK "${CMAKE_CUDA_COMPILER}" "${_subarch_scripts}/nvcc" SYMBOLIC)

# find_package(CUDA) reads this variable.
set(ENV{CUDA_NVCC_EXECUTABLE} "${CMAKE_CUDA_COMPILER}")
if(CUDA_TOOLKIT_ROOT_DIR)
  _subarch_write_script(subarch-nvcc "exec \"\${0%/*}/nvcc\" --cuda-path="
    "${CUDA_TOOLKIT_ROOT_DIR}" "")
  set(ENV{CUDA_NVCC_EXECUTABLE} "${_subarch_scripts}/subarch-nvcc")
endif()

# Kokkos's nvcc_wrapper runs the nvcc on PATH.
if("${CMAKE_CXX_COMPILER} $ENV{CXX}" MATCHES "nvcc_wrapper")
  _subarch_write_script(with-nvcc "PATH=" "${_subarch_scripts}" ":$PATH exec")
  list(INSERT CMAKE_CXX_COMPILER_LAUNCHER 0 "${_subarch_scripts}/with-nvcc")
elseif(Kokkos_ENABLE_CUDA AND NOT Kokkos_ENABLE_COMPILE_AS_CMAKE_LANGUAGE)
  message(WARNING "Kokkos chooses its own nvcc, so Subarch sees none of its "
    "kernels. Set CMAKE_CXX_COMPILER to Kokkos's bin/nvcc_wrapper.")
endif()
