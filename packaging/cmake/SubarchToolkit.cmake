# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
# CMake expects an nvcc to know its toolkit, and does not pass on the user's
# choice. subarch-nvcc reads it from the environment while CMake probes it.

if(CUDAToolkit_ROOT)
  set(ENV{CUDAToolkit_ROOT} "${CUDAToolkit_ROOT}")
endif()
