//===- Build.h - What a command in nvcc's style asks for --------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_LIB_DRIVER_NVCC_BUILD_H
#define SUBARCH_LIB_DRIVER_NVCC_BUILD_H

#include "Arguments.h"
#include "Backend/Clang/DriverContext.h"

namespace subarch::nvcc {

/// In the order in which a build passes them. Of several, the first counts.
enum class Phase {
  Dependencies,
  Preprocess,
  PTX,
  Cubin,
  Fatbin,
  Compile,
  Library,
  DeviceLink,
  Link,
};

enum class FileKind { CUDA, C, CXX, PTX, DeviceImage, Object };

struct File {
  std::string Path;
  FileKind Kind;

  bool isSource() const {
    return Kind == FileKind::CUDA || Kind == FileKind::C ||
           Kind == FileKind::CXX;
  }
};

struct Toolkit {
  std::string Root;
  /// The lines of its own --version that name its release.
  std::string Release;
  unsigned Major = 0, Minor = 0, Patch = 0;

  std::string tool(llvm::StringRef Name) const {
    return Root + "/bin/" + Name.str();
  }
};

/// The arguments, checked and with their defaults.
struct Build {
  Arguments Args;
  DriverContext Context;
  Toolkit CUDA;
  /// subarch-clang++.
  std::string Driver;
  Phase Last = Phase::Link;
  std::vector<File> Inputs;
  TargetList Targets;
  bool IsRelocatable = false;
  /// Clang's words for -ccbin.
  Words HostLibrary;
  struct {
    Words CompileFlags;
    /// What a link gets for -fopenmp and -lgomp.
    std::string Library = "-fopenmp";
  } OpenMP;

  void warn(const llvm::Twine &Message) const;
};

/// The program that -ccbin or NVCC_CCBIN names.
std::string hostCompiler(const Arguments &Args, llvm::StringRef Default);

/// Sets B.CUDA and B.Context.SDK.
llvm::Error findToolkit(Build &B);
/// Sets the rest.
llvm::Error describeBuild(Build &B);

/// Runs a whole command line with clang in nvcc's place, as copies and profiles
/// need. Returns the exit status.
int buildWithClang(llvm::ArrayRef<const char *> Argv);

} // namespace subarch::nvcc

#endif // SUBARCH_LIB_DRIVER_NVCC_BUILD_H
