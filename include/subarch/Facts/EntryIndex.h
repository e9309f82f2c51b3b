//===- EntryIndex.h - Finds a kernel's entries by name ----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_FACTS_ENTRYINDEX_H
#define SUBARCH_FACTS_ENTRYINDEX_H

#include "subarch/Facts/FactsFile.h"
#include "llvm/ADT/SmallSet.h"
#include <deque>

namespace subarch {

/// The entries of facts files that concern a module's kernels. An entry names a
/// kernel by symbol, by signature, or by qualified name with or without
/// template arguments. The host's entries match only by symbol, since a proof
/// is about one kernel.
class EntryIndex {
public:
  struct Entry {
    KernelEntry Kernel;
    llvm::StringRef Path;
  };

  explicit EntryIndex(std::vector<std::string> Symbols);

  /// Has add() look for the kernels in \p FromHost that another file defines.
  void watch(llvm::ArrayRef<KernelEntry> FromHost);

  /// \p Path must outlive the index. It is "" for what a host job found, which
  /// need not match.
  void add(KernelEntry &&Kernel, llvm::StringRef Path);

  llvm::SmallVector<const Entry *, 1> match(llvm::StringRef Symbol) const {
    return Matches.lookup(Symbol);
  }

  /// A message for each entry that matches no kernel.
  std::vector<std::string> unmatched() const;
  /// Only for names that resemble a kernel with no entry of its own.
  std::vector<std::string> misspelled() const;
  /// The path and name of the first few entries that match nothing.
  std::vector<std::pair<llvm::StringRef, std::string>> Unmatched;

  /// Kernels that this file launches and another defines.
  std::vector<KernelEntry> Elsewhere;
  /// What facts files declare of those, by symbol.
  llvm::StringMap<std::vector<Entry>> DeclaredElsewhere;

private:
  void addName(llvm::StringRef Name, llvm::StringRef Symbol);
  void addSourceNames();

  std::vector<std::string> Kernels;
  llvm::StringMap<llvm::SmallVector<llvm::StringRef, 1>> ByName;
  bool HasSourceNames = false;
  llvm::StringMap<llvm::SmallSet<std::string, 1>> SymbolsElsewhere;

  std::deque<Entry> Entries;
  llvm::StringMap<llvm::SmallVector<const Entry *, 1>> Matches;
  size_t UnmatchedCount = 0;
};

} // namespace subarch

#endif // SUBARCH_FACTS_ENTRYINDEX_H
