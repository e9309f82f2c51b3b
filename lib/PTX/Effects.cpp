//===- Effects.cpp - What a kernel in PTX may do --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Constants.h"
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

static bool usesClusters(const ptx::Instruction &I) {
  return I.is({"mapa", "getctarank", "clusterlaunchcontrol"}) ||
         I.has({"shared::cluster", "cluster"}) ||
         any_of(I.sources(), [](StringRef Operand) {
           return Operand.starts_with("%") && Operand.contains("cluster");
         });
}

/// Only the kernel's own reads are ever replaced.
static void addReads(const ptx::Function &Kernel, DeviceKernel &Record) {
  StringSet<> Named;
  for (const ptx::Instruction &I : Kernel.Body) {
    if (std::optional<LaunchRead> Read = ptx::sizeReadBy(I))
      Record.Reads.push_back(*Read);
    for (StringRef Operand : I.sources())
      for (StringRef Name : ptx::namesIn(Operand))
        Named.insert(Name);
  }
  using Parameter = DeviceKernel::Parameter;
  for (const ptx::Parameter &P : Kernel.Parameters)
    Record.Parameters.push_back({P.IsAggregate ? Parameter::Aggregate
                                 : P.Bits      ? Parameter::Integer
                                               : Parameter::Other,
                                 Named.contains(P.Name)});
}

void ptx::readKernel(const Module &M, const Function &Kernel,
                     bool IsRelocatable, DeviceKernel &Record) {
  addReads(Kernel, Record);
  Record.IsAddressTaken = M.Mentioned.contains(Kernel.Name);
  Effects &Found = Record.Code;
  if (Kernel.DefinesState)
    Found.Kinds |= Effects::DefinesSymbol;
  StringSet<> Seen;
  auto Use = [&](StringRef Name) {
    if (Name.starts_with("%") || !Seen.insert(Name).second)
      return;
    Variable V = M.Variables.lookup(Name);
    Record.StaticShared += V.SharedBytes;
    if (V.HasState || M.find(Name))
      Found.Kinds |= Effects::UsesImage;
  };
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
      if (usesClusters(I))
        Found.Kinds |= Effects::UsesClusters;
      if (!I.is({"call"}))
        for (StringRef Operand : I.Operands)
          for_each(namesIn(Operand), Use);
      if (!I.is({"call"}) || Effects::isService(calleeOf(I)))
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
}
