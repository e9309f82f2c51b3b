//===- Compiler.h - One command of a project's build ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_LIB_SCAN_COMPILER_H
#define SUBARCH_LIB_SCAN_COMPILER_H

#include "Backend/Clang/DriverContext.h"
#include "Database.h"

namespace subarch::scan {

/// Gives the path that stands in for a file or folder.
using PathMap = llvm::function_ref<std::string(llvm::StringRef)>;

/// Makes other commands of it, which write nothing but the file that they are
/// given. All of this needs the command's folder to be the current one.
class Compiler {
public:
  static llvm::Expected<std::unique_ptr<Compiler>>
  create(const CompileCommand &Command, const Installation &Tree);
  virtual ~Compiler() = default;

  /// For subarch-clang++: all but the phase and the output.
  virtual Words forSubarch(const TargetList &Targets, PathMap Map) const = 0;
  /// The project's own compiler writes the machine code for \p T.
  virtual llvm::Expected<Words>
  forImage(const Target &T, llvm::StringRef Output, PathMap Map) const = 0;
  /// It writes an unoptimized object of a source that has no GPU code.
  /// Its dependencies go beside that, with the ending ".d".
  virtual llvm::Expected<Words> forObject(llvm::StringRef Output) const = 0;

  /// A driver of Subarch's that runs the project's compiler leaves its record
  /// in the folder \p Output. It is empty if forSubarch() serves for that.
  virtual llvm::Expected<Words> forRecord(const Target &,
                                          llvm::StringRef /*Output*/) const {
    return Words();
  }

  /// Such as "nvcc".
  std::string Name;
  TargetList Targets;
  /// Those that it names besides.
  Words UnknownTargets;
  bool NamesTargets = true;
  bool IsDeviceOnly = false;
  /// Whether it is one of Subarch's drivers.
  bool IsSubarch = false;
  bool IsRelocatable = false;
  /// Why it cannot give the figures of machine code, or "".
  std::string WhyNoFigures;
  /// The compiler whose macros the source sees in place of clang's, or "".
  std::string Preprocessor;

private:
  /// Sets the members above from the command.
  virtual llvm::Error read() = 0;
};

enum class Language { GPU, Host, Other };

/// Leaves the command's folder as the current one.
Language languageOf(const CompileCommand &Command);

// For the two kinds of compiler.

std::unique_ptr<Compiler> createNVCCCommand(const CompileCommand &Command,
                                            const Installation &Tree);
std::unique_ptr<Compiler> createClangCommand(const CompileCommand &Command,
                                             const Installation &Tree);
/// Kokkos's nvcc_wrapper compiles C++ as CUDA, and may stand behind a launcher.
bool isForNVCCWrapper(const CompileCommand &Command);
Language languageForNVCC(const CompileCommand &Command);
Language languageForClang(const CompileCommand &Command);
/// GCC's or clang's flags, without those that write files.
Words quietFlags(llvm::ArrayRef<ClangArg> Arguments, PathMap Map);
/// The compiler's path, or "" if it is not installed.
std::string findProgram(const CompileCommand &Command);

inline constexpr const char *LeavesCodeToLink =
    "device LTO leaves machine code to the link";

inline std::string samePath(llvm::StringRef Path) { return Path.str(); }

} // namespace subarch::scan

#endif // SUBARCH_LIB_SCAN_COMPILER_H
