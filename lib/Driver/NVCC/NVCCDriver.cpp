//===- NVCCDriver.cpp - subarch-nvcc --------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Arguments parses nvcc's options by the table in Options.def, and Build checks
// them. Compile and Link then run subarch-clang++ once for each source, with
// the words from Translation, and the toolkit's programs where nvcc would.
//
//===----------------------------------------------------------------------===//

#include "Backend/Clang/CUDAJobs.h"
#include "Command/OwnFlags.h"
#include "Compile.h"
#include "Link.h"
#include "Translation.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"

using namespace llvm;
using namespace subarch;
using namespace subarch::nvcc;

/// CMake knows the kind of compiler by the end of the first line. Scripts take
/// the toolkit's release from the fourth.
static void printVersion(const Build &B) {
  outs() << "subarch-nvcc, in place of nvcc: NVIDIA (R) Cuda compiler driver\n"
         << "Subarch " SUBARCH_VERSION "\nLLVM " LLVM_VERSION_STRING "\n"
         << B.CUDA.Release;
}

/// CMake finds the toolkit and its folders in these lines.
static void showToolkit(const Build &B, const Runner &R) {
  const std::string &Root = B.CUDA.Root;
  R.show("TOP=" + Root);
  R.show("NVVMIR_LIBRARY_DIR=" + Root + "/nvvm/libdevice");
  R.show("PATH=" + sys::Process::GetEnv("PATH").value_or(""));
  R.show("INCLUDES=" + forShell({"-I" + Root + "/include"}));
  if (B.Context.SDK.CUDAVersion >= CUDA13)
    R.show("SYSTEM_INCLUDES=" + forShell({"-isystem", Root + "/include/cccl"}));
  R.show("LIBRARIES=" + forShell(libraryFolders(B)));
}

static Error run(Build &B, ArrayRef<const char *> Given) {
  if (Given.size() == 1 && StringRef(Given[0]) == "--subarch-options-page") {
    printOptionsPage(outs());
    return Error::success();
  }
  if (Error E = Arguments::parse(Given).moveInto(B.Args))
    return E;
  if (B.Args.has(Opt::Help)) {
    outs()
        << "USAGE: subarch-nvcc [--cuda-path=FOLDER] [OPTION]... FILE...\n\n";
    printOwnFlags(outs());
    printOptions(outs());
    return Error::success();
  }
  if (Error E = findToolkit(B))
    return E;
  if (B.Args.has(Opt::Version)) {
    printVersion(B);
    return Error::success();
  }
  if (B.Args.has(Opt::ListArch, Opt::ListCode)) {
    for (const Arch *A : B.Context.toolchain().nvidiaArchs()) {
      SmallVector<std::string> Names;
      bool IsPair = B.Args.has(Opt::ListArch) && B.Args.has(Opt::ListCode);
      if (B.Args.has(Opt::ListArch))
        Names.push_back((IsPair ? "arch=" : "") + Target{A}.ptxName());
      if (B.Args.has(Opt::ListCode))
        Names.push_back((IsPair ? "code=" : "") + A->Name.str());
      outs() << join(Names, ",") << '\n';
    }
    return Error::success();
  }

  Runner R(B.Args);
  showToolkit(B, R);
  if (Error E = describeBuild(B))
    return E;
  // CMake takes its default architecture from this line.
  R.show("TARGETS=" +
         join(map_range(B.Targets,
                        [](const Target &T) { return "-arch " + T.ptxName(); }),
              " "));
  warnOfDroppedFlags(B);
  return B.Last <= Phase::Compile ? compileEach(B, R) : compileAndLink(B, R);
}

int nvcc::buildWithClang(ArrayRef<const char *> Argv) {
  Build B{{},
          {"subarch-nvcc", Installation::llvmBinDir() + "/clang++",
           Installation(Argv.front())}};
  B.Driver = B.Context.Tree.binDir() + "/subarch-clang++";
  int Status = 0;
  handleAllErrors(
      run(B, Argv.drop_front()),
      [&](const CommandFailure &Failure) { Status = Failure.Status; },
      [&](const ErrorInfoBase &Other) {
        WithColor::error(errs(), B.Context.Program) << Other.message() << '\n';
        Status = 1;
      });
  return Status;
}
