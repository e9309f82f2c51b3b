//===- Specializer.cpp - Copies and hooks under nvcc ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Specializer.h"
#include "Analysis/Host/CopyCandidates.h"
#include "subarch/Analysis/Host/Launches.h"
#include "subarch/Facts/SourceNames.h"
#include "subarch/Support/Spelling.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;
using namespace subarch;
using namespace subarch::nvcc;

Specializer::Specializer(const DriverContext &Context,
                         const SourceSteps &Source, StubFile Stubs)
    : Context(&Context), Source(&Source), Stubs(std::move(Stubs)) {
  Hooked.Path = Source.Path;
  Identity =
      xxh3_64bits(Source.Path + '\0' + Context.Line.Own.ProfilePath + '\0' +
                  withoutProcess(forShell(Source.HostPreprocessor)));
  Hooked.Records = Context.Line.Own.ProfileGenerate;
  for (const StubFile::Kernel &K : this->Stubs.Kernels) {
    Indices[K.Symbol] = Hooked.Kernels.size();
    K.describe(Source,
               Hooked.Kernels.emplace_back(ForeignKernel{K.Symbol, K.Symbol}));
  }
}

Expected<Specializer> Specializer::create(const DriverContext &Context,
                                          const SourceSteps &Source) {
  for (StringRef Word : Source.HostCompiler)
    if (Word.starts_with("-flto") || Word == "-masm=intel" || Word == "-mx32")
      return createStringError("the host's compiler gets " + quote(Word));
  Expected<std::string> Machine =
      outputOf({Source.HostCompiler.front(), "-dumpmachine"});
  if (!Machine)
    return Machine.takeError();
  Triple Host(Triple::normalize(StringRef(*Machine).trim()));
  if (!Host.isOSLinux() ||
      !is_contained({Triple::x86_64, Triple::aarch64}, Host.getArch()))
    return createStringError("its host is " + Host.str());
  Expected<StubFile> Stubs = StubFile::read(Source);
  if (!Stubs)
    return Stubs.takeError();
  Specializer Result(Context, Source, std::move(*Stubs));
  Result.Hooked.Triple = Host.str();
  return Result;
}

void Specializer::describe(const ptx::Function &Kernel,
                           const KernelDeclaration *Read) {
  auto Found = Indices.find(Kernel.Name);
  if (Found == Indices.end() || !Code.try_emplace(Kernel.Name, &Kernel).second)
    return;
  ForeignKernel &K = Hooked.Kernels[Found->second];
  K.Stub.ParameterCount = Kernel.Parameters.size();
  Identity = Identity * 31 + xxh3_64bits(Kernel.Text);
  if (Read)
    K.ProfileName = Read->Kernel;
  SmallVector<StubValue> Others;
  auto Add = [&](const LaunchValue &V) {
    // The guard reads the very bytes that the kernel gets, whatever clang
    // takes them for.
    if (V.Index >= Kernel.Parameters.size() ||
        V.Offset + (V.Bits ? V.Bits / 8 : 8) > Kernel.Parameters[V.Index].Bytes)
      return;
    bool IsField = Kernel.Parameters[V.Index].IsAggregate;
    (V.Bits && !IsField ? K.Stub.Values : Others).push_back({V, IsField});
  };
  if (Read)
    for_each(make_first_range(Read->Values), Add);
  else
    for (auto [Index, P] : enumerate(Kernel.Parameters))
      if (Stubs.Kernels[Found->second].takesPointer(Index))
        Add({LaunchValue::Misalignment, unsigned(Index)});
      else if (P.Bits)
        Add({LaunchValue::Integer, unsigned(Index), 0, P.Bits});
  append_range(K.Stub.Values, Others);
}

/// The values that a profile has of a kernel, if its \p Parameters fit that.
static std::optional<StubBody> recordedValues(StringRef Parameters,
                                              const StubBody &Own,
                                              const ptx::Function &Kernel) {
  if (Parameters == Own.profileParameters())
    return Own;
  // Without clang, a typedef may hide a pointer. The integers come first.
  StubBody Integers;
  SmallVector<StringRef> Types(split(Parameters.trim("()"), ','));
  if (Types.size() != Kernel.Parameters.size())
    return std::nullopt;
  for (auto [Index, Type, P] : enumerate(Types, Kernel.Parameters))
    if (Type == "i" + utostr(P.Bits))
      Integers.Values.push_back(
          {{LaunchValue::Integer, unsigned(Index), 0, P.Bits}});
    else if (Type != "_" || (P.Bits && P.Bits != 64))
      return std::nullopt;
  return Integers;
}

