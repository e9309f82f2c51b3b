// Subarch does not see the SPIR-V image, so the host may launch nothing new.
// REQUIRES: llvm-22+
// RUN: subarch-clang++ --subarch-freestanding --offload-arch=gfx90a --offload-arch=amdgcnspirv -use-spirv-backend -O2 --subarch-private-templates \
// RUN:   --subarch-bounds=specialized -Rpass=subarch -Rpass-missed=subarch -c %s -o %t.o 2>&1 | FileCheck %s
// RUN: llvm-nm -C %t.o | FileCheck %s --check-prefix=STUBS --implicit-check-not=specialized
// STUBS: W void __device_stub__generic<int>

// CHECK: 'exported' on gfx90a: no copy {{.*}}: it cannot have one on amdgcnspirv
__global__ void exported(int *X) { X[threadIdx.x] = blockDim.x; }
// CHECK: 'local' on gfx90a: block 256,1,1
static __global__ void local(int *X) { X[threadIdx.x] = blockDim.x; }
// CHECK: 'generic<int>' on gfx90a: no bound proved: its stub must stay shared, since it cannot have one on amdgcnspirv
template <typename T> __global__ void generic(T *X) { X[threadIdx.x] = 1; }

void launch(int *X) {
  exported<<<1, 256>>>(X);
  local<<<1, 256>>>(X);
  generic<<<1, 256>>>(X);
}
