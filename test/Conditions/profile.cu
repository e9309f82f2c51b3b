// A profile of one size gives a copy for that size, and one for the others.
// REQUIRES: stand-in
// RUN: rm -rf %t && mkdir %t && cd %t
// DEFINE: %{flags} = %with-runtime -I%S/Inputs %s --target-subarchs=gfx90a
// RUN: %levels --levels=record,profile %{flags} -- 256 | grep 'all levels agree'
// RUN: FileCheck %s --check-prefix=FILE < subarch-profile/*.json
// FILE: {"version":2,
// FILE: "samples":{{\[\[}}4,1,1,256,8,0,0],
// RUN: FileCheck %s --check-prefix=SAME < profile.jsonl
// SAME-COUNT-20: specialized0_rows

// The grid fitted exactly, but only by the luck of that size.
// RUN: %levels --levels=profile %{flags} -- 301 | grep 'all levels agree'
// RUN: FileCheck %s --check-prefix=OTHER < profile.jsonl
// OTHER-COUNT-20: specialized2_rows
// DEFINE: %{use} = subarch-clang++ %{flags} -O2 -c -Rpass=subarch --subarch-profile-use
// RUN: %{use}=subarch-profile 2>&1 | %strict %s --check-prefix=COPIES
// COPIES: remark: {{.*}}'specialized1_rows' for block 64,1,1, grid 4,1,1, arguments 1:i32=256,2:i32=8;
// COPIES: remark: {{.*}}'specialized2_rows' {{.*}}, with 64*grid.x >= 1:i32, dividing by 2:i32;

// The grid covers N in 17 of 20 launches, and then in 10.
// RUN: rm -r subarch-profile && %levels --levels=record %{flags} -- 256 3 | grep 'all levels agree'
// RUN: %{use}=subarch-profile 2>&1 | grep -q 'specialized2_rows.*with 64\*grid.x >= 1:i32'
// RUN: rm -r subarch-profile && %levels --levels=record %{flags} -- 256 10 | grep 'all levels agree'
// RUN: %{use}=subarch-profile 2>&1 | grep 'dividing by\|2:i32=8' | not grep 'with 64'

// A profile as the first release wrote it.
// RUN: echo '{"version":1,"profile":[{"name":"_Z4rowsPiii5Extra","parameters":"(_,i32,i32,_)","blocks":[{"block":[64,1,1],"launches":20,"grid":[{"value":4,"votes":20},{"value":1,"votes":20},{"value":1,"votes":20}],"arguments":[{"value":256,"votes":20},{"value":8,"votes":20}]}]}]}' > old.json
// RUN: %{use}=old.json 2>&1 | FileCheck %s --check-prefix=OLD --implicit-check-not=warning:
// OLD: 'specialized1_rows' for block 64,1,1, grid 4,1,1, arguments 1:i32=256,2:i32=8; from the block of 20 of 20

// RUN: sed 's/"version":1/"version":3/' old.json > new.json
// RUN: %{use}=new.json 2>&1 | grep 'this release reads up to version 2, not 3'
// RUN: sed 's/"launches":20/&,"samples":[[4,1,1]]/' old.json > short.json
// RUN: %{use}=short.json 2>&1 | grep 'samples\[0\]: expected a number for each axis'

#include "far.h"

extern "C" int atoi(const char *);

struct Extra {
  int Unused;
};

__global__ void rows(int *Out, int N, int Width, Extra) {
  for (int I = blockIdx.x * blockDim.x + threadIdx.x; I < N;
       I += gridDim.x * blockDim.x)
    Out[I] += I / Width;
}

int main(int Count, char **Words) {
  int N = atoi(Words[1]), Short = Count > 2 ? atoi(Words[2]) : 0;
  int *Out = allocate<int>(N);
  for (int I = 0; I < 20; ++I)
    launchFar(rows, I < Short ? 1 + I % 3 : (N + 63) / 64, 64, Out, N, 8,
              Extra{});
}
