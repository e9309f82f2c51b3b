//===- Confirmation.h - A device job's answer -------------------*- C++ -*-===//

#ifndef SUBARCH_TRANSFORMS_CONFIRMATION_H
#define SUBARCH_TRANSFORMS_CONFIRMATION_H

#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Error.h"

namespace subarch {

/// What a device job did with the host's findings, and the host must match.
struct Confirmation {
  /// The kernels whose facts hold only with an internal stub.
  llvm::StringSet<> PrivateStubs;
  /// The kernels that may not have one.
  llvm::StringSet<> SharedStubs;
  /// The copies that exist, with the dynamic shared memory that each can have.
  llvm::StringMap<uint32_t> Copies;

  llvm::Error write(llvm::StringRef Path) const;
  /// Keeps the stubs that any job needs, and the copies that all jobs made.
  /// Fails if one job needs a stub that another refuses.
  static llvm::Expected<Confirmation> read(llvm::ArrayRef<std::string> Paths);
};

} // namespace subarch

#endif // SUBARCH_TRANSFORMS_CONFIRMATION_H
