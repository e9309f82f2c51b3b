//===- RunKernels.cpp - Runs single blocks of device IR -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//   run-kernels MODULE < LAUNCHES
//
// This reaches the corners of grids that are too large to run whole. Each line of
// input is a kernel, its block, its grid, the id of the one block to run, and the
// kernel's two int arguments. Kernels report through `void record(long)`. Each
// line of output has a hash of what the threads recorded and the number of
// instructions executed, or says what went wrong.
//
//===----------------------------------------------------------------------===//

#include "DeviceCode.h"
#include "Machine.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBuffer.h"
#include <iostream>
#include <map>

using namespace llvm;
using namespace standin;

static std::map<Dim3, uint64_t> Hashes;

static void record(int64_t Value) {
  uint64_t &Hash = Hashes[State.ThreadID];
  Hash = (Hash ^ Value) * 0x100000001b3 + 1;
}

static std::string describe(Outcome Result) {
  if (Result != Outcome::Finished)
    return Result == Outcome::Trap   ? "trap"
           : Result == Outcome::Hang ? "hang"
                                     : "out-of-range";
  uint64_t All = 0;
  for (const auto &[Thread, Hash] : Hashes)
    All = All * 1000003 + Hash;
  return std::to_string(All);
}

int main(int Argc, char **Argv) {
  ExitOnError Check("run-kernels: ");
  if (Argc != 2)
    Check(createStringError("usage: run-kernels MODULE < LAUNCHES"));
  DeviceCode Code(*Check(errorOrToExpected(MemoryBuffer::getFile(Argv[1]))));
  Code.defineRecord(record);

  for (std::string Name; std::cin >> Name;) {
    GridLaunch Launch;
    for (Dim3 *Axes :
         {&Launch.Block, &Launch.Grid, &Launch.OnlyBlock.emplace()})
      for (uint32_t &Size : *Axes)
        std::cin >> Size;
    Launch.WarpSize = Code.WarpSize;
    Launch.SharedBytes = Code.StaticShared;
    int First = 0, Second = 0;
    std::cin >> First >> Second;
    void *Arguments[] = {&First, &Second};
    DeviceCode::Entry Kernel = Code.entry(Name);
    Hashes.clear();
    std::cout << describe(runGrid(Launch, [&] { Kernel(Arguments); })) << ' '
              << State.Executed << '\n';
  }
}
