//===- KernelNames.h - Finds a kernel's entries by name ---------*- C++ -*-===//

#ifndef SUBARCH_LIB_TRANSFORMS_KERNELNAMES_H
#define SUBARCH_LIB_TRANSFORMS_KERNELNAMES_H

#include "subarch/Facts/FactsFile.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/IR/Function.h"

namespace subarch {

/// The entries of facts files, by every name that may stand for a kernel.
class EntryIndex {
public:
  struct Entry {
    KernelEntry Kernel;
    std::string Path;
    bool IsUsers;
    bool Matched = false;
  };

  /// Only the entries of a user's file are expected to match.
  llvm::Error load(const std::string &Path, bool IsUsers);

  /// The entries that name \p Kernel: by symbol, by signature, or by qualified
  /// name with or without template arguments. The host's entries match only by
  /// symbol, since a proof is about one kernel.
  llvm::SmallVector<const Entry *, 1> match(const llvm::Function &Kernel);

  void warnOfUnmatched(llvm::LLVMContext &Context,
                       llvm::ArrayRef<llvm::Function *> Kernels) const;
  std::vector<const KernelEntry *> unmatchedFromHost() const;

private:
  std::vector<Entry> Entries;
  llvm::StringMap<llvm::SmallVector<size_t, 1>> ByName;
  bool HasSourceNames = false;
};

} // namespace subarch

#endif // SUBARCH_LIB_TRANSFORMS_KERNELNAMES_H
