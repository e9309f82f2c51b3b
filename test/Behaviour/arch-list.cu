// __CUDA_ARCH_LIST__ has the virtual architectures, in order, as under nvcc.
// REQUIRES: cuda13
// DEFINE: %{cxx} = subarch-clang++ --subarch-freestanding --cuda-path=%cuda13 -Werror -c %s -o %t.o
// RUN: %{cxx} -gencode arch=compute_80,code=sm_86 -DEXPECTED=800
// RUN: %{cxx} -gencode arch=compute_90a,code=sm_90a -gencode 'arch=compute_75,code=[sm_80,sm_89]' -DEXPECTED=750,900
// RUN: %{cxx} --target-subarchs=sm_86,compute_80 -DEXPECTED=800,860 --subarch-bounds=off
// RUN: %{cxx} -arch=sm_80 -D__CUDA_ARCH_LIST__=1 -DEXPECTED=1

template <int...> struct List;
static_assert(__is_same(List<__CUDA_ARCH_LIST__>, List<EXPECTED>), "");
