// Each job has one private option, and -save-temps keeps what it names.
// RUN: rm -rf %t && mkdir %t && cd %t && cp %s k.hip
// DEFINE: %{cxx} = subarch-clang++ --subarch-freestanding --target-subarchs=gfx90a -O2 -c k.hip
// RUN: %{cxx} --subarch-bounds=specialized --subarch-profile-generate -### 2>&1 | grep -o '"-subarch-[a-z-]*' | sort -u | FileCheck %s --check-prefix=OPTION
// OPTION-NOT: subarch
// OPTION: -subarch-request
// OPTION-NOT: subarch

// RUN: %{cxx} && not ls *.json
// RUN: %{cxx} %keep-asm -v 2> log
// RUN: FileCheck %s --check-prefix=HOST < k-hip-amdgcn-amd-amdhsa-gfx90a.s.launches.answer.json
// HOST: "Kind": "Exported"
// HOST: "Block": "64,1,1"
// RUN: FileCheck %s --check-prefix=DEVICE < k-hip-amdgcn-amd-amdhsa-gfx90a.s.answer.json
// DEVICE: "Proved": {
// DEVICE-NEXT: "block": "64,1,1"

// The device job runs again by hand, and writes the same.
// RUN: mv k-hip-amdgcn-amd-amdhsa-gfx90a.s first.s
// RUN: grep 'gfx90a.s.request' log > job.sh && sh job.sh 2> again
// RUN: cmp first.s k-hip-amdgcn-amd-amdhsa-gfx90a.s && grep -q 'max_flat_workgroup_size: 64' first.s

// Sources of one name share no file, or parallel compiles would swap launches.
// RUN: rm *.json && mkdir out && %{cxx} --no-offload-new-driver -save-temps=obj -o out/k.o
// RUN: not ls *.json && ls out/*.launches.answer.json

// A percent sign in a path is no pattern.
// RUN: sh -c 'folder=$(printf "a\045b") && mkdir $folder && %{cxx} --subarch-report=$folder/r.json && grep -q local $folder/r.json'

// A path in a request need not be UTF-8.
// RUN: sh -c 'folder=$(printf "caf\351") && mkdir "$folder" && TMPDIR=$folder %{cxx}'

__global__ void exported() {}
static __global__ void local() {}

void launch() {
  exported<<<1, 64>>>();
  local<<<1, 64>>>();
}
