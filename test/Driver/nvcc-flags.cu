// REQUIRES: cuda12, cuda13
// DEFINE: %{cxx} = subarch-clang++ --subarch-freestanding --cuda-path=%cuda13 -c %s -o %t.o
// DEFINE: %{images} = subarch inspect %t.o | sort | xargs | grep -x

// PTX is embedded exactly when it is asked for.
// RUN: %{cxx} --target-subarchs="RTX 3090" && %{images} 'sm_86 code'
// RUN: %{cxx} --target-subarchs=compute_80 && %{images} 'sm_80 ptx'
// RUN: %{cxx} --target-subarchs="75-real;80;90-virtual" && %{images} 'sm_75 code sm_80 code sm_80 ptx sm_90 ptx'
// RUN: %{cxx} --target-subarchs=sm_80 --cuda-include-ptx=all && %{images} 'sm_80 code sm_80 ptx'
// RUN: %{cxx} -arch sm_90a && %{images} 'sm_90 ptx sm_90a code sm_90a ptx'
// RUN: %{cxx} --cuda-path=%cuda12 -gencode arch=compute_50,code=compute_50 && %{images} 'sm_50 ptx'
// RUN: %{cxx} && %{images} 'sm_75 code sm_75 ptx'

// Code for a GPU that LLVM need not know, from an older one's source.
// RUN: %{cxx} -arch=compute_80 -code=sm_86,sm_120 -DEXPECT=800 && %{images} 'sm_120 code sm_86 code'

// RUN: not %{cxx} --target-subarchs=V100 2>&1 | FileCheck %s --check-prefix=OLD
// OLD: error: sm_70 needs CUDA 12.9 or earlier, and this is CUDA 13.0, whose oldest target is sm_75
// RUN: not %{cxx} --cuda-path=%cuda12 --offload-arch=sm_88 2>&1 | FileCheck %s --check-prefix=NEW
// NEW: error: sm_88 needs CUDA 13.0 or later, and this is CUDA 12.9; until then, use compute_86

// RUN: %if llvm-21+ %{ %{cxx} --target-subarchs=sm_100,100f && %{images} 'sm_100 code sm_100f code sm_100f ptx' %} \
// RUN: %else %{ not %{cxx} --target-subarchs=sm_100f 2>&1 | grep 'needs LLVM 21 or later' %}
// RUN: %if llvm-21+ %{ %device --target-subarchs=sm_120f -S %s -o - | grep -x '.target sm_120f' %}
// RUN: %if llvm-22+ %{ %{cxx} --target-subarchs=sm_101a 2>&1 | grep 'is called sm_110a' && %{images} 'sm_110a code' %}

#if defined(EXPECT) && defined(__CUDA_ARCH__) && __CUDA_ARCH__ != EXPECT
#error wrong virtual architecture
#endif

__global__ void k(int *X) { *X = 1; }

#if defined(__CUDA_ARCH_FEAT_SM90_ALL) && __CUDA_ARCH_SPECIFIC__ != 900
#error nvcc defines this
#endif
