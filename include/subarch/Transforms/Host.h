//===- Host.h - The host's side of a proof ----------------------*- C++ -*-===//
//
//   opt -load-pass-plugin=libSubarch.so -passes='subarch-launches<out=k.json>'
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_TRANSFORMS_HOST_H
#define SUBARCH_TRANSFORMS_HOST_H

#include "subarch/Analysis/Launches.h"
#include "llvm/IR/PassManager.h"

namespace subarch {

/// Writes the launches of a host module as a facts file.
class LaunchesPass : public llvm::PassInfoMixin<LaunchesPass> {
public:
  /// With \p MakePrivate, it makes the stubs internal that its facts need to
  /// be. Otherwise that is left to PrivateStubsPass.
  LaunchesPass(std::string Output, ProofOptions Options, bool MakePrivate)
      : Output(std::move(Output)), Options(Options), MakePrivate(MakePrivate) {}
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
  static bool isRequired() { return true; }

private:
  std::string Output;
  ProofOptions Options;
  bool MakePrivate;
};

/// Makes stubs internal: those that device jobs have listed, one device symbol
/// a line, and under \p WholeProgram the exported ones.
class PrivateStubsPass : public llvm::PassInfoMixin<PrivateStubsPass> {
public:
  PrivateStubsPass(std::vector<std::string> Lists, bool WholeProgram)
      : Lists(std::move(Lists)), WholeProgram(WholeProgram) {}
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
  static bool isRequired() { return true; }

private:
  std::vector<std::string> Lists;
  bool WholeProgram;
};

} // namespace subarch

#endif // SUBARCH_TRANSFORMS_HOST_H
