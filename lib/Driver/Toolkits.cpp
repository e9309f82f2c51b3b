//===- Toolkits.cpp - The CUDA and HIP installations in use ---------------===//

#include "Toolkits.h"
#include "ClangSession.h"
#include "clang/Driver/ToolChain.h"
#include "llvm/Support/MemoryBuffer.h"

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

Toolkits Toolkits::find(const DriverContext &Context) {
  std::vector<std::string> Words;
  for (const ClangArg &A : Context.Line.Arguments)
    for (options::ID ID :
         {options::OPT_cuda_path_EQ, options::OPT_cuda_path_ignore_env,
          options::OPT_rocm_path_EQ, options::OPT_hip_path_EQ,
          options::OPT_hip_version_EQ, options::OPT__sysroot_EQ,
          options::OPT_config})
      if (A.is(ID))
        append_range(Words, A.Words);

  ClangSession Session(Context, Words, ClangSession::Quiet);
  // The detectors' own headers are not installed before LLVM 21.
  std::string Report;
  raw_string_ostream OS(Report);
  if (clang::driver::Compilation *Probe = Session.compilation())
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
