//===- Project.cpp - Kernels and launches across files --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "subarch/Decide/Project.h"
#include "subarch/Facts/SourceNames.h"

using namespace llvm;
using namespace subarch;

uint32_t ProjectKernel::maxThreads() const {
  uint32_t Most = 0;
  for (const KernelUse &Use : Uses)
    for (const LaunchSite &Site : Use.Entry->Launches)
      Most = std::max(Most, std::min(volume(corner(Site.Block, &Interval::Max)),
                                     Site.MaxThreads));
  return Most;
}

bool ProjectKernel::mayOptIn() const {
  // Only this source can name an internal kernel, whatever the others are.
  return (Open && !Entry->IsInternal) || Source->Open ||
         any_of(Uses, [](const KernelUse &Use) {
           // Since CUDA 13.2, an attribute of the launch may allow more.
           return Use.Entry->Handle.SetsMemory || Use.Entry->Escape ||
                  Use.Entry->Handle.HasLaunchAttributes;
         });
}

bool ProjectKernel::countsBlocks() const {
  return any_of(Uses, [](const KernelUse &Use) {
    return Use.Entry->Handle.HasLaunchAttributes ||
           Use.Entry->Handle.QueriedThreads;
  });
}

const KernelBuild *ProjectKernel::buildFor(StringRef Target) const {
  auto Found = find_if(
      Builds, [&](const KernelBuild *B) { return B->Target == Target; });
  return Found == Builds.end() ? nullptr : *Found;
}

SourcePlace ProjectKernel::place() const {
  for (const KernelDeclaration &D : Source->Declarations)
    if (D.IsDefinition && D.Kernel == Entry->Name)
      return D.Place;
  for (const KernelUse &Use : Uses)
    if (!Use.Entry->Launches.empty())
      return Use.Entry->Launches.front().Place;
  return {Source->Source};
}

/// Device code may launch an instantiation that host code never sees.
static std::string templateNameOf(StringRef Symbol) {
  std::vector<std::string> Names = sourceNamesOf(Symbol);
  return Names.empty() ? withoutFileHash(Symbol).str() : Names[1];
}

void Project::addKernels(const SourceRecord &Source) {
  StringMap<std::vector<const KernelBuild *>> Builds;
  for (const KernelBuild &Build : Source.Builds)
    Builds[withoutFileHash(Build.Summary.Name)].push_back(&Build);
  for (const KernelEntry &Entry : Source.Host) {
    if (!Entry.IsDefined)
      continue;
    Kernels.push_back({{&Source, &Entry},
                       {{&Source, &Entry}},
                       Builds.lookup(withoutFileHash(Entry.Name)),
                       Source.Open});
  }
}

Project::Project(ArrayRef<SourceRecord> Sources, bool IsWhole)
    : Sources(Sources) {
  StringMap<std::vector<KernelUse>> Uses;
  StringMap<const SourceRecord *> NamedBy;
  Obstacle ForAll = IsWhole ? Obstacle::None : Obstacle::SourceUnread;
  for (const SourceRecord &Source : Sources) {
    addKernels(Source);
    for (const KernelEntry &Entry : Source.Host)
      if (!Entry.IsInternal)
        Uses[Entry.Name].push_back({&Source, &Entry});
    for (StringRef Symbol : Source.Named)
      NamedBy[templateNameOf(Symbol)] = &Source;
    // Such a source may launch any kernel unseen.
    if (is_contained({Obstacle::OtherBranches, Obstacle::NoOwnFigures},
                     Source.Open.Kind))
      ForAll = Source.Open;
    if (!Source.GraphEdit.empty() && !ForAll)
      ForAll = {Obstacle::GraphEditInProject, Source.Source};
  }

  for (ProjectKernel &K : Kernels) {
    Definitions[K.Entry] = {&K};
    for (const KernelBuild *Build : K.Builds)
      ByBuild[Build] = &K;
    if (!K.Entry->IsInternal) {
      // Two plain definitions are in two programs. Those of a template may not.
      for (const KernelUse &Use : Uses[K.Entry->Name]) {
        if (!Use.Entry->IsDefined)
          Definitions[Use.Entry].push_back(&K);
        if (Use.Entry != K.Entry &&
            (!Use.Entry->IsDefined || Use.Entry->HasSharedStub))
          K.Uses.push_back(Use);
      }
    }
    if (!NamedBy.empty() && !K.Open)
      if (const SourceRecord *By =
              NamedBy.lookup(templateNameOf(K.Entry->Name)))
        K.Open = {Obstacle::NamedElsewhere, By->Source};
    for (const KernelUse &Use : K.Uses)
      K.Open = K.Open ? K.Open : Use.Entry->Escape;
    K.Open = K.Open ? K.Open : ForAll;
  }
}

ArrayRef<const ProjectKernel *>
Project::definitionsOf(const KernelEntry &Entry) const {
  auto Found = Definitions.find(&Entry);
  if (Found == Definitions.end())
    return {};
  return Found->second;
}

FactsFile Project::facts() const {
  std::map<StringRef, KernelEntry> BySymbol;
  for (const SourceRecord &Source : Sources)
    for (const KernelEntry &Entry : Source.Host) {
      KernelEntry &All = BySymbol[withoutFileHash(Entry.Name)];
      append_range(All.Launches, Entry.Launches);
      if (definitionsOf(Entry).empty())
        All.Cause = Obstacle::DefinedElsewhere;
      for (const ProjectKernel *K : definitionsOf(Entry))
        if (K->Open || K->countsBlocks())
          All.Cause = K->Open ? K->Open : Obstacle::CountsBlocks;
    }
  FactsFile File;
  for (auto &[Symbol, Entry] : BySymbol) {
    Entry.Name = Symbol;
    if (!Entry.Cause && Entry.Launches.empty())
      Entry.Cause = Obstacle::NeverLaunched;
    Entry.Proved = !Entry.Cause;
    // A source that edits a graph would have stood in the way.
    for (LaunchSite &Site : Entry.Launches)
      Site.MayBeEdited = false;
    llvm::sort(Entry.Launches);
    File.Kernels.push_back(std::move(Entry));
  }
  return File;
}
