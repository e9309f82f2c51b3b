//===- Retarget.cpp - Label IR with a target ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "subarch/Transforms/Device/Retarget.h"
#include "subarch/Analysis/Device/DeviceModule.h"
#include "subarch/Analysis/Device/RecordedFacts.h"
#include "subarch/Analysis/Diagnostics.h"
#include "subarch/Compat.h"
#include "subarch/Support/Spelling.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Target/TargetMachine.h"
#include <set>

using namespace llvm;
using subarch::Arch;
using subarch::quote;
using subarch::RetargetPass;
using subarch::Vendor;
using GPUTarget = subarch::Target;

static Expected<DataLayout> layoutFor(const GPUTarget &To) {
  if (To.Processor->FirstLLVM > subarch::compat::Release)
    return createStringError("it needs LLVM " + Twine(To.Processor->FirstLLVM) +
                             " or later, and this is LLVM " +
                             Twine(subarch::compat::Release));
  std::string Problem;
  const llvm::Target *Backend = TargetRegistry::lookupTarget(
      subarch::compat::mcTripleArgument(To.triple()), Problem);
  if (!Backend)
    return createStringError("this LLVM has no back end for " + To.triple());
  std::unique_ptr<TargetMachine> Machine(
      Backend->createTargetMachine(subarch::compat::tripleArgument(To.triple()),
                                   "", "", TargetOptions(), std::nullopt));
  return Machine->createDataLayout();
}

static bool belongsToOtherVendor(const Function &F, Vendor V) {
  return any_of(subarch::AllVendors, [&](Vendor Other) {
    return Other != V &&
           (F.getName().starts_with(traitsOf(Other).IntrinsicPrefix) ||
            F.getCallingConv() == byVendor(Other, CallingConv::PTX_Kernel,
                                           CallingConv::AMDGPU_KERNEL));
  });
}

/// Fails if \p F may already have been compiled on facts that \p To breaks.
static Error checkOldProcessor(const Function &F, const Arch &To) {
  const Arch *From = subarch::archOf(F, To.Maker);
  if (!From || From == &To)
    return Error::success();
  unsigned WarpSize = subarch::warpSizeOf(F, *From);
  if (WarpSize && !To.supportsWarpSize(WarpSize))
    return createStringError(quote(F.getName()) + " is for waves of " +
                             Twine(WarpSize) +
                             "; compile its source for this target");
  if (subarch::recordedFacts(F).Origins && From->MaxGrid[0] < To.MaxGrid[0])
    return createStringError(quote(F.getName()) + " has the smaller grid of " +
                             From->Name +
                             "; run subarch-target before subarch-bounds");
  return Error::success();
}

static Error checkModule(const Module &M, const GPUTarget &To,
                         const DataLayout &Layout) {
  Triple From(M.getTargetTriple());
  if (From.getArchName().starts_with("amdgpu"))
    From.setArch(Triple(vendorTriple(subarch::Vendor::AMD)).getArch());
  if (!From.str().empty() && From.getArch() != Triple(To.triple()).getArch())
    return createStringError(
        (subarch::deviceVendor(M) ? "it is for " : "it is host IR, for ") +
        From.str() + "; compile the source for this target" +
        (subarch::deviceVendor(M) ? "" : " with --cuda-device-only"));
  if (!To.Processor->traits().HasPTX && M.getNamedMetadata("nvvm.annotations"))
    return createStringError("it has NVIDIA's !nvvm.annotations; compile the "
                             "source for this target");
  for (const Function &F : M) {
    if (belongsToOtherVendor(F, To.vendor()))
      return createStringError(quote(F.getName()) +
                               " belongs to the other vendor; compile the "
                               "source for this target");
    if (F.isDeclaration())
      continue;
    if (Error E = checkOldProcessor(F, *To.Processor))
      return E;
    for (const Instruction &I : instructions(F))
      if (auto *Slot = dyn_cast<AllocaInst>(&I);
          Slot && Layout.getAllocaAddrSpace() &&
          Slot->getAddressSpace() != Layout.getAllocaAddrSpace())
        return createStringError(quote(F.getName()) +
                                 " has an alloca outside address space " +
                                 Twine(Layout.getAllocaAddrSpace()) +
                                 "; run sroa first, or move it there");
  }
  return Error::success();
}

/// Whether the processor of \p A has the feature \p Name unasked. Clang may
/// list some that the back end does not know.
static bool implies(const Arch &A, StringRef Name) {
  std::string Problem;
  auto Machine = subarch::compat::mcTripleArgument(vendorTriple(A.Maker));
  std::unique_ptr<MCSubtargetInfo> Features(
      TargetRegistry::lookupTarget(Machine, Problem)
          ->createMCSubtargetInfo(
              Machine, A.FirstLLVM <= subarch::compat::Release ? A.Name : "",
              ""));
  return none_of(Features->getAllProcessorFeatures(),
                 [&](const SubtargetFeatureKV &Row) {
                   return subarch::compat::nameOfFeature(Row) == Name;
                 }) ||
         Features->checkFeatures("+" + Name.str());
}

