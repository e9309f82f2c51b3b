//===- FactsFile.h - Launch facts as JSON -----------------------*- C++ -*-===//
//
// docs/facts-file.md describes the format.
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_FACTS_FACTSFILE_H
#define SUBARCH_FACTS_FACTSFILE_H

#include "subarch/Facts/LaunchFacts.h"
#include "llvm/Support/Error.h"
#include <vector>

namespace subarch {

struct KernelEntry {
  /// A mangled or a source name.
  std::string Name;
  LaunchFacts Declared;
};

struct FactsFile {
  static constexpr int Version = 1;

  std::vector<KernelEntry> Kernels;

  /// Errors start with \p Path, and go on with a line or the path to a value.
  static llvm::Expected<FactsFile> read(llvm::StringRef Path);
  static llvm::Expected<FactsFile> parse(llvm::StringRef Text,
                                         llvm::StringRef Path);
};

} // namespace subarch

#endif // SUBARCH_FACTS_FACTSFILE_H
