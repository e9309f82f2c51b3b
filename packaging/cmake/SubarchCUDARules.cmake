# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
# Fits CMake's commands for CUDA to Subarch's drivers, and to stock Clang.

if("${CMAKE_CUDA_COMPILER_LAUNCHER}$ENV{CMAKE_CUDA_COMPILER_LAUNCHER}" MATCHES "ccache")
  string(PREPEND _CMAKE_CUDA_WHOLE_FLAG "-D__SUBARCH_CCACHE__ ")
endif()

# A build uses the toolkit that CMake probed, whatever its environment says.
if(CMAKE_CUDA_COMPILER MATCHES "subarch-nvcc$")
  string(APPEND _CMAKE_CUDA_EXTRA_FLAGS
    " \"--cuda-path=${CMAKE_CUDA_COMPILER_TOOLKIT_ROOT}\"")
endif()

if(NOT CMAKE_CUDA_COMPILER_ID STREQUAL "Clang")
  return()
endif()

# nvlink finds no device code in the objects of the new offload driver.
set(_CMAKE_CUDA_RDC_FLAG "-fgpu-rdc --no-offload-new-driver")

# Tells the driver who is calling. Macros, since editors read these commands too.
string(PREPEND _CMAKE_CUDA_WHOLE_FLAG "-D__SUBARCH_CMAKE__ ")
string(APPEND _CMAKE_CUDA_RDC_FLAG " -D__SUBARCH_CMAKE_SEPARABLE__")

# CMake puts this into a command line as it stands.
if(CMAKE_CUDA_FATBINARY MATCHES "/fatbinary$")
  set(CMAKE_CUDA_FATBINARY
    "sh '${CMAKE_CURRENT_LIST_DIR}/fatbinary.sh' '${CMAKE_CUDA_FATBINARY}'")
endif()