/// Keeps the user's choices and drops what the old processor implied. A choice
/// that the new one lacks goes into \p Dropped.
static std::string featuresFor(const Function &F, const GPUTarget &To,
                               std::set<std::string> &Dropped) {
  const Arch *From = subarch::archOf(F, To.vendor());
  bool KeepAll = From == To.Processor || From == &subarch::anyArch(To.vendor());
  unsigned PTX = To.Processor->NV.MinPTX;
  std::vector<std::string> Features;
  StringRef Old = F.getFnAttribute("target-features").getValueAsString();
  for (StringRef Feature : split(Old, ',')) {
    StringRef Name = Feature.substr(1);
    if (unsigned N = 0; Name.consume_front("ptx") && !Name.getAsInteger(10, N))
      PTX = std::max(PTX, N);
    else if (Name.empty() || Name.starts_with("sm_") ||
             (Name == "xnack" && To.XNACK) || (Name == "sramecc" && To.SRAMECC))
      continue;
    else if (bool IsOfID = Name == "xnack" || Name == "sramecc";
             (KeepAll && !IsOfID) || Name == "cumode" ||
             Name == "precise-memory" ||
             (Name == "tgsplit" && implies(*To.Processor, "gfx90a-insts")))
      Features.push_back(Feature.str());
    else if (IsOfID || Name == "tgsplit" ||
             (!Name.starts_with("wavefrontsize") && !Name.ends_with("-insts") &&
              From && implies(*From, Name) != Feature.starts_with("+")))
      Dropped.insert(Feature.str());
  }
  if (To.Processor->traits().HasPTX)
    Features.insert(Features.end(), {"+ptx" + utostr(PTX), "+" + To.name()});
  else if (unsigned Size = KeepAll || !From ? 0 : subarch::warpSizeOf(F, *From))
    Features.push_back("+wavefrontsize" + utostr(Size));
  append_range(Features, To.features());
  return join(Features, ",");
}

static Error retarget(Module &M, const GPUTarget &To) {
  Expected<DataLayout> Layout = layoutFor(To);
  if (!Layout)
    return Layout.takeError();
  if (Error E = checkModule(M, To, *Layout))
    return E;

  if (To.Processor->isGeneric()) {
    constexpr StringLiteral Flag = "amdhsa_code_object_version";
    constexpr unsigned FirstWithGenerics = 600;
    auto *Version =
        mdconst::extract_or_null<ConstantInt>(M.getModuleFlag(Flag));
    if (!Version)
      M.addModuleFlag(Module::Error, Flag, FirstWithGenerics);
    else if (Version->getZExtValue() < FirstWithGenerics)
      return createStringError("a generic target needs code object 6; compile "
                               "with -mcode-object-version=6");
  }

  // The system decides the ABI, and is no part of a GPU's name.
  Triple From(M.getTargetTriple()), Whole(To.triple());
  if (From.getOS() != Triple::UnknownOS)
    Whole.setOSName(From.getOSName());
  std::set<std::string> Dropped;
  // Most functions have the same features.
  std::map<std::pair<const Arch *, StringRef>, std::string> Translated;
  M.setTargetTriple(subarch::compat::tripleArgument(Whole.str()));
  M.setDataLayout(*Layout);
  for (Function &F : M) {
    if (F.isIntrinsic())
      continue;
    auto [Entry, IsNew] = Translated.try_emplace(
        {subarch::archOf(F, To.vendor()),
         F.getFnAttribute("target-features").getValueAsString()});
    std::string &Features = Entry->second;
    if (IsNew)
      Features = featuresFor(F, To, Dropped);
    F.addFnAttr("target-cpu", To.cpu());
    F.removeFnAttr("target-features");
    if (!Features.empty())
      F.addFnAttr("target-features", Features);
  }
  if (!Dropped.empty())
    subarch::diagnose(M.getContext(), DS_Warning,
                      quote(M.getModuleIdentifier()) + " loses " +
                          join(Dropped, ",") + " as it is labelled for " +
                          To.name());
  return Error::success();
}

PreservedAnalyses RetargetPass::run(Module &M, ModuleAnalysisManager &) {
  if (Error E = retarget(M, To)) {
    diagnose(M.getContext(), DS_Error,
             "cannot label " + quote(M.getModuleIdentifier()) + " for " +
                 To.name() + ": " + toString(std::move(E)));
    return PreservedAnalyses::all();
  }
  return PreservedAnalyses::none();
}
