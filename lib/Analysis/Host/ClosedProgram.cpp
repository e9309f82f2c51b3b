//===- ClosedProgram.cpp - The only source of a program -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ClosedProgram.h"
#include "subarch/Analysis/Host/Graphs.h"
#include "subarch/Compat.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace subarch;

/// The runtimes of C and C++ are not read. They may call a function with a name
/// from C, an operator new or delete, or what is in their own namespaces.
static bool isBeyondRuntimes(StringRef Symbol) {
  if (!Symbol.consume_front("_Z"))
    return false;
  Symbol = Symbol.ltrim("NKZ");
  return !Symbol.empty() && isDigit(Symbol.front()) &&
         !Symbol.drop_while(isDigit).starts_with("__");
}

static void eraseWords(StringRef Assembly, StringSet<> &Symbols) {
  auto IsLetter = [](char C) { return isAlnum(C) || C == '_'; };
  while (!(Assembly = Assembly.drop_until(IsLetter)).empty()) {
    Symbols.erase(Assembly.take_while(IsLetter));
    Assembly = Assembly.drop_while(IsLetter);
  }
}

ClosedProgram subarch::closeProgram(Module &M, ArrayRef<HostKernel> Kernels,
                                    const ProgramInputs &Others,
                                    bool IsRelocatable) {
  // #pragma comment(lib) adds inputs.
  if (NamedMDNode *More = M.getNamedMetadata("llvm.dependent-libraries");
      More && More->getNumOperands())
    return {};

  StringSet<> Symbols;
  DenseSet<const Function *> Stubs;
  for (const HostKernel &K : Kernels) {
    Stubs.insert(K.Stub);
    Symbols.insert(K.Stub->getName());
    Symbols.insert(K.Handle->getName());
    // This is what nvcc calls the stub.
    Symbols.insert(K.DeviceName);
  }
  for (const Function &F : M)
    if (!F.isDeclarationForLinker() && !F.isInterposable() &&
        isBeyondRuntimes(F.getName()))
      Symbols.insert(F.getName());
  eraseWords(compat::moduleAssembly(M), Symbols);
  for (const Function &F : M)
    for (const Instruction &I : instructions(F))
      if (auto *Call = dyn_cast<CallBase>(&I); Call && Call->isInlineAsm())
        eraseWords(cast<InlineAsm>(Call->getCalledOperand())->getAsmString(),
                   Symbols);
  LinkedSymbols Linked =
      readLinkedSymbols(Others, std::move(Symbols), IsRelocatable);
  Symbols = std::move(Linked.Unnamed);

  for (Function &F : M)
    if (!Stubs.contains(&F) && Symbols.contains(F.getName()) &&
        !F.hasSection()) {
      F.setLinkage(GlobalValue::InternalLinkage);
      F.setComdat(nullptr);
    }
  for (const HostKernel &K : Kernels)
    if (K.Stub->isDeclarationForLinker() ||
        !Symbols.contains(K.Stub->getName()) ||
        !Symbols.contains(K.Handle->getName()) ||
        !Symbols.contains(K.DeviceName))
      Stubs.erase(K.Stub);
  return {Stubs, Linked.GraphEdit,
          Linked.IsComplete && !findUse(M, mayLoadCode)};
}
