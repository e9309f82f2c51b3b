//===- Passes.h - The host's side of a proof --------------------*- C++ -*-===//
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
  /// be. Otherwise that is left to FinishStubsPass.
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

/// Brings stubs into line with what the device jobs confirmed: makes them
/// internal, as it does the exported ones under \p WholeProgram, and guards
/// them.
class FinishStubsPass : public llvm::PassInfoMixin<FinishStubsPass> {
public:
  FinishStubsPass(std::string Launches, std::vector<std::string> Confirmations,
                  bool WholeProgram)
      : Launches(std::move(Launches)), Confirmations(std::move(Confirmations)),
        WholeProgram(WholeProgram) {}
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
  static bool isRequired() { return true; }

private:
  llvm::Error finish(llvm::Module &M) const;

  std::string Launches;
  std::vector<std::string> Confirmations;
  bool WholeProgram;
};

/// Makes each stub report its launches to the recorder.
class RecordLaunchesPass : public llvm::PassInfoMixin<RecordLaunchesPass> {
public:
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
  static bool isRequired() { return true; }
};

} // namespace subarch

#endif // SUBARCH_TRANSFORMS_HOST_PASSES_H
