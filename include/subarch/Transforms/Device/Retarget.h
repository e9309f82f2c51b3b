//===- Retarget.h - Label IR with a target ----------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//   opt -load-pass-plugin=libSubarch.so -passes='subarch-target<gfx90a>'
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_TRANSFORMS_DEVICE_RETARGET_H
#define SUBARCH_TRANSFORMS_DEVICE_RETARGET_H

#include "subarch/Arch/Target.h"
#include "llvm/IR/PassManager.h"

namespace subarch {

/// Sets the triple, data layout, cpu and features. It ports nothing, and
/// refuses IR that would need porting.
class RetargetPass : public llvm::PassInfoMixin<RetargetPass> {
public:
  explicit RetargetPass(const Target &To) : To(To) {}
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
  static bool isRequired() { return true; }

private:
  Target To;
};

} // namespace subarch

#endif // SUBARCH_TRANSFORMS_DEVICE_RETARGET_H
