// DEFINE: %{cxx} = subarch-clang++ --subarch-freestanding --target-subarchs=gfx90a --subarch-private-templates -Rpass-missed=subarch -c %s -o %t.o
// RUN: %{cxx} 2>&1 | %strict %s
// RUN: llvm-nm -C %t.o | FileCheck %s --check-prefix=STUBS
// RUN: %{cxx} --subarch-shared-templates && llvm-nm -C %t.o | FileCheck %s --check-prefix=SHARED
// RUN: %{cxx} --subarch-whole-program && llvm-nm -C %t.o | FileCheck %s --check-prefix=WHOLE
// STUBS-DAG: T __device_stub__exported()
// STUBS-DAG: t void __device_stub__generic<1>()
// STUBS-DAG: W void __device_stub__generic<2>()
// SHARED: W void __device_stub__generic<1>()
// WHOLE: t __device_stub__exported()

// RUN: %{cxx} -fgpu-rdc --cuda-device-only 2>&1 | FileCheck %s --check-prefix=RDC
// RDC: remark: kernel 'exported' {{.*}}: in device-only output with -fgpu-rdc
// RUN: %{cxx} --cuda-device-only 2>&1 | FileCheck %s --check-prefix=DEVICE
// DEVICE: remark: kernel 'exported' {{.*}}: device-only output can be launched by name
// RUN: %{cxx} -save-temps=obj 2>&1 | FileCheck %s --check-prefix=TWICE
// TWICE: remark: the host code of '{{.*}}' is parsed once more
// RUN: %{cxx} -DGRAPH 2>&1 | FileCheck %s --check-prefix=GRAPH
// GRAPH: remark: kernel 'generic<1>' {{.*}}: the file calls hipGraphExecKernelNodeSetParams

// CHECK: remark: kernel 'exported' on gfx90a: no bound proved: other files can launch it; make it static, build the program in one command, pass --subarch-whole-program
__global__ void exported() {}
// CHECK: remark: kernel 'parameter' {{.*}}: the block size at {{.*}}missed.hip:{{[0-9]+}} comes from a parameter of 'launch', which other files can call
static __global__ void parameter() {}
// CHECK: remark: kernel 'variable' {{.*}} comes from the variable 'Threads', which may change
static __global__ void variable() {}
// CHECK: remark: kernel 'escapes' {{.*}}: its address is taken at {{.*}}missed.hip:
static __global__ void escapes() {}
// CHECK: remark: kernel 'onDevice' {{.*}}: device code takes its address
static __global__ void onDevice() {}
__device__ void (*Pointer)() = onDevice;
// CHECK: remark: kernel 'generic<2>' {{.*}} is known only at run time; clamp it
template <int> __global__ void generic() {}

int Threads = 64;
int use(void (*)());
extern "C" int hipGraphExecKernelNodeSetParams();

void launch(int N) {
  exported<<<1, 64>>>();
  parameter<<<1, N>>>();
  variable<<<1, Threads>>>();
  escapes<<<1, 64>>>();
  onDevice<<<1, 64>>>();
  generic<1><<<1, 64>>>();
  generic<2><<<1, use(escapes)>>>();
#ifdef GRAPH
  hipGraphExecKernelNodeSetParams();
#endif
}
