//===- Database.h - A compilation database ----------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_LIB_SCAN_DATABASE_H
#define SUBARCH_LIB_SCAN_DATABASE_H

#include "llvm/Support/Error.h"
#include <vector>

namespace subarch::scan {

using Words = std::vector<std::string>;

struct CompileCommand {
  /// Both are absolute.
  std::string Folder;
  std::string Source;
  /// The compiler, without any launcher such as ccache before it.
  std::string Program;
  Words Arguments;
};

/// \p Path is a compile_commands.json, or its folder. A command that is listed
/// twice is returned once.
llvm::Expected<std::vector<CompileCommand>> readDatabase(llvm::StringRef Path);

/// The file that readDatabase() reads.
std::string databaseFile(llvm::StringRef Path);

/// Whether \p Program is named like a compiler.
bool isCompiler(llvm::StringRef Program);

} // namespace subarch::scan

#endif // SUBARCH_LIB_SCAN_DATABASE_H
