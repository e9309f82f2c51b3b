//===- Passes.h - The host's side of a proof --------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//   opt -load-pass-plugin=libSubarch.so -passes='subarch-launches<out=k.json>'
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_TRANSFORMS_HOST_PASSES_H
#define SUBARCH_TRANSFORMS_HOST_PASSES_H

#include "subarch/Analysis/Host/Launches.h"
#include "llvm/IR/PassManager.h"

namespace subarch {

/// Writes the launches of a host module as a facts file.
class LaunchesPass : public llvm::PassInfoMixin<LaunchesPass> {
public:
  /// It makes the stubs internal that its facts need to be.
  LaunchesPass(std::string Output, ProofOptions Options)
      : Output(std::move(Output)), Options(std::move(Options)) {}
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
  static bool isRequired() { return true; }

private:
  std::string Output;
  ProofOptions Options;
};

/// subarch-private-stubs. Makes the stubs internal that a plan
/// needs to be, and under \p WholeProgram those that no linker could share.
class PrivateStubsPass : public llvm::PassInfoMixin<PrivateStubsPass> {
public:
  PrivateStubsPass(std::string PlanPath, bool WholeProgram)
      : PlanPath(std::move(PlanPath)), WholeProgram(WholeProgram) {}
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
  static bool isRequired() { return true; }

private:
  std::string PlanPath;
  bool WholeProgram;
};

/// subarch-guards. Lets launches reach the copies that a plan lists.
class GuardsPass : public llvm::PassInfoMixin<GuardsPass> {
public:
  /// With \p GuardsAll, it does so even if only other files can have copies.
  GuardsPass(std::string PlanPath, bool GuardsAll)
      : PlanPath(std::move(PlanPath)), GuardsAll(GuardsAll) {}
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
  static bool isRequired() { return true; }

private:
  std::string PlanPath;
  bool GuardsAll;
};

/// subarch-record. Makes each launch report itself to the recorder.
class RecordLaunchesPass : public llvm::PassInfoMixin<RecordLaunchesPass> {
public:
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
  static bool isRequired() { return true; }
};

} // namespace subarch

#endif // SUBARCH_TRANSFORMS_HOST_PASSES_H
