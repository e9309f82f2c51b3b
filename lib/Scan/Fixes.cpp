//===- Fixes.cpp - Which bounds to write ----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Fixes.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/IntEqClasses.h"

using namespace llvm;
using namespace subarch;
using namespace subarch::scan;

/// Whether a kernel with no spills and no registers at all would be better.
static bool mayGain(const ProjectKernel &K) {
  return any_of(K.Builds, [&](const KernelBuild *Build) {
    return Build->Own && compareBuilds(Build->Target, *Build->Own,
                                       idealOf(*Build->Own), stakesOf(K))
                             .Kind;
  });
}

static std::string whyNot(const ProjectKernel &K, uint32_t Threads) {
  if (K.Open)
    return K.Open.cause();
  for (const KernelUse &Use : K.Uses) {
    if (Use.Entry->Unbounded)
      return Use.Entry->Unbounded.cause();
    if (Use.Entry->Handle.QueriedThreads > Threads)
      return Obstacle(Obstacle::LargerQuery).cause();
  }
  if (K.Builds.empty())
    return "its machine code was not found";
  for (const KernelBuild *Build : K.Builds) {
    const Arch &A = Build->processor();
    if (Threads > A.MaxThreadsPerBlock)
      return "a launch has no limit on its threads in sight, or one above the "
             "target's";
    if (!Build->Own)
      return "its machine code was not found";
    // Such as one that only device code sees. AMD's code always names a bound.
    if (uint32_t Bound = Build->Own->MaxThreads;
        Bound && (A.traits().HasPTX || Bound < A.MaxThreadsPerBlock))
      return "it has one already on " + Build->Target;
    if (K.Source->CallsOtherFiles && A.traits().HasPTX &&
        registersForbid(A, {A.NV.RegistersPerThread}, Threads))
      return "its source calls device functions of other files, or through a "
             "pointer, and their "
             "registers might not fit the bound at the link";
  }
  return "";
}

namespace {

/// What the sources say of kernels by name, whether or not it was compiled.
class Mentions {
public:
  explicit Mentions(const Project &P);
  /// Why another configuration may launch \p K with a larger block, or "".
  std::string whyOpen(const ProjectKernel &K, StringRef Name) const;

private:
  using Line = std::pair<StringRef, unsigned>;
  static Line lineOf(const SourcePlace &Place) {
    return {Place.File, Place.Line};
  }

  StringMap<std::vector<std::pair<const SourceRecord *, const KernelMention *>>>
      ByName;
  StringMap<std::vector<const SourceRecord *>> SkippedBy;
  /// Those that some source has code for.
  DenseSet<Line> Launched, Compiled;
};

} // namespace

Mentions::Mentions(const Project &P) {
  for (const SourceRecord &Source : P.sources()) {
    for (const KernelMention &M : Source.Mentions) {
      ByName[M.Name].emplace_back(&Source, &M);
      if (M.IsCompiled)
        Compiled.insert(lineOf(M.Place));
    }
    for (StringRef Name : Source.Skipped)
      SkippedBy[Name].push_back(&Source);
    for (const KernelEntry &Entry : Source.Host)
      for (const LaunchSite &Site : Entry.Launches)
        Launched.insert(lineOf(Site.Place));
  }
}

std::string Mentions::whyOpen(const ProjectKernel &K, StringRef Name) const {
  // A source with a kernel of its own by that name means that one.
  auto CanName = [&](const SourceRecord *Source) {
    return any_of(K.Uses, [&](auto &Use) { return Use.Source == Source; }) ||
           none_of(Source->Declarations, [&](const KernelDeclaration &D) {
             return D.Name == Name && D.IsDefinition &&
                    D.Place.File != K.place().File;
           });
  };
  for (const SourceRecord *Source : SkippedBy.lookup(Name))
    if (CanName(Source))
      return "a branch that is skipped in " + Source->Source + " names it";
  for (auto [Source, M] : ByName.lookup(Name)) {
    if (!CanName(Source))
      continue;
    if (!(M->IsLaunch ? Launched : Compiled).contains(lineOf(M->Place)))
      return "this build never reaches its use at " + M->Place.str();
    if (!M->Refusal.empty())
      return M->Refusal;
  }
  return "";
}

static std::string hashIn(const SourceRecord &Source, StringRef File) {
  auto Found = find_if(Source.Files,
                       [&](const FileDigest &D) { return D.Path == File; });
  return Found == Source.Files.end() ? "" : Found->Hash;
}

