//===- Toolkits.cpp - The CUDA and HIP installations in use ---------------===//

#include "Toolkits.h"
#include "clang/Basic/Diagnostic.h"
#include "clang/Basic/DiagnosticOptions.h"
#include "clang/Driver/Compilation.h"
#include "clang/Driver/Driver.h"
#include "clang/Driver/ToolChain.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/VirtualFileSystem.h"
#include "llvm/TargetParser/Host.h"

using namespace llvm;
using namespace subarch;

/// Clang reports no version for a toolkit that is newer than it knows.
static unsigned readCUDAVersion(StringRef Path) {
  auto Header = MemoryBuffer::getFile(Path + "/include/cuda.h");
  if (!Header)
    return 0;
  StringRef Text = (*Header)->getBuffer().split("#define CUDA_VERSION").second;
  unsigned Version = 0;
  if (Text.ltrim().consumeInteger(10, Version))
    return 0;
  return Version / 1000 * 10 + Version % 1000 / 10;
}

Toolkits Toolkits::find(const CommandLine &Line, StringRef Clang) {
  std::string Program = Clang.str();
  std::vector<const char *> Words = {Program.c_str()};
  for (const ClangArg &A : Line.Arguments)
    for (options::ID ID :
         {options::OPT_cuda_path_EQ, options::OPT_cuda_path_ignore_env,
          options::OPT_rocm_path_EQ, options::OPT_hip_path_EQ,
          options::OPT_hip_version_EQ, options::OPT__sysroot_EQ,
          options::OPT_config})
      if (A.is(ID))
        for (const std::string &Word : A.Words)
          Words.push_back(Word.c_str());

  compat::DiagnosticOptionsOwner Options(
      std::make_unique<clang::DiagnosticOptions>());
  clang::DiagnosticsEngine Diagnostics(new clang::DiagnosticIDs,
                                       Options.argument(),
                                       new clang::IgnoringDiagConsumer);
  clang::driver::Driver Driver(Clang, sys::getDefaultTargetTriple(),
                               Diagnostics);
  std::unique_ptr<clang::driver::Compilation> Probe(
      Driver.BuildCompilation(Words));
  // The detectors' own headers are not installed before LLVM 21.
  std::string Report;
  raw_string_ostream OS(Report);
  if (Probe)
    Probe->getDefaultToolChain().printVerboseInfo(OS);
  auto PathAfter = [&](StringRef Label) {
    StringRef Rest = StringRef(Report).split(Label).second.split('\n').first;
    return Rest.rsplit(", version").first.str();
  };

  Toolkits Found;
  Found.CUDA = PathAfter("Found CUDA installation: ");
  Found.HIP = PathAfter("Found HIP installation: ");
  if (!Found.CUDA.empty())
    Found.CUDAVersion = readCUDAVersion(Found.CUDA);
  return Found;
}
