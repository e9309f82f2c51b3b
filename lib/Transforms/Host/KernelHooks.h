//===- KernelHooks.h - Code that runs for a given kernel --------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A call of the runtime may get its kernel as a pointer, even from another
// file. So each executable or shared library has a hash table from handles to
// hooks, which its files fill as they register their kernels. A call that names
// its kernel runs the hook directly.
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_LIB_TRANSFORMS_HOST_KERNELHOOKS_H
#define SUBARCH_LIB_TRANSFORMS_HOST_KERNELHOOKS_H

#include "subarch/Analysis/Host/LaunchCall.h"
#include "llvm/ADT/DenseSet.h"

namespace subarch {

/// A hook returns a pointer. If several files have one for the same handle,
/// they run in turn until one returns something other than null.
class KernelHooks {
public:
  /// \p Name is the table's symbol. Objects of different releases may be linked
  /// together, so it must change if the table or \p Parameters do.
  KernelHooks(llvm::Module &M, llvm::ArrayRef<HostKernel> Kernels,
              llvm::StringRef Name, llvm::ArrayRef<llvm::Type *> Parameters);

  /// Adds a hook for \p K, and returns its empty first block.
  llvm::BasicBlock *add(const HostKernel &K);
  /// Lets \p Hook be found by \p Key, if other files can get hold of \p K.
  void list(const HostKernel &K, llvm::Constant *Key, llvm::Function *Hook);

  /// The calls of these kinds whose kernel may have a hook, but for cooperative
  /// launches.
  llvm::SmallVector<llvm::CallBase *>
  findCalls(llvm::ArrayRef<RuntimeCall> Kinds) const;
  /// Emits a run of the hooks for \p Handle.
  llvm::Value *run(llvm::IRBuilder<> &B, llvm::Value *Handle,
                   llvm::ArrayRef<llvm::Value *> Operands);

  bool mayHaveHook(llvm::Value *Handle) const;
  /// Code that is put before this runs once, after \p K is registered.
  llvm::Instruction *placeToInsert(const HostKernel &K);

private:
  llvm::Function *createFunction(llvm::FunctionType *Type,
                                 const llvm::Twine &Suffix);
  llvm::Value *createBucket(llvm::IRBuilder<> &B, llvm::Value *Handle);
  llvm::Function *inserter();
  llvm::Function *finder();

  llvm::Module &M;
  std::string Name;
  llvm::FunctionType *HookType;
  /// The next node, a handle and its hook.
  llvm::StructType *NodeType;
  /// By handle, the hook or null of each kernel that no other file defines.
  llvm::DenseMap<const llvm::Value *, llvm::Function *> Own;
  /// The handles that may be passed around as values.
  llvm::DenseSet<const llvm::Value *> Travelling;
  llvm::Function *Inserter = nullptr, *Finder = nullptr, *Start = nullptr;
};

/// The parameters of a hook for launches: the sizes, and the arguments' array.
/// The guards' hooks have one more.
llvm::SmallVector<llvm::Type *>
launchHookParameters(llvm::LLVMContext &Context);

/// In such a hook, emits a read of \p V as an i64.
llvm::Value *createLaunchValue(llvm::IRBuilder<> &B, const LaunchValue &V);

/// In such a hook, emits a return of null unless \p Condition holds.
void createReturnUnless(llvm::IRBuilder<> &B, llvm::Value *Condition);

} // namespace subarch

#endif // SUBARCH_LIB_TRANSFORMS_HOST_KERNELHOOKS_H