std::vector<Fix> scan::proposeFixes(const Project &P) {
  ArrayRef<ProjectKernel> Kernels = P.kernels();
  std::map<std::pair<const SourceRecord *, StringRef>, size_t> Indices;
  for (auto [Index, K] : enumerate(Kernels))
    Indices[{K.Source, K.Entry->Name}] = Index;
  // Instantiations share declarations, and so do the sources of one header.
  IntEqClasses Groups(Kernels.size());
  std::map<SourcePlace, size_t> FirstAt;
  std::vector<std::vector<const KernelDeclaration *>> Declared(Kernels.size());
  for (const SourceRecord &Source : P.sources())
    for (const KernelDeclaration &D : Source.Declarations)
      if (auto K = Indices.find({&Source, D.Kernel}); K != Indices.end()) {
        Declared[K->second].push_back(&D);
        Groups.join(K->second,
                    FirstAt.try_emplace(D.Place, K->second).first->second);
      }
  Groups.compress();
  std::vector<Fix> Fixes(Groups.getNumClasses());
  for (size_t Index = 0; Index < Kernels.size(); ++Index)
    Fixes[Groups[Index]].Kernels.push_back(Index);
  erase_if(Fixes, [&](const Fix &F) {
    return none_of(F.Kernels, [&](size_t K) { return mayGain(Kernels[K]); });
  });

  Mentions Named(P);
  StringMap<StringRef> IncludedBy;
  for (const SourceRecord &Source : P.sources())
    for (StringRef File : Source.Includes)
      IncludedBy[File] = Source.Source;
  for (Fix &F : Fixes) {
    uint32_t Threads = 0;
    for (size_t K : F.Kernels)
      Threads = std::max(Threads, Kernels[K].maxThreads());
    std::map<SourcePlace, Edit> Edits;
    for (size_t K : F.Kernels) {
      for (const KernelDeclaration *D : Declared[K]) {
        if (F.Refusal.empty())
          F.Refusal = D->Refusal;
        if (D->NeedsBound)
          Edits[D->Place] = {D->Place, D->Offset, Threads,
                             hashIn(*Kernels[K].Source, D->Place.File)};
      }
      if (F.Refusal.empty())
        F.Refusal = whyNot(Kernels[K], Threads);
    }
    for (const auto &[Place, Change] : Edits) {
      F.Edits.push_back(Change);
      if (StringRef By = IncludedBy.lookup(Place.File);
          !By.empty() && F.Refusal.empty())
        F.Refusal = "plain C++ in " + By.str() +
                    " includes its file, and has no __launch_bounds__";
    }
    if (F.Edits.empty() && F.Refusal.empty())
      F.Refusal = "its definition was not found";
    for (size_t K : F.Kernels)
      if (F.Refusal.empty() && !Declared[K].empty())
        F.withhold(Named.whyOpen(Kernels[K], Declared[K].front()->Name));
  }
  return Fixes;
}

void scan::judgeFix(const Project &P, Fix &F) {
  const Edit &First = F.Edits.front();
  for (size_t Index : F.Kernels) {
    const ProjectKernel &K = P.kernels()[Index];
    // The trial may have built more targets, or failed.
    F.Refusal = F.Refusal.empty() ? whyNot(K, First.Threads) : F.Refusal;
    for (const KernelDeclaration &D : K.Source->Declarations)
      if (D.Kernel == K.Entry->Name && !D.Refusal.empty())
        F.Refusal = D.Refusal;
    if (!F.Refusal.empty())
      return;
    for (const KernelBuild *Build : K.Builds) {
      if (!Build->Own || !Build->Bounded ||
          Build->Bounded->MaxThreads != First.Threads) {
        F.Refusal = "one there has no effect on " + Build->Target;
        return;
      }
      Gain G = compareBuilds(Build->Target, *Build->Own, *Build->Bounded,
                             stakesOf(K));
      if (G.Harm)
        F.Refusal = "it would spill more, or have fewer blocks resident, on " +
                    Build->Target;
      else if (K.Source->CapsRegisters &&
               Build->Bounded->Registers > Build->Own->Registers)
        F.withhold("the bound would override -maxrregcount");
      if (F.Result.Result < G)
        F.Result = {K.place(), K.Entry->Name, "declare " + First.text(), G};
    }
  }
  if (F.Refusal.empty() && !F.Result.Result.Kind)
    F.Refusal = "it would gain nothing";
}
