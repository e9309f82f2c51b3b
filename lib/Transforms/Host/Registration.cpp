//===- Registration.cpp - Tells the runtime of a kernel -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Registration.h"
#include "llvm/IR/IRBuilder.h"

using namespace llvm;
using namespace subarch;

static GlobalVariable *createName(Module &M, StringRef Name) {
  return IRBuilder<>(M.getContext()).CreateGlobalString(Name, "", 0, &M);
}

static void fillIn(CallBase &Registration, Constant *Handle, StringRef Name) {
  Constant *Text = createName(*Registration.getModule(), Name);
  Registration.setArgOperand(1, Handle);
  Registration.setArgOperand(2, Text);
  Registration.setArgOperand(3, Text);
}

/// Makes \p Entry like that of \p K, but for another handle and name.
static void fillIn(GlobalVariable &Entry, const HostKernel &K, Constant *Handle,
                   StringRef Name) {
  auto *Old = cast<ConstantStruct>(K.OffloadEntry->getInitializer());
  SmallVector<Constant *> Fields;
  for (Value *Field : Old->operands())
    Fields.push_back(cast<Constant>(Field));
  auto *At = find(Fields, K.Handle);
  GlobalVariable *Text = createName(*Entry.getParent(), Name);
  Text->setSection(cast<GlobalVariable>(At[1])->getSection());
  At[0] = Handle;
  At[1] = Text;
  Entry.setInitializer(ConstantStruct::get(Old->getType(), Fields));
  Entry.setName(".offloading.entry." + Name);
  K.Handle->removeDeadConstantUsers();
}

Constant *subarch::registerCopy(const HostKernel &K, StringRef Name) {
  Module &M = *K.Stub->getParent();
  auto *Pointer = PointerType::get(M.getContext(), 0);
  // Writable, so that no linker merges it with another.
  auto *Handle =
      new GlobalVariable(M, Pointer, false, GlobalValue::InternalLinkage,
                         Constant::getNullValue(Pointer), Name + ".handle");
  if (K.Registration) {
    auto *Call = cast<CallBase>(K.Registration->clone());
    Call->insertInto(K.Registration->getParent(),
                     K.Registration->getIterator());
    fillIn(*Call, Handle, Name);
    return Handle;
  }
  auto *Entry = new GlobalVariable(M, K.OffloadEntry->getValueType(), true,
                                   K.OffloadEntry->getLinkage(), nullptr);
  Entry->copyAttributesFrom(K.OffloadEntry);
  fillIn(*Entry, K, Handle, Name);
  return Handle;
}

void subarch::registerAs(const HostKernel &K, StringRef Name) {
  if (K.Registration) {
    auto *Old = cast<GlobalVariable>(K.Registration->getArgOperand(2));
    fillIn(*K.Registration, K.Handle, Name);
    if (Old->use_empty())
      Old->eraseFromParent();
  } else if (K.OffloadEntry) {
    fillIn(*K.OffloadEntry, K, K.Handle, Name);
  }
}
