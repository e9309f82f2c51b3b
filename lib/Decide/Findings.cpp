//===- Findings.cpp - A project's failing launches ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "subarch/Decide/Findings.h"
#include "subarch/Arch/Compatibility.h"
#include "subarch/Arch/Formats.h"
#include "subarch/Arch/Names.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace subarch;

TargetList subarch::imagesOf(const SourceRecord &Source) {
  TargetList Images;
  for (StringRef Name : Source.Images)
    if (std::optional<Target> T = expectedToOptional(parseTarget(Name)))
      Images.add(*T);
  return Images;
}

namespace {

class Finder {
public:
  Finder(const Project &P, Silencer IsSilenced, const TargetList &Devices)
      : P(P), IsSilenced(IsSilenced), Devices(Devices) {}

  void checkLaunches(const SourceRecord &Source);
  void checkImages(const Target &Device);

  std::vector<Finding> Findings;

private:
  const Project &P;
  Silencer IsSilenced;
  const TargetList &Devices;
};

} // namespace

KernelLimits subarch::limitsOf(const ProjectKernel &K, const Target &T) {
  KernelLimits Limits{*T.Processor};
  Limits.MayOptIn = K.mayOptIn();
  const KernelBuild *Build = K.buildFor(T.name());
  if (!Build)
    return Limits;
  // Bounds and shared memory come from the source, so any compiler tells them.
  Limits.Code = Build->Own.value_or(Build->Stock.value_or(Resources()));
  if (!Build->Own)
    Limits.Code.Registers = 0;
  Limits.Declared.Threads.Max = Limits.Code.MaxThreads
                                    ? Limits.Code.MaxThreads
                                    : Build->Summary.Facts.Threads.Max;
  if (K.Source->Compiler.empty() && Build->Summary.Known.Origins)
    Limits.Declared = Build->Summary.Known;
  return Limits;
}

TargetList subarch::targetsToJudge(const SourceRecord &Source,
                                   const TargetList &Devices) {
  // A device that runs an older image has limits of its own.
  TargetList Images = imagesOf(Source), Targets;
  for (const Target &Device : Devices)
    if (matchImages(Device, Images).Image)
      Targets.add(Device);
  if (Targets.empty())
    Targets = Images;
  return Targets;
}

void Finder::checkLaunches(const SourceRecord &Source) {
  TargetList Targets = targetsToJudge(Source, Devices);
  for (const KernelEntry &Entry : Source.Host)
    forEachPlace(Entry, [&](ArrayRef<LaunchSite> Sites) {
      for (const Target &T : Targets) {
        std::optional<LaunchFailure> Failure =
            findFailure(Sites, {*T.Processor});
        for (const ProjectKernel *K : P.definitionsOf(Entry)) {
          Failure = findFailure(Sites, limitsOf(*K, T));
          if (!Failure)
            break;
        }
        if (Failure && !IsSilenced(Sites.front().Place, Failure->Kind)) {
          Findings.push_back({Sites.front().Place, Entry.Name, T.name(),
                              *Failure, Source.Source});
          break;
        }
      }
    });
}

static LaunchFailure lacksImage(const SourceRecord &Source,
                                const Target &Device) {
  TargetList Wanted;
  Wanted.add({Device.Processor, Device.SRAMECC, Device.XNACK});
  std::string Flag =
      expectedToOptional(
          formatTargets(Wanted, StringRef(Source.Compiler).ends_with("nvcc")
                                    ? "nvcc"
                                    : "clang"))
          .value_or(Device.name());
  return {LaunchFailure::NoImage,
          "its source is built for " + join(Source.Images, ", ") +
              ", and has no image for " + Device.name() +
              " (\"no kernel image is available\")",
          imagesOf(Source).only(Device.vendor()).empty()
              ? "build it as " + traitsOf(Device.vendor()).Language.str() +
                    " too"
              : "add " + Flag};
}

/// One finding for each source, at the first launch of one of its kernels.
void Finder::checkImages(const Target &Device) {
  // Several commands may build one source, each for other GPUs.
  StringMap<bool> IsSettled;
  for (const SourceRecord &Source : P.sources())
    IsSettled[Source.Source] |=
        !Source.NamesTargets || matchImages(Device, imagesOf(Source)).Image;
  std::map<StringRef, Finding> First;
  for (const ProjectKernel &K : P.kernels()) {
    StringRef Path = K.Source->Source;
    if (IsSettled[Path] ||
        (!K.maxThreads() && !K.Entry->Escape && !K.Source->Open))
      continue;
    Finding F{K.place(), K.Entry->Name, Device.name(),
              lacksImage(*K.Source, Device), Path.str()};
    // Any place will do for a kernel whose launches are out of sight.
    std::vector<SourcePlace> Places;
    for (const KernelUse &Use : K.Uses)
      for (const LaunchSite &Site : Use.Entry->Launches)
        Places.push_back(Site.Place);
    if (!Places.empty())
      F.Place = *llvm::min_element(Places);
    auto Rank = [&](const Finding &Of) {
      return std::tuple(Of.Place.File != Path, Of.Place.key());
    };
    if (auto [At, IsNew] = First.try_emplace(Path, F);
        !IsNew && Rank(F) < Rank(At->second))
      At->second = F;
  }
  for (const Finding &F : make_second_range(First))
    if (!IsSilenced(F.Place, F.Failure.Kind))
      Findings.push_back(F);
}

std::vector<Finding> subarch::findFailingLaunches(const Project &P,
                                                  Silencer IsSilenced,
                                                  const TargetList &Devices) {
  Finder Work(P, IsSilenced, Devices);
  for (const SourceRecord &Source : P.sources())
    Work.checkLaunches(Source);
  for (const Target &Device : Devices)
    Work.checkImages(Device);
  // Many sources may include one launch.
  auto Key = [](const Finding &F) {
    return std::tie(F.Place, F.Symbol, F.Failure.Kind, F.Target);
  };
  std::vector<Finding> &All = Work.Findings;
  sort(All, [&](const Finding &A, const Finding &B) {
    return std::pair(Key(A), A.Source) < std::pair(Key(B), B.Source);
  });
  All.erase(
      llvm::unique(All, [&](auto &A, auto &B) { return Key(A) == Key(B); }),
      All.end());
  return std::move(All);
}