/// As under clang, `scale<float>` becomes `specialized1_scale<float>`.
std::string Specializer::copyName(StringRef Symbol, size_t Number) const {
  std::string Prefix = "specialized" + utostr(Number) + "_",
              Full = sourceName(Symbol), Suffix;
  // Relocatable code meets other files' copies of the same template.
  if (Source->isRelocatable())
    Suffix = "__intern__" + utohexstr(Identity, /*LowerCase=*/true);
  Symbol = withoutFileHash(Symbol);
  StringRef Identifier = StringRef(Full).split('<').first;
  Identifier = Identifier.substr(Identifier.rfind(':') + 1);
  std::string Length = utostr(Identifier.size());
  size_t At = Symbol.find(Length + Identifier.str());
  if (!Symbol.starts_with("_Z") || At == StringRef::npos)
    return Prefix + Symbol.str() + Suffix;
  return (Symbol.take_front(At) + Twine(Prefix.size() + Identifier.size()) +
          Prefix + Symbol.substr(At + Length.size()) + Suffix)
      .str();
}

Error Specializer::propose(std::vector<KernelEntry> &Host,
                           const Obstacle &Cause) {
  const DriverOptions &Own = Context->Line.Own;
  if (!wantsGuards(Own))
    return Error::success();
  // The profile may be from a build by either compiler.
  StringMap<std::vector<const Profile::Key *>> Recorded;
  for (StringRef Symbol : Code.keys())
    Recorded[portableName(Symbol)];
  Profile Launches;
  if (!Own.ProfilePath.empty())
    if (Error E = Profile::read(
                      Own.ProfilePath,
                      [&](const Twine &Text) { warn(*Context, Text); },
                      [&](StringRef Name) {
                        return Recorded.contains(portableName(Name));
                      })
                      .moveInto(Launches))
      return E;
  // Those with a file come last, and win.
  for (const Profile::Key &Key : make_first_range(Launches.Kernels))
    if (Key[1].empty() ||
        Key[1] == json::fixUTF8(sys::path::filename(Source->Path)))
      Recorded[portableName(Key[0])].push_back(&Key);

  StringMap<size_t> Places;
  for (auto [Index, Entry] : enumerate(Host))
    Places[Entry.Name] = Index;
  Words Lacking;
  for (ForeignKernel &K : Hooked.Kernels) {
    const ptx::Function *Kernel = Code.lookup(K.Symbol);
    if (!Kernel)
      continue;
    auto [Place, IsNew] = Places.try_emplace(K.Symbol, Host.size());
    if (IsNew) {
      KernelEntry &Added = Host.emplace_back(KernelEntry{K.Symbol});
      Added.FromHost = Added.IsDefined = true;
      Added.Cause = Cause;
      Added.ParameterCount = K.Stub.ParameterCount;
    }
    KernelEntry &Entry = Host[Place->second];
    Entry.Handle.IsReplaceable |= K.Linkage == GlobalValue::WeakAnyLinkage;
    Entry.HasSharedStub =
        !GlobalValue::isLocalLinkage(K.Linkage) &&
        (GlobalValue::isWeakForLinker(K.Linkage) || K.IsPreemptible);

    bool IsRecorded = false;
    for (const Profile::Key *Key : Recorded[portableName(K.Symbol)])
      if (auto Values = recordedValues((*Key)[2], K.Stub, *Kernel)) {
        Entry.Copies = copiesForProfile(Launches.Kernels[*Key], *Values, {});
        IsRecorded = true;
      }
    if (!IsRecorded)
      Lacking.push_back(K.Symbol);
    Entry.Copies.resize(std::min<size_t>(Entry.Copies.size(), Own.MaxCopies));
    for (auto [Index, Copy] : enumerate(Entry.Copies)) {
      Copy.Name = copyName(K.Symbol, Index + 1);
      // PTX gets constants, and no conditions.
      Copy.Samples.clear();
      Copy.MergedName.clear();
      ValueRanges &Arguments = Copy.Facts.Arguments;
      for (auto It = Arguments.begin(); It != Arguments.end();)
        It = any_of(K.Stub.Values,
                    [&](const StubValue &V) { return V.Value == It->first; })
                 ? std::next(It)
                 : Arguments.erase(It);
    }
  }
  if (!Launches.IsEmpty && !Lacking.empty() &&
      !is_contained(Source->Front, "-w"))
    warn(*Context, staleProfileMessage(Own.ProfilePath, Lacking));
  return Error::success();
}

/// nvlink removes the kernels that no object lists in this section.
static std::string keepingCopies(const Plan &Agreed) {
  std::string Text = ".pushsection .nvHRKE,\"a\"\n";
  for (const KernelPlan &K : Agreed.Kernels)
    for (const CopyPlan &C : K.Copies)
      Text += ".asciz \"" + C.Name + "\"\n";
  return Text + ".popsection\n";
}

Error Specializer::write(const Plan &Agreed) {
  InitializeAllTargetInfos();
  InitializeAllTargets();
  InitializeAllTargetMCs();
  InitializeAllAsmPrinters();
  Hooked.Guards = wantsGuards(Context->Line.Own) ? &Agreed : nullptr;
  Expected<std::string> Hooks = hooksInAssembly(Hooked);
  if (!Hooks)
    return Hooks.takeError();
  return Stubs.write(*Hooks +
                     (Source->isRelocatable() ? keepingCopies(Agreed) : ""));
}
