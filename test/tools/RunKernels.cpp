//===- RunKernels.cpp - Runs device IR on the CPU -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//   run-kernels MODULE WARP-SIZE < LAUNCHES
//
// Each line of input is a kernel, its block, its grid, the id of the one block
// to run, and the kernel's two int arguments. Kernels report through
// `void record(long)`. Each line of output has a hash of what the threads
// recorded and the number of instructions executed, or says what went wrong.
//
//===----------------------------------------------------------------------===//

#include "LowerToCPU.h"
#include "subarch/Compat.h"
#include "llvm/ExecutionEngine/Orc/LLJIT.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/TargetSelect.h"
#include <iostream>
#include <ucontext.h>

using namespace llvm;
using subarch::Registers;

namespace {

/// Threads take turns, each running until its next barrier.
struct Thread {
  ucontext_t Context;
  bool Done;
  uint64_t Hash;
  std::array<char, 1 << 15> Stack;
};

} // namespace

static Registers State;
static ucontext_t Scheduler;
static Thread *Current;
static const char *Fault;
static std::function<void()> Kernel;

static void record(int64_t Value) {
  Current->Hash = (Current->Hash ^ Value) * 0x100000001b3 + 1;
}
static void barrier() { swapcontext(&Current->Context, &Scheduler); }
static void stop(const char *Why) {
  Fault = Why;
  barrier();
}
static void trap() { stop("trap"); }
static void outOfRange(int Broken) {
  if (Broken)
    stop("out-of-range");
}

static uint64_t runBlock() {
  static std::vector<Thread> Threads(1024);
  const uint32_t *Size = State.Block;
  MutableArrayRef<Thread> Block(Threads.data(), Size[0] * Size[1] * Size[2]);
  for (Thread &T : Block) {
    getcontext(&T.Context);
    T.Context.uc_stack = {T.Stack.data(), 0, T.Stack.size()};
    T.Context.uc_link = &Scheduler;
    T.Done = false;
    T.Hash = 0;
    makecontext(&T.Context, [] { Kernel(), Current->Done = true; }, 0);
  }
  while (!Fault && !all_of(Block, [](Thread &T) { return T.Done; }))
    for (auto [Index, T] : enumerate(Block)) {
      State.ThreadID[0] = Index % Size[0];
      State.ThreadID[1] = Index / Size[0] % Size[1];
      State.ThreadID[2] = Index / Size[0] / Size[1];
      State.LaneID = Index % State.WarpSize;
      Current = &T;
      if (!T.Done && !Fault)
        swapcontext(&Scheduler, &T.Context);
    }
  uint64_t Hash = 0;
  for (Thread &T : Block)
    Hash = Hash * 1000003 + T.Hash;
  return Hash;
}

static Expected<std::unique_ptr<orc::LLJIT>> load(const char *Path) {
  auto Context = std::make_unique<LLVMContext>();
  SMDiagnostic Problem;
  std::unique_ptr<Module> M = parseIRFile(Path, Problem, *Context);
  if (!M)
    return createStringError(Problem.getMessage());
  auto JIT = orc::LLJITBuilder().create();
  if (!JIT)
    return JIT;
  subarch::lowerToCPU(*M);
  M->setDataLayout((*JIT)->getDataLayout());
  M->setTargetTriple(
      subarch::compat::tripleArgument((*JIT)->getTargetTriple().str()));

  orc::SymbolMap Host;
  auto Define = [&](StringRef Name, auto *Address) {
    Host[(*JIT)->mangleAndIntern(Name)] = {orc::ExecutorAddr::fromPtr(Address),
                                           JITSymbolFlags::Exported};
  };
  Define("registers", &State);
  Define("record", record);
  Define("barrier", barrier);
  Define("trap", trap);
  Define("outOfRange", outOfRange);
  if (Error E = (*JIT)->getMainJITDylib().define(orc::absoluteSymbols(Host)))
    return E;
  if (Error E = (*JIT)->addIRModule({std::move(M), std::move(Context)}))
    return E;
  return JIT;
}

int main(int Argc, char **Argv) {
  ExitOnError Check("run-kernels: ");
  if (Argc != 3 || StringRef(Argv[2]).getAsInteger(10, State.WarpSize))
    Check(createStringError("usage: run-kernels MODULE WARP-SIZE < LAUNCHES"));
  InitializeNativeTarget();
  InitializeNativeTargetAsmPrinter();
  std::unique_ptr<orc::LLJIT> JIT = Check(load(Argv[1]));

  for (std::string Name; std::cin >> Name;) {
    for (uint32_t *Axes : {State.Block, State.Grid, State.BlockID})
      std::cin >> Axes[0] >> Axes[1] >> Axes[2];
    int First = 0, Second = 0;
    std::cin >> First >> Second;
    for (unsigned Axis = 0; Axis < 3; ++Axis) {
      State.PacketBlock[Axis] = State.HiddenBlock[Axis] = State.Block[Axis];
      State.WholeBlocks[Axis] = State.Grid[Axis];
      State.WorkItems[Axis] = State.Block[Axis] * State.Grid[Axis];
    }
    auto *Entry = Check(JIT->lookup(Name)).toPtr<void(int, int)>();
    Kernel = [=] { Entry(First, Second); };
    Fault = nullptr;
    State.Executed = 0;
    uint64_t Hash = runBlock();
    std::cout << (Fault ? Fault : std::to_string(Hash)) << ' ' << State.Executed
              << '\n';
  }
}
