//===- CommandLine.h - The driver's view of its arguments -------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_LIB_COMMAND_COMMANDLINE_H
#define SUBARCH_LIB_COMMAND_COMMANDLINE_H

#include "subarch/Arch/NVCCFlags.h"
#include "subarch/Arch/Names.h"
#include "subarch/Compat.h"
#include "subarch/Support/Files.h"
#include "clang/Driver/Types.h"
#include "llvm/Option/Option.h"

namespace subarch {

namespace options = compat::options;

enum class BoundsLevel { Off, Declared, Inferred, Specialized };

/// Device IR to compile in place of what a source yields.
struct EditedIR {
  std::string Path;
  Target For;
  /// The source that it came from, as that command named it.
  std::string Source;
};

/// What Subarch's own flags ask for.
struct DriverOptions {
  std::optional<BoundsLevel> Level;
  std::vector<std::string> FactsFiles;
  bool Freestanding = false;
  bool HardwareBound = false;
  bool WholeProgram = false;
  /// Unless a flag says, it goes with WholeProgram.
  std::optional<bool> PrivateTemplates;
  bool Check = false;
  unsigned MaxCopies = 2;
  /// How many targets to build at a time.
  unsigned Jobs = 1;
  /// The report's file, or "" for standard output.
  std::optional<std::string> Report;
  bool ProfileGenerate = false;
  std::string ProfilePath;
  /// The files in it.
  std::vector<std::string> Profiles;
  std::vector<EditedIR> DeviceIR;
  /// What LinkWordFlag gave.
  std::vector<std::string> LinkWords;

  /// The files that the output depends on, besides the source's. A folder of
  /// profiles is among them, since it can gain files.
  std::vector<std::string> dependencies() const;
  BoundsLevel bounds() const {
    return Level.value_or(ProfilePath.empty() ? BoundsLevel::Inferred
                                              : BoundsLevel::Specialized);
  }
};

/// One of clang's arguments, with the words that spelled it.
struct ClangArg {
  llvm::opt::Option Option;
  std::string Value;
  std::vector<std::string> Words;
  /// For an input: its type, and whether -x gave it.
  clang::driver::types::ID Type = clang::driver::types::TY_INVALID;
  bool TypeIsExplicit = false;

  bool is(options::ID ID) const { return Option.matches(ID); }
};

class CommandLine {
public:
  /// \p Words has no program name, and its response files are expanded.
  static llvm::Expected<CommandLine> parse(llvm::ArrayRef<const char *> Words);

  bool namesTargets() const { return !TargetFlags.empty(); }
  /// Fills Targets.
  llvm::Error resolveTargets(const NameOptions &Options);

  /// The last argument that is one of these options.
  const ClangArg *last(std::initializer_list<options::ID> IDs) const;
  template <typename... IDs> bool has(IDs... Options) const {
    return last({Options...});
  }
  /// The words of all of clang's arguments.
  std::vector<std::string> words() const;

  DriverOptions Own;
  /// The flags behind Own.
  std::vector<std::string> OwnWords;
  /// Every argument but Subarch's own.
  std::vector<ClangArg> Arguments;
  struct TargetFlag {
    /// NVCC stands where the last of nvcc's flags did.
    enum { Add, Remove, NVCC } Action;
    std::string Names;
  };
  std::vector<TargetFlag> TargetFlags;
  NVCCFlags NVCC;
  /// From all the flags that name targets, clang's included.
  TargetList Targets;
  /// Whether a flag of Subarch's named targets.
  bool HasOwnTargets = false;
  /// Whether --offload-arch has a value that only clang can resolve.
  bool HasClangTargets = false;
};

} // namespace subarch

#endif // SUBARCH_LIB_COMMAND_COMMANDLINE_H
