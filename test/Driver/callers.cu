// Where the build says who is calling, the driver does not guess.
// REQUIRES: cuda13
// DEFINE: %{cxx} = subarch-clang++ --subarch-freestanding --cuda-path=%cuda13 --cuda-gpu-arch=sm_80 -x cuda %s
// DEFINE: %{reordered} = %{cxx} --target-subarchs=sm_90 -fgpu-rdc -c -o CMakeFiles/k.o -###
// RUN: %{reordered} 2>&1 | grep 'CMake will not link sm_90'
// RUN: %{reordered} -D__SUBARCH_CMAKE__ 2>&1 | not grep 'CMake will not link'
// RUN: %{reordered} -D__SUBARCH_CMAKE__ -D__SUBARCH_CMAKE_SEPARABLE__ -o k.o 2>&1 | grep 'CMake will not link sm_90'
// RUN: %{cxx} -E -D__SUBARCH_CCACHE__ | grep "Subarch's other inputs"
