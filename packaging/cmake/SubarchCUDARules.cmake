# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
# Mends CMake's rules for separable compilation with Clang.

if(NOT CMAKE_CUDA_COMPILER_ID STREQUAL "Clang")
  return()
endif()

# nvlink finds no device code in the objects of the new offload driver.
set(_CMAKE_CUDA_RDC_FLAG "-fgpu-rdc --no-offload-new-driver")

# Tells the driver who is calling. Macros, since editors read these commands too.
string(PREPEND _CMAKE_CUDA_WHOLE_FLAG "-D__SUBARCH_CMAKE__ ")
string(APPEND _CMAKE_CUDA_RDC_FLAG " -D__SUBARCH_CMAKE_SEPARABLE__")
if("${CMAKE_CUDA_COMPILER_LAUNCHER}$ENV{CMAKE_CUDA_COMPILER_LAUNCHER}" MATCHES "ccache")
  string(PREPEND _CMAKE_CUDA_WHOLE_FLAG "-D__SUBARCH_CCACHE__ ")
endif()

# CMake puts this into a command line as it stands.
if(CMAKE_CUDA_FATBINARY MATCHES "/fatbinary$")
  set(CMAKE_CUDA_FATBINARY
    "sh '${CMAKE_CURRENT_LIST_DIR}/fatbinary.sh' '${CMAKE_CUDA_FATBINARY}'")
endif()
