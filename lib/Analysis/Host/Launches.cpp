//===- Launches.cpp - Launch facts from host IR ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "subarch/Analysis/Host/Launches.h"
#include "ClosedProgram.h"
#include "LaunchSites.h"
#include "subarch/Analysis/Diagnostics.h"
#include "subarch/Analysis/Host/Graphs.h"
#include "subarch/Support/Spelling.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;
using namespace subarch;

/// Why other files may launch the kernel.
static Obstacle whyOpen(const Function &Stub, bool IsOwn,
                        const ProofOptions &Options) {
  if (Stub.isDeclarationForLinker())
    return Obstacle::DefinedElsewhere;
  if (Stub.isInterposable())
    return Obstacle::Weak;
  if (!IsOwn && !(Stub.hasLinkOnceODRLinkage() ? Options.PrivateTemplates
                                               : Options.WholeProgram))
    return Stub.hasLinkOnceODRLinkage() ? Obstacle::SharedStub
                                        : Obstacle::Exported;
  return Obstacle::None;
}

/// Why the kernel may have launches besides those in \p Uses.
static Obstacle findObstacle(const Function &Stub, bool IsOwn,
                             const KernelUses &Uses, const Obstacle &GraphEdit,
                             const ProofOptions &Options) {
  if (GraphEdit)
    return GraphEdit;
  if (Uses.Escape)
    return Uses.Escape;
  if (Obstacle Cause = whyOpen(Stub, IsOwn, Options))
    return Cause;
  return Uses.Launches.empty() ? Obstacle::NeverLaunched : Obstacle::None;
}

/// \p Suffix is what sets this file's device symbols apart, where they meet
/// those of other files.
static KernelEntry judge(const HostKernel &K, bool IsOwn,
                         const KernelUses &Uses, const Obstacle &Cause,
                         StringRef Suffix) {
  KernelEntry Entry;
  Entry.Name = K.DeviceName;
  Entry.FromHost = true;
  Entry.Launches = Uses.Launches;
  Entry.Handle = Uses.Handle;
  Entry.ParameterCount = Uses.ParameterCount;
  Entry.Proved = !Cause;
  Entry.Cause = Cause ? Cause : Uses.Unbounded;
  Entry.IsDefined = !K.Stub->isDeclarationForLinker();
  Entry.IsInternal = IsOwn;
  Entry.Escape = K.Stub->isInterposable() ? Obstacle::Weak : Uses.Escape;
  Entry.Unbounded = Uses.Unbounded;
  Entry.HasSharedStub = !IsOwn && K.isShared();
  Entry.NeedsPrivateStub =
      !Cause && !IsOwn && (K.isShared() || !Suffix.empty());
  if (Entry.NeedsPrivateStub && !Suffix.empty())
    Entry.PrivateSymbol = Entry.Name + Suffix.str();
  return Entry;
}

namespace {

/// Chooses copies from the profile where it knows the kernel, else from hints.
class CopyProposer {
public:
  CopyProposer(const ProofOptions &Options, LLVMContext &Context)
      : Options(Options), Context(Context) {}

  Error loadProfile(ArrayRef<HostKernel> Kernels);
  void propose(const HostKernel &K, ArrayRef<LaunchHint> Hints,
               StringRef Suffix, KernelEntry &Entry);
  void warnIfStale() const;

private:
  const ProofOptions &Options;
  LLVMContext &Context;
  Profile Recorded;
  std::vector<std::string> Unknown;
};

} // namespace

Error CopyProposer::loadProfile(ArrayRef<HostKernel> Kernels) {
  if (Options.ProfilePath.empty())
    return Error::success();
  StringSet<> Names;
  for (const HostKernel &K : Kernels)
    Names.insert(withoutFileHash(K.DeviceName));
  return Profile::read(
             Options.ProfilePath,
             [&](const Twine &Text) { diagnose(Context, DS_Warning, Text); },
             [&](StringRef Name) { return Names.contains(Name); })
      .moveInto(Recorded);
}

