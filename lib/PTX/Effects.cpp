//===- Effects.cpp - What a kernel in PTX may do --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "subarch/PTX/Kernels.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/SetVector.h"

using namespace llvm;
using namespace subarch;

/// The registers that some instruction reads.
static DenseSet<StringRef> registersRead(const ptx::Function &F) {
  DenseSet<StringRef> Read;
  for (const ptx::Instruction &I : F.Body)
    for (StringRef Operand : I.sources())
      for (StringRef Name : ptx::namesIn(Operand))
        Read.insert(Name);
  return Read;
}

/// Whether \p I can see a write that another block makes during the launch, or
/// lets the plain loads around it do so.
static bool mayPoll(const ptx::Instruction &I,
                    const DenseSet<StringRef> &Read) {
  if (I.has({"shared::cluster", "cluster"}))
    return true;
  if (I.has({"shared", "local", "param", "cta"}))
    return false;
  // nvcc keeps the result of every atomic, even one that nothing reads.
  if (I.is({"atom"}))
    return any_of(ptx::namesIn(I.result()),
                  [&](StringRef Name) { return Read.contains(Name); });
  return I.is({"nanosleep", "membar", "fence", "multimem"}) ||
         (I.is({"ld"}) &&
          I.has({"volatile", "relaxed", "acquire", "mmio", "cv", "cg"}));
}

Effects ptx::effectsOf(const Module &M, const Function &Kernel,
                       bool IsRelocatable) {
  Effects Found;
  // A function, and whether it may run again and again. A call from a device
  // function may be recursion.
  SetVector<std::pair<const Function *, unsigned>> Reached;
  Reached.insert({&Kernel, false});
  for (size_t Next = 0; Next < Reached.size(); ++Next) {
    auto [F, Repeats] = Reached[Next];
    DenseSet<StringRef> Read = registersRead(*F);
    for (const Instruction &I : F->Body) {
      if (mayPoll(I, Read))
        Found.Kinds |=
            Effects::Polls | (Repeats || I.IsInLoop ? Effects::Waits : 0U);
      if (!I.is({"call"}) ||
          is_contained({"vprintf", "malloc", "free", "__assertfail"},
                       calleeOf(I)))
        continue;
      const Function *Callee = M.find(calleeOf(I));
      bool IsUndefined = Callee && Callee->Brace.empty();
      Found.Kinds |= Effects::CallsLinkable;
      if (IsUndefined)
        Found.Kinds |= Effects::CallsUndefined;
      if (!Callee || IsUndefined || (IsRelocatable && Callee->IsWeak))
        Found.Kinds |= Effects::CallsUnknown;
      if (Callee)
        Reached.insert({Callee, I.IsInLoop || F != &Kernel});
    }
  }
  return Found;
}
