//===- KeepIR.cpp - Puts optimized device IR in its image -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//   clang++ -fpass-plugin=libKeepIR.so -c k.cu
//
// The IR travels in a variable of the cubin or code object. So the stand-in runs
// the very IR that became the machine code whose registers it reads, however
// often the driver built the target.
//
//===----------------------------------------------------------------------===//

#include "KeptIR.h"
#include "subarch/Compat.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/Module.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"
#include SUBARCH_PASS_PLUGIN_H

using namespace llvm;

namespace {

struct KeepIRPass : PassInfoMixin<KeepIRPass> {
  PreservedAnalyses run(Module &M, ModuleAnalysisManager &) {
    Triple T(M.getTargetTriple());
    if (!T.isNVPTX() && !T.isAMDGCN())
      return PreservedAnalyses::all();
    std::string Bitcode;
    raw_string_ostream OS(Bitcode);
    WriteBitcodeToFile(M, OS);
    Constant *Bytes = ConstantDataArray::getString(
        M.getContext(),
        (standin::KeptIRMarker + Twine(Bitcode.size())).str() + ":" + Bitcode);
    constexpr unsigned GlobalMemory = 1;
    appendToUsed(M, new GlobalVariable(
                        M, Bytes->getType(), true, GlobalValue::WeakAnyLinkage,
                        Bytes, "stand_in_ir", nullptr,
                        GlobalValue::NotThreadLocal, GlobalMemory));
    return PreservedAnalyses::none();
  }
  static bool isRequired() { return true; }
};

} // namespace

extern "C" PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "KeepIR", "1", [](PassBuilder &PB) {
            // By then every plugin has registered, so this comes after theirs.
            PB.registerPipelineStartEPCallback([&PB](auto &, auto) {
              PB.registerOptimizerLastEPCallback(
                  [](ModulePassManager &Passes, auto...) {
                    Passes.addPass(KeepIRPass());
                  });
            });
          }};
}
