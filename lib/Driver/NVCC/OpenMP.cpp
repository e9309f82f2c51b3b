//===- OpenMP.cpp - The host's OpenMP runtime -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "OpenMP.h"
#include "Runner.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace subarch;
using namespace subarch::nvcc;

/// The first path that exists of Folder/*/Rest.
static std::string findBelow(const Twine &Folder, StringRef Rest) {
  std::error_code EC;
  for (sys::fs::directory_iterator It(Folder, EC), End; It != End && !EC;
       It.increment(EC))
    if (std::string Path = It->path() + "/" + Rest.str(); sys::fs::exists(Path))
      return Path;
  return "";
}

/// Debian lets one release's runtime be installed at a time, and that is seldom
/// the newest. A function that an older one lacks is an error at the link.
static bool borrowRuntime(Build &B, StringRef Prefix) {
  for (unsigned Release = LLVM_VERSION_MAJOR + 8; Release >= 11; --Release) {
    std::string Folder =
        (sys::path::parent_path(Prefix) + "/llvm-" + Twine(Release) + "/lib")
            .str();
    std::string Header = findBelow(Folder + "/clang", "include/omp.h");
    if (Header.empty() || !sys::fs::exists(Folder + "/libomp.so"))
      continue;
    // The folders themselves hold much else of that release's.
    B.OpenMP.CompileFlags = {"-D__SUBARCH_OMP_H__=\"" + Header + "\"",
                             "-idirafter",
                             B.Context.Tree.freestandingDir() + "/openmp"};
    B.OpenMP.Library = Folder + "/libomp.so";
    return true;
  }
  return false;
}

Error nvcc::findOpenMP(Build &B) {
  // GCC has omp.h with or without -fopenmp, so this is for every command. A
  // link also searches the folder beside clang's.
  std::string Bin = Installation::llvmBinDir();
  StringRef Prefix = sys::path::parent_path(Bin);
  if (sys::fs::exists(Prefix + "/lib/libomp.so") ||
      !findBelow(Prefix + "/lib/clang", "include/omp.h").empty() ||
      borrowRuntime(B, Prefix))
    return Error::success();
  Words Flags = B.Args.values(Opt::Xcompiler);
  bool IsCompiled = is_contained(Flags, "-fopenmp");
  append_range(Flags, B.Args.values(Opt::Xlinker));
  if (!IsCompiled && !is_contained(Flags, "-lgomp") &&
      !is_contained(B.Args.values(Opt::LinkLibrary), "gomp"))
    return Error::success();
  Expected<std::string> Path =
      outputOf({B.Driver, "-print-file-name=libomp.so"});
  if (!Path)
    return Path.takeError();
  if (sys::path::is_absolute(*Path))
    return Error::success();
  B.OpenMP.Library = "-lgomp";
  if (IsCompiled)
    B.warn("code that uses OpenMP will not build, since LLVM's runtime for it "
           "is missing; on Debian, install libomp-dev");
  return Error::success();
}