void CopyProposer::propose(const HostKernel &K, ArrayRef<LaunchHint> Hints,
                           StringRef Suffix, KernelEntry &Entry) {
  std::optional<StubBody> Stub =
      Options.MaxCopies ? StubBody::read(K) : std::nullopt;
  if (!Stub)
    return;
  auto Found = Recorded.Kernels.find(Stub->profileKey(K));
  if (Found != Recorded.Kernels.end()) {
    Entry.Copies = copiesForProfile(Found->second, *Stub, Hints);
  } else {
    Entry.Copies = copiesForHints(Hints, !Entry.Cause);
    Unknown.push_back(K.DeviceName);
  }
  if (Entry.Copies.size() > Options.MaxCopies)
    Entry.Copies.resize(Options.MaxCopies);
  auto NameOf = [&](size_t Number) {
    return K.nameWithPrefix("specialized" + utostr(Number) + "_") +
           Suffix.str();
  };
  for (auto [Index, Copy] : enumerate(Entry.Copies))
    Copy.Name = NameOf(Index + 1);
  if (!Entry.Copies.empty())
    Entry.Copies.front().MergedName = NameOf(0);
}

std::string subarch::staleProfileMessage(StringRef Path,
                                         ArrayRef<std::string> Lacking) {
  return "the profile " + quote(Path) +
         " is stale or another program's: it lacks " + utostr(Lacking.size()) +
         " of this file's kernels, such as " +
         quote(sourceName(Lacking.front())) + "; record it again";
}

void CopyProposer::warnIfStale() const {
  if (!Recorded.IsEmpty && !Unknown.empty())
    diagnose(Context, DS_Warning,
             staleProfileMessage(Options.ProfilePath, Unknown));
}

Expected<FactsFile> subarch::findLaunches(const Module &M,
                                          const ProofOptions &Options) {
  FactsFile File;
  std::vector<HostKernel> Kernels = findHostKernels(const_cast<Module &>(M));
  if (Kernels.empty())
    return File;

  CopyProposer Copies(Options, M.getContext());
  if (Error E = Copies.loadProfile(Kernels))
    return E;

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

  Kernels = findHostKernels(**Copy);
  ClosedProgram Program;
  if (Options.Program)
    Program =
        closeProgram(**Copy, Kernels, *Options.Program, Options.IsRelocatable);
  Obstacle GraphEdit;
  if (const Function *Edit = findUse(M, mayEditGraph))
    GraphEdit = {Obstacle::GraphEdit, Edit->getName()};
  else if (!Program.GraphEdit.empty())
    GraphEdit = {Obstacle::LinkedGraphEdit, Program.GraphEdit};
  // As clang names a static kernel.
  std::string Suffix;
  if (Options.IsRelocatable)
    Suffix = "__intern__" +
             utohexstr(xxh3_64bits(StringRef(Bitcode.data(), Bitcode.size())) ^
                           xxh3_64bits(Options.ProfilePath),
                       /*LowerCase=*/true);
  bool ForHints = Options.MaxCopies || Options.ChecksFacts;
  auto IsOwn = [&](const HostKernel &K) {
    return K.Stub->hasLocalLinkage() || Program.Stubs.contains(K.Stub);
  };
  auto NeedsArguments = [&](const HostKernel &K) {
    return ForHints ||
           (!Options.SizesOnly && !whyOpen(*K.Stub, IsOwn(K), Options));
  };
  HostSimplifier Simplifier(**Copy, Kernels, ForHints,
                            any_of(Kernels, NeedsArguments));
  Simplifier.run();
  LaunchSiteReader Reader(Simplifier, Kernels, Options, Program.IsInSight);
  for (const HostKernel &K : Kernels) {
    KernelUses Uses = Reader.read(K, NeedsArguments(K));
    Obstacle Cause = findObstacle(*K.Stub, IsOwn(K), Uses, GraphEdit, Options);
    File.Kernels.push_back(judge(K, IsOwn(K), Uses, Cause, Suffix));
    Copies.propose(K, Uses.Hints, Suffix, File.Kernels.back());
  }
  Copies.warnIfStale();
  return File;
}
