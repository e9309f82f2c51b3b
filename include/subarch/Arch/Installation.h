//===- Installation.h - Where Subarch's own files are -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_ARCH_INSTALLATION_H
#define SUBARCH_ARCH_INSTALLATION_H

#include <string>

namespace subarch {

/// Paths of the tree that the running program belongs to.
class Installation {
public:
  /// A helper is a program that lies in libexec.
  explicit Installation(const char *Argv0, bool IsHelper = false);

  std::string binDir() const { return BinDir; }
  std::string projectTool() const { return HelperDir + "/subarch-project"; }
  std::string plugin() const { return LibDir + "/libSubarch.so"; }
  std::string frontendPlugin() const {
    return LibDir + "/libSubarchFrontend.so";
  }
  std::string recorder() const { return LibDir + "/libSubarchRuntime.a"; }
  std::string cmakeDir() const { return LibDir + "/cmake/Subarch"; }
  std::string clangConfig() const { return DataDir + "/subarch/subarch.cfg"; }
  /// Stands for a folder, which ccache cannot watch.
  std::string alwaysPreprocess() const {
    return DataDir + "/subarch/always-preprocess.txt";
  }
  std::string includeDir() const { return IncludeDir; }
  std::string freestandingDir() const {
    return includeDir() + "/subarch/freestanding";
  }
  /// The programs of the LLVM that Subarch was built with.
  static std::string llvmBinDir();

private:
  std::string LibDir, IncludeDir, DataDir, BinDir, HelperDir;
};

} // namespace subarch

#endif // SUBARCH_ARCH_INSTALLATION_H
