// RUN: echo '{"version":1,"kernels":[{"name":"grid","grid":[{"max":64}]},{"name":"block","block":256}]}' > %t.json
// RUN: subarch-clang++ --subarch-freestanding --target-subarchs=gfx90a -O2 --subarch-facts=%t.json \
// RUN:   -c %s -o %t.o -Rpass=subarch 2>&1 | %strict %s

__global__ void grid(int *X) { *X = blockIdx.x / 64; }
// CHECK: remark: kernel 'block'
__global__ void block() {}
// CHECK: remark: kernel 'source'
__global__ void __attribute__((amdgpu_max_num_work_groups(8))) source() {}

void launch(int *X, int N) {
  grid<<<64, 256>>>(X);
  grid<<<N, 256>>>(X);
  // The false fact is not used, so this kernel has no remark.
  // CHECK: broken-facts.hip:[[@LINE+1]]:3: warning: this launch of 'grid' has grid 65,1,1, but {{.*}}.json declares grid 1..64,1,1
  grid<<<65, 256>>>(X);
  // CHECK: broken-facts.hip:[[@LINE+1]]:3: warning: this launch of 'grid' has grid 128,1,1
  grid<<<N ? 32 : 128, 256>>>(X);
}

// CHECK: broken-facts.hip:[[@LINE+1]]:{{.*}} warning: this launch of 'grid' has grid 99,1,1
void exported(int Blocks) { grid<<<Blocks, 256>>>(nullptr); }
void caller() { exported(99); }

// CHECK: broken-facts.hip:[[@LINE+1]]:{{.*}} warning: this launch of 'block' has block 128,1,1, but {{.*}}.json declares block 256,1,1
static void either(int Threads) { block<<<1, Threads>>>(); }

void more() {
  either(256);
  either(128);
  // CHECK: broken-facts.hip:[[@LINE+1]]:3: warning: this launch of 'source' has grid 9,1,1, but its attribute declares grid 1..8,1,1
  source<<<9, 64>>>();
}
