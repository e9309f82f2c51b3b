//===- Specializer.h - Copies and hooks under nvcc --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_LIB_BACKEND_NVCC_SPECIALIZER_H
#define SUBARCH_LIB_BACKEND_NVCC_SPECIALIZER_H

#include "Backend/Clang/DriverContext.h"
#include "StubFile.h"
#include "subarch/Model/SourceRecord.h"
#include "subarch/PTX/Module.h"

namespace subarch::nvcc {

/// Whether the command asks for guards, or for recording.
inline bool wantsGuards(const DriverOptions &Own) {
  return Own.bounds() == BoundsLevel::Specialized && Own.MaxCopies;
}
inline bool wantsHooks(const DriverOptions &Own) {
  return wantsGuards(Own) || Own.ProfileGenerate;
}

/// The host's side of copies and profiles. It needs only nvcc's own files, and
/// does more for the kernels that clang has read.
class Specializer {
public:
  /// An error says why the source can have neither.
  static llvm::Expected<Specializer> create(const DriverContext &Context,
                                            const SourceSteps &Source);

  /// \p Read is clang's declaration of \p Kernel, under clang's symbol, or
  /// null.
  void describe(const ptx::Function &Kernel, const KernelDeclaration *Read);
  /// Gives each described kernel an entry in \p Host, with the copies to try.
  /// A new entry has no proof for \p Cause.
  llvm::Error propose(std::vector<KernelEntry> &Host, const Obstacle &Cause);
  /// Edits nvcc's files for the host.
  llvm::Error write(const Plan &Agreed);

private:
  Specializer(const DriverContext &Context, const SourceSteps &Source,
              StubFile Stubs);

  std::string copyName(llvm::StringRef Symbol, size_t Number) const;

  const DriverContext *Context;
  const SourceSteps *Source;
  StubFile Stubs;
  /// In the order of the stubs.
  ForeignSource Hooked;
  /// Differs from that of any other compile in a program.
  uint64_t Identity = 0;
  llvm::StringMap<size_t> Indices;
  llvm::StringMap<const ptx::Function *> Code;
};

} // namespace subarch::nvcc

#endif // SUBARCH_LIB_BACKEND_NVCC_SPECIALIZER_H
