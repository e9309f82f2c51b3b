//===- Launches.cpp - Launch facts from host IR ---------------------------===//

#include "subarch/Analysis/Launches.h"
#include "LaunchSites.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/Bitcode/BitcodeWriter.h"

using namespace llvm;
using namespace subarch;

/// Why another file might launch the kernel, or "".
static std::string whyNotPrivate(const Function &Stub,
                                 const ProofOptions &Options) {
  if (Stub.isDeclarationForLinker())
    return "another file defines it";
  if (Stub.isInterposable())
    return "it is weak, so the linker may replace it; remove the attribute";
  if (Stub.hasLinkOnceODRLinkage())
    return Options.PrivateTemplates
               ? ""
               : "other files share its stub; make it static, or let template "
                 "stubs be private";
  if (!Stub.hasLocalLinkage() && !Options.WholeProgram)
    return "other files can launch it; make it static, or pass "
           "--subarch-whole-program";
  return "";
}

static KernelEntry judge(const HostKernel &K, KernelUses Uses,
                         const Function *GraphEdit,
                         const ProofOptions &Options) {
  KernelEntry Entry;
  Entry.Name = K.DeviceName;
  Entry.FromHost = true;
  Entry.Launches = std::move(Uses.Launches);
  bool IsShared = K.Stub->hasLinkOnceODRLinkage();
  // With the user's word, no other file needs this file's settings.
  bool OwnsSettings = Uses.HasSettings && Options.WholeProgram;
  const std::string Obstacles[] = {
      GraphEdit ? "the file calls " + GraphEdit->getName().str() +
                      ", which can resize a launch; declare __launch_bounds__"
                : "",
      Uses.Escape,
      whyNotPrivate(*K.Stub, Options),
      Entry.Launches.empty() ? "this file never launches it" : "",
      Uses.Unbounded,
      IsShared && Uses.HasSettings && !OwnsSettings
          ? "other files may rely on the attributes that this one sets on it; "
            "make it static"
          : ""};
  for (const std::string &Obstacle : Obstacles)
    if (!Obstacle.empty()) {
      Entry.Unproved = Obstacle;
      return Entry;
    }
  Entry.Proved = true;
  Entry.NeedsPrivateStub = IsShared;
  Entry.NeedsDefaultShared = IsShared && !OwnsSettings;
  return Entry;
}

Expected<FactsFile> subarch::findLaunches(const Module &M,
                                          const ProofOptions &Options) {
  FactsFile File;
  if (findHostKernels(const_cast<Module &>(M)).empty())
    return File;

  // A context of its own keeps the copy out of the user's remarks.
  SmallVector<char, 0> Bitcode;
  BitcodeWriter Writer(Bitcode);
  Writer.writeModule(M);
  Writer.writeStrtab();
  LLVMContext Context;
  Expected<std::unique_ptr<Module>> Copy = parseBitcodeFile(
      MemoryBufferRef(StringRef(Bitcode.data(), Bitcode.size()), ""), Context);
  if (!Copy)
    return Copy.takeError();

  std::vector<HostKernel> Kernels = findHostKernels(**Copy);
  const Function *GraphEdit = findGraphEdit(M);
  HostSimplifier Simplifier(**Copy, Kernels);
  Simplifier.run();
  LaunchSiteReader Reader(Simplifier);
  for (const HostKernel &K : Kernels)
    File.Kernels.push_back(judge(K, Reader.read(K), GraphEdit, Options));
  return File;
}
