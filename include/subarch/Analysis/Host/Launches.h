//===- Launches.h - Launch facts from host IR -------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// docs/user/proofs.md gives the rules.
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_ANALYSIS_HOST_LAUNCHES_H
#define SUBARCH_ANALYSIS_HOST_LAUNCHES_H

#include "subarch/Analysis/Host/HostKernels.h"
#include "subarch/Analysis/Host/ProgramInputs.h"
#include "subarch/Facts/FactsFile.h"

namespace subarch {

struct ProofOptions {
  /// The user's word that kernels are launched only from their own file.
  bool WholeProgram = false;
  /// Whether the stubs of implicit instantiations may be made internal.
  bool PrivateTemplates = false;
  /// How many specialized copies to propose for each kernel.
  unsigned MaxCopies = 0;
  /// A profile or a folder of them, to propose copies from.
  std::string ProfilePath;
  /// Whether facts are declared, so that any size in sight is worth listing.
  bool ChecksFacts = false;
  /// Whether device code is linked with other files', as under -fgpu-rdc.
  bool IsRelocatable = false;
  /// The rest of the program, if the module is its only source.
  std::optional<ProgramInputs> Program = std::nullopt;
  /// Whether the kernels' arguments are of no interest.
  bool SizesOnly = false;
};

/// Finds every launch in \p M, and which kernels have no others. The module is
/// unchanged: an entry with NeedsPrivateStub holds only once its stub is
/// internal.
llvm::Expected<FactsFile> findLaunches(const llvm::Module &M,
                                       const ProofOptions &Options);

} // namespace subarch

#endif // SUBARCH_ANALYSIS_HOST_LAUNCHES_H
