//===- DryRun.h - The steps that nvcc means to take -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Subarch reads nvcc's steps and not its options, which change with each
// release.
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_LIB_BACKEND_NVCC_DRYRUN_H
#define SUBARCH_LIB_BACKEND_NVCC_DRYRUN_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include <map>
#include <vector>

namespace subarch::nvcc {

using Words = std::vector<std::string>;

/// What a command prints on standard output.
llvm::Expected<std::string> outputOf(const Words &Command);

/// The words, quoted for a shell where they need it.
std::string forShell(llvm::ArrayRef<std::string> Command);

/// Splits at blanks, and obeys quotes and backslashes.
Words splitWords(llvm::StringRef Line);
/// The value of `Flag=VALUE` or `Flag VALUE`, or "".
llvm::StringRef valueIn(const Words &Command, llvm::StringRef Flag);
/// \p Text without the process number in nvcc's temporary names, so that it is
/// the same in every run of a command.
std::string withoutProcess(llvm::StringRef Text);

/// \p Path with the process number that \p Other has, if both have one.
std::string withProcessOf(llvm::StringRef Path, llvm::StringRef Other);

/// One run of ptxas.
struct Assembly {
  /// Such as "sm_90", or "compute_90" if it only checks the PTX.
  std::string Target;
  std::string PTX;
  Words Command;

  /// Such as "sm_90", in either case.
  std::string processor() const {
    return "sm_" + llvm::StringRef(Target).split('_').second.str();
  }
};

/// What nvcc does for one CUDA source.
struct SourceSteps {
  std::string Path;
  /// The command of cicc, which has the flags for the language and for
  /// messages.
  Words Front;
  /// Empty if the output has no host code.
  Words HostPreprocessor;
  /// Whether the shell would change that command, as it does `$HOME`.
  bool IsExpanded = false;
  Words PTXFiles;
  std::vector<Assembly> Assemblies;
  bool HasFatbinary = false;
  /// The host's object, or "".
  std::string Object;
  /// The command that compiles that object from HostCode, which includes
  /// StubFile.
  Words HostCompiler;
  std::string HostCode, StubFile;
  /// Whether cudafe++ runs after fatbinary, as it does before CUDA 12.8.
  bool HasLateHostCode = false;

  bool isRelocatable() const { return llvm::is_contained(Front, "--device-c"); }

  /// Whether \p Word names one of its PTX files, or what is made of one.
  bool isNamedBy(llvm::StringRef Word) const;
};

struct DryRun {
  /// \p Text is what `nvcc --dryrun` has printed.
  explicit DryRun(llvm::StringRef Text);

  llvm::StringRef variable(const char *Name) const {
    auto Found = Variables.find(Name);
    return Found == Variables.end() ? llvm::StringRef() : Found->second;
  }

  /// The last value that nvcc gives each variable of its profile.
  std::map<std::string, std::string> Variables;
  std::vector<Words> Steps;
  std::vector<SourceSteps> Sources;
  /// The files of dependencies that it writes.
  Words DependencyFiles;
};

} // namespace subarch::nvcc

#endif // SUBARCH_LIB_BACKEND_NVCC_DRYRUN_H
