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
  /// With \p MakePrivate, it makes the stubs internal that its facts need to
  /// be. Otherwise that is left to PrivateStubsPass.
  LaunchesPass(std::string Output, ProofOptions Options, bool MakePrivate)
      : Output(std::move(Output)), Options(std::move(Options)),
        MakePrivate(MakePrivate) {}
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
  static bool isRequired() { return true; }

private:
  std::string Output;
  ProofOptions Options;
  bool MakePrivate;
};

/// subarch-private-stubs. Makes the stubs internal that a device job's answer
/// needs to be, and under \p WholeProgram those that no linker could share.
class PrivateStubsPass : public llvm::PassInfoMixin<PrivateStubsPass> {
public:
  PrivateStubsPass(std::vector<std::string> Answers, bool WholeProgram)
      : Answers(std::move(Answers)), WholeProgram(WholeProgram) {}
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
  static bool isRequired() { return true; }

private:
  std::vector<std::string> Answers;
  bool WholeProgram;
};

/// subarch-guards. Lets launches reach the copies that all the answers list.
class GuardsPass : public llvm::PassInfoMixin<GuardsPass> {
public:
  /// With \p GuardsAll, it does so even if only other files can have copies.
  explicit GuardsPass(std::vector<std::string> Answers, bool GuardsAll = false)
      : Answers(std::move(Answers)), GuardsAll(GuardsAll) {}
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
  static bool isRequired() { return true; }

private:
  std::vector<std::string> Answers;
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
