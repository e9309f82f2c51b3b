//===- ClangSession.h - One run of clang's driver library -------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_LIB_BACKEND_CLANG_CLANGSESSION_H
#define SUBARCH_LIB_BACKEND_CLANG_CLANGSESSION_H

#include "Steps.h"
#include "clang/Driver/Compilation.h"
#include "clang/Driver/Driver.h"

namespace subarch {

std::vector<const char *> argumentVector(const std::string &Program,
                                         llvm::ArrayRef<std::string> Words);

/// \p Given does not start with the program.
llvm::Expected<CommandLine> parseForClang(llvm::ArrayRef<std::string> Given);

/// Returns the status of \p Command, whose first word is the program.
llvm::Expected<int>
runProgram(llvm::ArrayRef<std::string> Command,
           llvm::ArrayRef<std::optional<llvm::StringRef>> Redirects = {});

/// Replaces this process, or fails.
llvm::Error becomeProgram(const std::string &Program,
                          llvm::ArrayRef<std::string> Words);

/// Asks clang's own search, so that the answer is the one that it will use.
Toolkits findToolkits(const DriverContext &Context);

/// What subarch-clang++ would know, given these words.
llvm::Expected<DriverContext> contextFor(llvm::ArrayRef<std::string> Given,
                                         const Installation &Tree);

/// Builds the jobs for a command line, as the real clang would.
class ClangSession {
public:
  enum Mode { Report, Quiet };

  /// \p Words must outlive the session.
  ClangSession(const DriverContext &Context, llvm::ArrayRef<std::string> Words,
               Mode Diagnostics);

  clang::driver::Compilation *compilation() { return Jobs.get(); }
  bool hasErrors() const {
    return Jobs->containsError() || Engine.hasErrorOccurred();
  }
  /// Runs the jobs, or prints them under -###, and returns clang's status.
  int run();
  /// The files that it writes, without any stream.
  std::vector<std::string> outputs() const;

private:
  std::vector<const char *> Argv;
  compat::DiagnosticOptionsOwner Options;
  clang::DiagnosticsEngine Engine;
  clang::driver::Driver Driver;
  std::unique_ptr<clang::driver::Compilation> Jobs;
};

} // namespace subarch

#endif // SUBARCH_LIB_BACKEND_CLANG_CLANGSESSION_H
